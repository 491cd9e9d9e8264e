#pragma once

#include <osgParticleLesson/Effect.h>

#include "common/Text.h"

namespace osgParticleLesson::importers {

/// The values of an emitter's or a module's fields, by name.

using Settings = std::map<std::string, Value>;

/// The largest length, speed or time that a module takes.
inline constexpr double endless = 1e9;
inline constexpr double largestCapacity = 1 << 24;

/// Returns a uniform random range between two numbers in either order, or a constant if they are equal.
Scalar between(double one, double other);
Scalar times(Scalar number, double factor);
/// Returns a constant's value, the middle of a range, or the mean of a curve's points.
double meanOf(const Scalar& number);
/// Returns a curve through the points, or a constant if all their values are the same.
Scalar curveOf(Scalar::Axis axis, std::vector<osg::Vec2d> points);
Value triple(const Scalar& x, const Scalar& y, const Scalar& z);
Value colorBetween(const osg::Vec4d& one, const osg::Vec4d& other);
/// Returns a colour gradient over a particle's life. The positions of the stops must rise.
Value gradientOf(const std::vector<std::pair<double, osg::Vec4d>>& stops);
/// Returns the delay in seconds that makes a Rate start as an imported emitter does. Those have their first birth after
/// a whole interval, and a Rate after half of one. The delay is 0 where the difference is at most a frame.
inline double delayOfFirstBirth(double perSecond) {
    return perSecond > 0.0 && perSecond < 30.0 ? 0.5 / perSecond : 0.0;
}

/// Sets each value, clamped to its property's range. Returns a phrase for a warning that names the clamped values, or
/// an empty string if there are none.
std::string setWithinRange(Configurable& object, const Settings& settings);
/// Returns the emitter's settings for two blend factors, which are named as in EmitterConfig.
Settings blendOf(const std::string& source, const std::string& destination);

} // namespace osgParticleLesson::importers
