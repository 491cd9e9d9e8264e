#pragma once

#include "formula/Formula.h"

namespace osgParticleLesson {

/// Why `value` does not suit the property for some setting of the parameters. The text is empty if it always does.
FormulaError checkValue(const Value& value, const PropertyInfo& info, const FormulaScope& scope);

} // namespace osgParticleLesson
