#pragma once

#include <osgParticleLesson/Effect.h>

#include "common/Text.h"

namespace osgParticleLesson::importers {

/// What all importers use to build effects.

using Settings = std::map<std::string, Value>;

/// The largest length, speed or time that a module takes.
inline constexpr double endless = 1e9;
inline constexpr double largestCapacity = 1 << 24;

/// Uniform between two numbers in either order.
Scalar between(double one, double other);
Scalar times(Scalar number, double factor);
/// Of a range's ends or of a curve's points.
double meanOf(const Scalar& number);
/// A curve, or a constant if all its values are the same.
Scalar curveOf(Scalar::Axis axis, std::vector<osg::Vec2d> points);
Value triple(const Scalar& x, const Scalar& y, const Scalar& z);
Value colorBetween(const osg::Vec4d& one, const osg::Vec4d& other);
/// Over life. The positions rise.
Value gradientOf(const std::vector<std::pair<double, osg::Vec4d>>& stops);
/// The other systems have their first birth after a whole interval, and a Rate after half of one. This is the delay
/// that makes up for it, where that is more than a frame.
inline double delayOfFirstBirth(double perSecond) {
    return perSecond > 0.0 && perSecond < 30.0 ? 0.5 / perSecond : 0.0;
}

/// Sets each value, held within its property's range, and says which had to be. Empty if none had.
std::string setWithinRange(Configurable& object, const Settings& settings);
/// The emitter's fields that blend by two factors, as EmitterConfig names them.
Settings blendOf(const std::string& source, const std::string& destination);

} // namespace osgParticleLesson::importers
