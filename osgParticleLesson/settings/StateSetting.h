#pragma once

#include <osg/State>
#include <osg/Uniform>

namespace osgParticleLesson {

/// A uniform in which Surroundings.h keeps floats or text, and which is saved exactly. osgDB's text has only six digits
/// of its own uniforms, and its XML cannot hold a define.
class StateSetting : public osg::Uniform {
public:
    StateSetting() = default;
    StateSetting(const StateSetting& other, const osg::CopyOp& copyop)
        : osg::Uniform(other, copyop), _text(other._text) {}
    META_Object(osgParticleLesson, StateSetting);

    /// The uniform's own value becomes a hash of the text, so that OSG tells state sets with different text apart.
    void setText(std::string text) {
        _text = std::move(text);
        setType(UNSIGNED_INT);
        set(static_cast<unsigned int>(std::hash<std::string>()(_text)));
    }
    const std::string& text() const { return _text; }

private:
    std::string _text;
};

namespace host {

/// The text of that name on one state set, or null.
const std::string* findText(const osg::StateSet& stateSet, const std::string& name);

/// The text of that name on the nearest state set above the drawable, or an empty string.
inline std::string_view readText(const osg::State& state, const std::string& name) {
    const osg::State::StateSetStack& stack = const_cast<osg::State&>(state).getStateSetStack();
    for (auto each = stack.rbegin(); each != stack.rend(); ++each)
        if (const std::string* const text = *each ? findText(**each, name) : nullptr) return *text;
    return {};
}

} // namespace host

} // namespace osgParticleLesson
