#include "particletool/Wind.h"

#include "particletool/Numbers.h"

#include <osgParticleLesson/Files.h>

#include <nlohmann/json.hpp>

#include <iostream>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

/// A field, and the place that was asked for, in the field's own coordinates.
struct WindQuery {
    WindQuery(const std::string& file, const std::string& text)
        : place(parseNumbers(text, 3, "--at takes a latitude, a longitude and a height, as in '45 10 1500'")) {
        const LoadResult loaded = loadWindField(file);
        field = dynamic_cast<WindField*>(loaded.object.get());
        if (!field) throw Failure(toString(loaded.diagnostics));
        if (!loaded.diagnostics.empty()) std::cerr << toString(loaded.diagnostics) << '\n';
        if (!place) return;
        if (field->isGeographic()) std::swap(place->x(), place->y());
        if (field->isGeographic() && (std::abs(place->y()) > 90.0 || std::abs(place->x()) > 360.0))
            throw UsageError("--at takes a latitude from -90 to 90 and then a longitude, not '" + text + "'");
        if (!field->covers(*place)) throw Failure(file + ": error: it has no winds at '" + text + "'");
    }

    std::optional<osg::Vec3d> place;
    osg::ref_ptr<WindField> field;
};

} // namespace

osg::ref_ptr<WindField> loadWindAt(const std::string& file, const std::string& place) {
    const WindQuery query(file, place);
    if (query.place && !query.field->isGeographic() && query.field->getLayers().empty())
        throw UsageError("--at needs a geographic field or a profile, and '" + file + "' is a local grid");
    if (query.place)
        query.field->setOrigin(query.field->isGeographic() ? *query.place : osg::Vec3d(0.0, 0.0, query.place->z()));
    return query.field;
}

void printWind(const std::string& file, const std::string& place, double time) {
    const WindQuery query(file, place);
    if (!query.place) throw UsageError("--at takes a latitude, a longitude and a height");
    const osg::Vec3d wind = query.field->sample(*query.place, time);
    const auto rounded = [](double speed) { return std::round(speed * 1e4) / 1e4 + 0.0; };
    std::cout << nlohmann::json{{"east", rounded(wind.x())}, {"north", rounded(wind.y())}, {"up", rounded(wind.z())}}
              << '\n';
}

} // namespace particleTools
