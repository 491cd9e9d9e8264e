#include "common/Building.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::importers {

namespace {

/// Clamps a scalar to the property's range, and returns whether it was within the range already.
bool holdWithin(Scalar& number, const PropertyInfo& info) {
    bool fits = true;
    const auto hold = [&](double& value) {
        const double held = std::clamp(std::isnan(value) ? 0.0 : value, info.minimum, info.maximum);
        fits = fits && held == value;
        // Adding zero turns -0 into 0.
        value = (info.type == PropertyInfo::Type::Integer ? std::floor(held) : held) + 0.0;
    };
    if (number.source != Scalar::Source::Curve) hold(number.low);
    if (number.source == Scalar::Source::Random || number.source == Scalar::Source::Integer) hold(number.high);
    for (osg::Vec2d& point : number.points) {
        point.x() = std::clamp(point.x(), -endless, endless);
        hold(point.y());
    }
    return fits;
}

} // namespace

Scalar between(double one, double other) {
    return one == other ? Scalar(one) : Scalar::random(std::min(one, other), std::max(one, other));
}

Scalar times(Scalar number, double factor) {
    if (number.source == Scalar::Source::Random) return between(number.low * factor, number.high * factor);
    number.low *= factor;
    for (osg::Vec2d& point : number.points) point.y() *= factor;
    return number;
}

double meanOf(const Scalar& number) {
    if (number.source != Scalar::Source::Curve)
        return number.isConstant() ? number.low : (number.low + number.high) / 2.0;
    double sum = 0.0;
    for (const osg::Vec2d& point : number.points) sum += point.y();
    return sum / static_cast<double>(number.points.size());
}

Scalar curveOf(Scalar::Axis axis, std::vector<osg::Vec2d> points) {
    const double first = points.at(0).y();
    const bool isLevel =
        std::all_of(points.begin(), points.end(), [&](const osg::Vec2d& point) { return point.y() == first; });
    return isLevel ? Scalar(first) : Scalar::curve(axis, std::move(points));
}

Value triple(const Scalar& x, const Scalar& y, const Scalar& z) { return std::vector<Scalar>{x, y, z}; }

Value colorBetween(const osg::Vec4d& one, const osg::Vec4d& other) {
    return std::vector<Scalar>{between(one.r(), other.r()), between(one.g(), other.g()), between(one.b(), other.b()),
                               between(one.a(), other.a())};
}

Value gradientOf(const std::vector<std::pair<double, osg::Vec4d>>& stops) {
    std::vector<Scalar> channels(4, Scalar::curve(Scalar::Axis::Life, {}));
    for (const auto& [position, color] : stops)
        for (int channel = 0; channel < 4; ++channel) channels[channel].points.emplace_back(position, color[channel]);
    return channels;
}

std::string setWithinRange(Configurable& object, const Settings& settings) {
    std::string outOfRange;
    for (auto [name, value] : settings) {
        const PropertyInfo* const info = object.findProperty(name);
        bool fits = true;
        for (Scalar& number : value.numbers) fits = (!info || holdWithin(number, *info)) && fits;
        if (!fits)
            outOfRange += (outOfRange.empty() ? "its " : ", and its ") + name + " is held within " +
                          Value(info->minimum).toString() + " to " + Value(info->maximum).toString();
        object.set(name, std::move(value));
    }
    return outOfRange;
}

Settings blendOf(const std::string& source, const std::string& destination) {
    if (source == "sourceAlpha" && destination == "one") return {{"blend", "additive"}};
    if (source == "sourceAlpha" && destination == "oneMinusSourceAlpha") return {{"blend", "translucent"}};
    return {{"blend", "factors"}, {"sourceFactor", source}, {"destinationFactor", destination}};
}

} // namespace osgParticleLesson::importers
