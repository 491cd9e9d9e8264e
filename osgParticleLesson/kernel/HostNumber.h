#pragma once

#include "base/Slabs.h"

#include <osgParticleLesson/Value.h>

namespace osgParticleLesson {

/// The current values of an effect's parameters, in the order of their declarations.
using ParameterValues = slabs::Vector<double>;

/// A number that is the same for all particles, in double precision: a constant or a curve over time, with its
/// parameters.
class HostNumber {
public:
    HostNumber(const Value& value, const std::vector<Parameter>& parameters);

    /// An upper bound over all time, valid for random ranges too. For a constant, this is its value.
    double highest(const ParameterValues& values) const;

    /// Its integral from 0 to `time`.
    double integral(double time, const ParameterValues& values) const;

    /// The time after which it is 0 for good, whatever the parameters; or infinity.
    double lastNonZero() const;

private:
    /// The factor that the scale and the parameters apply. A curve over a parameter is treated as the constant 1, and
    /// its value is part of this factor.
    double multiplier(const ParameterValues& values) const;
    double offset(const ParameterValues& values) const {
        return _offset < 0 || !_response.empty() ? 0.0 : values[_offset];
    }
    double areaUpTo(double time) const;

    Scalar _scalar;
    std::vector<osg::Vec2d> _response; ///< The points of a curve over a parameter.
    int _factor;
    int _offset;
};

} // namespace osgParticleLesson
