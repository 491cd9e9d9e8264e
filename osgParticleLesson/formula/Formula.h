#pragma once

#include "base/Span.h"
#include "formula/Names.h"
#include "formula/Terms.h"

namespace osgParticleLesson {

struct FormulaError {
    std::string why;
    std::string culprit{}; ///< The name or function that is at fault, if one is.
};

/// A Scalar whose names have been looked up, lowered to primitives. Validation reads its range, the host evaluates it
/// in doubles, and the Recorder turns it into kernel code.
class Formula {
public:
    /// The result is held within `limits`. With an error it is 0.
    Formula(const Scalar& scalar, const FormulaScope& scope, const Interval& limits = Interval::everything());

    const std::optional<FormulaError>& error() const { return _error; }

    /// The most that it varies by, and the name or function for which it does.
    PropertyInfo::Variation variation() const { return _variation; }
    const std::string& mostVarying() const { return _mostVarying; }

    /// All that it can be before it is held within the limits, whatever the parameters.
    const Interval& freeRange() const { return _freeRange; }

    /// Whether it really reaches both ends of freeRange(). Interval arithmetic overestimates if a name comes twice.
    bool isRangeTight() const { return _isRangeTight; }

    const Interval& range() const { return _nodes.back().range; }
    Interval rangeFor(Span<const double> parameters) const;

    /// Other inputs, and random numbers, count as 0.
    double evaluate(Span<const double> parameters, double time = 0.0) const;

    const terms::Nodes& nodes() const { return _nodes; }

private:
    class Lowering;

    terms::Nodes _nodes;
    std::optional<FormulaError> _error;
    PropertyInfo::Variation _variation = PropertyInfo::Variation::Fixed;
    std::string _mostVarying;
    Interval _freeRange;
    bool _isRangeTight = true;
};

/// As Value::toNumber().
double roughValueOf(const Scalar& scalar);

/// A formula as a * ofTime + b, where only a and b read parameters. Its integral over time is then cheap for any of
/// their values.
struct TimeSplit {
    Scalar linear; ///< It reads the time in the place of `ofTime`.
    std::optional<Scalar> ofTime;
};

/// Nothing if it cannot be split so.
std::optional<TimeSplit> splitOffTime(const Scalar& scalar, const FormulaScope& scope);

} // namespace osgParticleLesson
