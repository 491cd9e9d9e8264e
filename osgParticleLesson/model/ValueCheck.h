#pragma once

#include <osgParticleLesson/Configurable.h>

namespace osgParticleLesson {

/// Why `value` does not suit the property for some setting of the parameters, or nothing if it always does.
std::string checkValue(const Value& value, const PropertyInfo& info, const std::vector<Parameter>& parameters);

} // namespace osgParticleLesson
