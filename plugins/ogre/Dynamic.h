#pragma once

#include "common/Building.h"
#include "script/Fields.h"

#include <functional>

namespace osgParticleLesson::importers {

/// A Particle Universe attribute that may be random, a curve or a wave.
class Dynamic {
public:
    Dynamic(Fields& fields, std::string_view keywords, double otherwise, Report& report);

    bool isGiven() const { return _statement != nullptr; }
    bool isFixed() const { return _fixed.isConstant() && !_function; }
    bool isRandom() const { return !_fixed.isConstant(); }
    /// Returns a wave's period in seconds, or 0 for any other attribute.
    double period() const { return _period; }

    /// Translates an attribute that is sampled at each birth. A curve or a wave follows the effect's time.
    Scalar atBirth() const;
    /// Translates an attribute that is sampled at each step, so a random range acts as its mean. overTime() follows the
    /// effect's time, and overLife() the particle's life.
    Scalar overTime() const;
    Scalar overLife() const;
    /// Returns a rate's mean from birth to each point of life. Multiplied by the age, that is the rate's integral.
    Scalar meanSinceBirth() const;
    /// Returns one period of a wave, as a curve over time.
    Scalar onePeriod() const { return sample(Scalar::Axis::Time, _period, _function); }

private:
    void readCurve(Fields& fields, bool isSpline);
    void readWave(Fields& fields);
    Scalar sample(Scalar::Axis axis, double span, const std::function<double(double)>& function) const;

    Fields* _fields;
    const Statement* _statement;
    Scalar _fixed;
    std::function<double(double)> _function;
    std::vector<double> _corners; ///< The positions of a linear curve's points; empty for any other attribute.
    double _span = 0.0;
    double _period = 0.0;
};

/// Interpolates linearly between points whose X rises. It is constant after the last point, and extrapolates before the
/// first.
double alongLine(const std::vector<osg::Vec2d>& points, double position);
/// Evaluates a Catmull-Rom spline through evenly spaced values. `share` runs from 0 at the first to 1 at the last.
double alongSpline(const std::vector<double>& values, double share);

} // namespace osgParticleLesson::importers
