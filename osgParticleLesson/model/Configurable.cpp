#include <osgParticleLesson/Configurable.h>

#include "base/Text.h"
#include "model/EditWatch.h"

namespace osgParticleLesson {

Configurable::Configurable() = default;

Configurable::Configurable(const Configurable& other, const osg::CopyOp& copyop)
    : osg::Object(other, copyop), _values(other._values) {}

void Configurable::modified() { EditWatch::notify(*this); }

void Configurable::setName(const std::string& name) {
    if (name == getName()) return;
    osg::Object::setName(name);
    modified();
}

const PropertyInfo* Configurable::findProperty(const std::string& name) const {
    const int index = indexOfName(getProperties(), name);
    return index < 0 ? nullptr : &getProperties()[index];
}

void Configurable::set(const std::string& name, Value value) {
    const PropertyInfo* info = findProperty(name);
    if (info && value == get(name)) return;
    if (info && value == info->defaultValue) _values.erase(name);
    else _values[name] = std::move(value);
    modified();
}

const Value& Configurable::get(const std::string& name) const {
    static const Value none;
    if (const auto found = _values.find(name); found != _values.end()) return found->second;
    const PropertyInfo* info = findProperty(name);
    return info ? info->defaultValue : none;
}

} // namespace osgParticleLesson
