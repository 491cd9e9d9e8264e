#pragma once

#include "settings/StateSetting.h"

#include <osg/State>

/// Reads the state sets above a drawable from osg::State's stacks. OSG does not push the drawable's own state set.
namespace osgParticleLesson::host {

template <typename Value> bool readUniform(const osg::State& state, const std::string& name, Value& value) {
    const auto found = state.getUniformMap().find(name);
    return found != state.getUniformMap().end() && !found->second.uniformVec.empty() &&
           found->second.uniformVec.back().first->get(value);
}

/// Whether the state sets turn a mode on. A core profile's host may keep OSG from applying it.
inline bool isModeOn(const osg::State& state, GLenum mode) {
    const auto found = state.getModeMap().find(mode);
    if (found == state.getModeMap().end()) return false;
    const osg::State::ModeStack& stack = found->second;
    return stack.valid ? stack.last_applied_value
                       : !stack.valueVec.empty() && (stack.valueVec.back() & osg::StateAttribute::ON) != 0;
}

/// The attributes of a type, from the root's down.
inline const osg::State::AttributeVec& attributesAbove(const osg::State& state, osg::StateAttribute::Type type) {
    static const osg::State::AttributeVec empty;
    const auto found = state.getAttributeMap().find({type, 0});
    return found == state.getAttributeMap().end() ? empty : found->second.attributeVec;
}

/// Returns the attribute of that type that was last applied, or null. This includes positional state, such as lights.
template <typename Attribute>
const Attribute* appliedAttribute(const osg::State& state, osg::StateAttribute::Type type) {
    return dynamic_cast<const Attribute*>(state.getLastAppliedAttribute(type));
}

} // namespace osgParticleLesson::host
