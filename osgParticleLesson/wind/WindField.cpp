#include <osgParticleLesson/WindField.h>

#include "base/FloatMode.h"
#include "wind/PlacedWind.h"

#include <osg/Notify>

namespace osgParticleLesson {
namespace {

Diagnostics refusalOfWind(const std::string& why) {
    return {{Diagnostic::Severity::Error, "the wind field is refused: " + why, {}, 0}};
}

void notifyOfWind(const Diagnostics& diagnostics) {
    if (!diagnostics.empty()) OSG_WARN << "osgParticleLesson: " << toString(diagnostics) << std::endl;
}

osg::Vec2d cellIn(const PlacedWind& wind, const osg::Vec3d& place) {
    return wind.mappingFor(wind.table->isGeographic)({place.x(), place.y()});
}

} // namespace

WindField::WindField()
    : _wind(std::make_shared<const PlacedWind>(
          PlacedWind{std::make_shared<const WindTable>(WindGrid{false, {}, {}, {0.0F}, {}, {osg::Vec3f()}})})) {}

WindField::WindField(const std::vector<WindLayer>& layers) : WindField() { notifyOfWind(setLayers(layers)); }

WindField::WindField(const WindGrid& grid) : WindField() { notifyOfWind(setGrid(grid)); }

WindField::WindField(const WindField& other, const osg::CopyOp& copyop)
    : osg::Object(other, copyop), _wind(other._wind) {}

WindField::~WindField() = default;

Diagnostics WindField::setLayers(const std::vector<WindLayer>& layers) {
    if (layers.empty()) return refusalOfWind("it has no layers");
    WindGrid grid;
    for (const WindLayer& layer : layers) {
        if (!std::isfinite(layer.height + layer.velocity.length2()))
            return refusalOfWind("layer " + std::to_string(grid.heights.size()) + " has a number that is not finite");
        grid.heights.push_back(static_cast<float>(layer.height));
        grid.velocities.emplace_back(layer.velocity);
    }
    return setGrid(grid);
}

std::vector<WindLayer> WindField::getLayers() const {
    const WindTable& table = *_wind->table;
    std::vector<WindLayer> layers;
    for (std::size_t index = 1; table.isProfile() && table.times.size() < 2 && index < table.texels().size(); ++index)
        if (const osg::Vec4f& each = table.texels()[index]; index == 1 || each != table.texels()[index - 1])
            layers.push_back({each.w(), {each.x(), each.y(), each.z()}});
    return layers;
}

Diagnostics WindField::setGrid(const WindGrid& grid) {
    const StandardFloatMode mode;
    if (const std::string why = WindTable::findError(grid); !why.empty()) return refusalOfWind(why);
    _wind = std::make_shared<const PlacedWind>(
        PlacedWind{std::make_shared<const WindTable>(grid), _wind->origin, _wind->startTime});
    return {};
}

WindGrid WindField::getGrid() const { return _wind->table->toGrid(); }

bool WindField::isGeographic() const { return _wind->table->isGeographic; }

void WindField::setOrigin(const osg::Vec3d& origin) {
    if (std::abs(origin.x()) <= 720.0 && std::abs(origin.y()) <= 90.0 && std::abs(origin.z()) < 1e8 &&
        origin != _wind->origin)
        _wind = std::make_shared<const PlacedWind>(PlacedWind{_wind->table, origin, _wind->startTime});
}

std::optional<osg::Vec3d> WindField::getOrigin() const { return _wind->origin; }

void WindField::setStartTime(double simulationTime) {
    if (std::isfinite(simulationTime) && simulationTime != _wind->startTime)
        _wind = std::make_shared<const PlacedWind>(PlacedWind{_wind->table, _wind->origin, simulationTime});
}

double WindField::getStartTime() const { return _wind->startTime; }

osg::Vec3d WindField::sample(const osg::Vec3d& place, double time) const {
    const StandardFloatMode mode;
    return _wind->table->sample(cellIn(*_wind, place), static_cast<float>(place.z()), _wind->table->sliceAt(time));
}

bool WindField::covers(const osg::Vec3d& place) const { return _wind->table->covers(cellIn(*_wind, place)); }

} // namespace osgParticleLesson
