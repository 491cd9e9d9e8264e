#include "formula/HostNumber.h"

namespace osgParticleLesson {

HostNumber::HostNumber(const Configurable& object, const char* field, const std::vector<Parameter>& parameters)
    : _formula(formulaOf(object, field, {parameters})) {}

Formula formulaOf(const Configurable& object, const char* field, const FormulaScope& scope, std::size_t component) {
    const PropertyInfo& info = *object.findProperty(field);
    return {object.get(field).numbers.at(component), scope, {info.minimum, info.maximum}};
}

} // namespace osgParticleLesson
