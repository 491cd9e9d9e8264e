#pragma once

#include "base/Slabs.h"
#include "formula/Formula.h"

namespace osgParticleLesson {

/// The current values of an effect's parameters, in the order of their declarations.
using ParameterValues = slabs::Vector<double>;

/// A field that varies by parameters at most, in double precision. The object must be valid.
class HostNumber {
public:
    HostNumber(const Configurable& object, const char* field, const std::vector<Parameter>& parameters);

    double at(const ParameterValues& values) const { return _formula.evaluate(values); }

    /// For any values of the parameters.
    const Interval& range() const { return _formula.range(); }

private:
    Formula _formula;
};

/// The formula of a field, held within the field's range.
Formula formulaOf(const Configurable& object, const char* field, const FormulaScope& scope, std::size_t component = 0);

} // namespace osgParticleLesson
