#include <osgParticleLesson/Module.h>

#include "model/Registry.h"

namespace osgParticleLesson {

Module::Module(std::string type, const std::map<std::string, Value>& values)
    : _type(std::move(type)), _info(findModuleType(_type)) {
    for (const auto& [name, value] : values) set(name, value);
}

Module::Module(const Module& other, const osg::CopyOp& copyop)
    : Configurable(other, copyop), _type(other._type), _info(other._info) {}

std::vector<const ModuleInfo*> Module::getTypes() {
    const std::vector<const ModuleType*> types = moduleTypes();
    return {types.begin(), types.end()};
}

const std::vector<PropertyInfo>& Module::getProperties() const {
    static const std::vector<PropertyInfo> none;
    return _info ? _info->properties : none;
}

} // namespace osgParticleLesson
