#pragma once

#include <osgParticleLesson/WindField.h>

#include <osg/Node>
#include <osg/UserDataContainer>
#include <osg/ValueObject>

#include <algorithm>
#include <vector>

/// The user objects in which Surroundings.h keeps its settings on a node.
namespace osgParticleLesson {

/// Numbers that are saved exactly. osgDB's text has only six digits of its own value objects.
class NodeSetting : public osg::Object {
public:
    NodeSetting() = default;
    NodeSetting(const NodeSetting& other, const osg::CopyOp& copyop)
        : osg::Object(other, copyop), numbers(other.numbers) {}
    META_Object(osgParticleLesson, NodeSetting);

    std::vector<double> numbers;
};

/// Holds a node's WindField, whose own name is its user's.
class WindSetting : public osg::Object {
public:
    WindSetting() = default;
    WindSetting(const WindSetting& other, const osg::CopyOp& copyop)
        : osg::Object(other, copyop), field(static_cast<const WindField*>(copyop(other.field.get()))) {}
    META_Object(osgParticleLesson, WindSetting);

    osg::ref_ptr<const WindField> field;
};

inline const osg::Object* findUserObject(const osg::Node& node, const std::string& key) {
    return node.getUserDataContainer() ? node.getUserDataContainer()->getUserObject(key) : nullptr;
}

/// Adds the object under that key, or replaces the one there. A clone that shares the node's container keeps its own.
inline void setUserObject(osg::Node& node, const std::string& key, osg::Object* object) {
    object->setName(key);
    if (const osg::UserDataContainer* const shared = node.getUserDataContainer();
        shared && shared->referenceCount() > 1)
        node.setUserDataContainer(osg::clone(shared, osg::CopyOp::SHALLOW_COPY));
    osg::UserDataContainer& container = *node.getOrCreateUserDataContainer();
    const unsigned int index = container.getUserObjectIndex(key);
    if (index < container.getNumUserObjects()) container.setUserObject(index, object);
    else container.addUserObject(object);
}

/// `Numbers` is a double or a vector of them. It also reads osg's value object of that type, as older files have.
template <typename Numbers> bool readNodeSetting(const osg::Node& node, const std::string& key, Numbers& value) {
    const osg::Object* const object = findUserObject(node, key);
    const auto* const own = dynamic_cast<const NodeSetting*>(object);
    if (!own) return object && node.getUserValue(key, value);
    if (own->numbers.size() * sizeof(double) != sizeof value) return false;
    std::copy(own->numbers.begin(), own->numbers.end(), reinterpret_cast<double*>(&value));
    return true;
}

template <typename Numbers> void writeNodeSetting(osg::Node& node, const std::string& key, const Numbers& value) {
    const osg::ref_ptr setting = new NodeSetting;
    const auto* const first = reinterpret_cast<const double*>(&value);
    setting->numbers.assign(first, reinterpret_cast<const double*>(&value + 1));
    setUserObject(node, key, setting);
}

} // namespace osgParticleLesson
