#include "wind/PlacedWind.h"

#include "kernel/Kernel.h"

#include <osg/CoordinateSystemNode>

namespace osgParticleLesson {
namespace {

/// Along a parallel and along a meridian of WGS 84.
osg::Vec2d metresPerDegree(double latitude) {
    const double eccentricity2 = 1.0 - osg::square(osg::WGS_84_RADIUS_POLAR / osg::WGS_84_RADIUS_EQUATOR);
    const double radians = osg::DegreesToRadians(latitude);
    const double factor = 1.0 - eccentricity2 * osg::square(std::sin(radians));
    const double normal = osg::DegreesToRadians(osg::WGS_84_RADIUS_EQUATOR) / std::sqrt(factor);
    return {normal * std::max(std::cos(radians), 1e-6), normal * (1.0 - eccentricity2) / factor};
}

} // namespace

PlacedWind::Mapping PlacedWind::mappingFor(bool isOnGlobe) const {
    const osg::Vec2d first(table->x.first, table->y.first);
    const osg::Vec2d step(table->x.step, table->y.step);
    const osg::Vec2d middle =
        first + osg::componentMultiply(step, osg::Vec2d(table->x.count - 1, table->y.count - 1)) * 0.5;
    const osg::Vec3d tie = origin.value_or(table->isGeographic ? osg::Vec3d(middle, 0.0) : osg::Vec3d());
    Mapping toGrid{{1.0, 1.0}, {}};
    if (isOnGlobe && !table->isGeographic) {
        toGrid.scale = metresPerDegree(tie.y());
        toGrid.offset = -osg::componentMultiply(osg::Vec2d(tie.x(), tie.y()), toGrid.scale);
    } else if (!isOnGlobe && table->isGeographic) {
        toGrid = {osg::componentDivide(toGrid.scale, metresPerDegree(tie.y())), {tie.x(), tie.y()}};
    }
    const double turn = table->isGeographic ? 360.0 : isOnGlobe ? 360.0 * toGrid.scale.x() : 0.0;
    return {osg::componentDivide(toGrid.scale, step), osg::componentDivide(toGrid.offset - first, step),
            isOnGlobe ? 0.0 : tie.z(), turn / std::abs(step.x()), table->middle()};
}

osg::Vec3d PlacedWind::at(const Globe* globe, const osg::Vec3d& place, float slice) const {
    const Mapping mapping = mappingFor(isRound(globe));
    const osg::Vec3d located = locate(globe, place);
    return table->sample(mapping({located.x(), located.y()}), static_cast<float>(located.z() + mapping.height), slice);
}

double PlacedWind::roundLead(double seconds) const {
    const std::vector<double>& times = table->times;
    if (times.size() < 2) return 0.0;
    constexpr double sharesOfInterval = 512.0;
    double shortest = times[1] - times[0];
    for (std::size_t index = 2; index < times.size(); ++index)
        shortest = std::min(shortest, times[index] - times[index - 1]);
    const double quantum = shortest / sharesOfInterval;

    // The edge between two results is off the ticks of any clock, so that rounding errors do not cross it.
    constexpr double edge = 0.4871;
    return std::floor(seconds / quantum + edge) * quantum;
}

double PlacedWind::digest() const {
    std::uint64_t mixed = table->digest;
    const osg::Vec3d tie = origin.value_or(osg::Vec3d(1e9, 0.0, 0.0));
    for (const double number : {tie.x(), tie.y(), tie.z(), startTime})
        mixed = (mixed ^ std::hash<double>()(number)) * 0x100000001B3U;
    return static_cast<double>((mixed >> 12U) + 1);
}

} // namespace osgParticleLesson
