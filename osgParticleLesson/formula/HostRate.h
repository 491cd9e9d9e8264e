#pragma once

#include "formula/HostNumber.h"

namespace osgParticleLesson {

/// A field that varies by parameters and time, and whose integral over any time takes no longer than a search. The
/// module must be valid.
///
/// A curve of straight lines over time is integrated exactly. Any other formula of time is sampled for an hour, after
/// which its last half hour repeats.
class HostRate {
public:
    HostRate(const Configurable& module, const char* field, const std::vector<Parameter>& parameters);

    /// An upper bound over all time.
    double highest(const ParameterValues& values) const;

    /// From 0 to `time`.
    double integral(double time, const ParameterValues& values) const;

    /// The time after which it is 0 for good, whatever the parameters; or infinity.
    double lastNonZero() const { return _lastNonZero; }

private:
    /// The part that reads the time is linear from here to the next piece.
    struct Piece {
        double start, value, slope;
        double areaBefore;
    };

    HostRate(const TimeSplit& split, const FormulaScope& scope, const Interval& limits);

    void addPiece(double start, double value, double slope);
    void trace(const std::vector<osg::Vec2d>& points);
    void sample(const Formula& ofTime);
    double areaUpTo(double time) const;

    Formula _linear;
    std::vector<Piece> _pieces; ///< Empty if it does not vary with time.
    Interval _range;            ///< Of the pieces.
    bool _repeats = false;
    double _lastNonZero;
};

} // namespace osgParticleLesson
