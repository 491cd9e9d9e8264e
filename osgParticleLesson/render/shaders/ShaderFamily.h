#pragma once

#include "host/ShaderVariant.h"

#include <osgParticleLesson/Diagnostic.h>

#include <osg/Program>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>

namespace osgParticleLesson {

/// The programs that draw one kind of particles, one for each variant. Any thread may use it.
class ShaderFamily {
public:
    /// A vertex hook stands before all of this, and a fragment hook after `fragmentInputs`, whose names it can read. A
    /// name that is added to these shaders starts with opl_, since a host's hooks may use any other name.
    struct Text {
        std::string vertex;
        std::string fragmentInputs;
        std::string fragment;
    };

    /// Effects with the same text share one family, so that it is compiled once per context.
    static std::shared_ptr<const ShaderFamily> of(const Text& text);

    explicit ShaderFamily(Text text) : _text(std::move(text)) {}

    osg::Program& program(const ShaderVariant& variant) const;

private:
    osg::ref_ptr<osg::Program> makeProgram(const ShaderVariant& variant) const;

    Text _text;
    mutable std::mutex _mutex;
    mutable std::map<std::tuple<unsigned int, std::string, std::string, std::string>, osg::ref_ptr<osg::Program>,
                     std::less<>>
        _variants;
};

/// What our state sets hold, since the program to draw with depends on the host's state and is known only in the draw.
/// It keeps the host's programs and shader generators away, and links nothing.
osg::ref_ptr<osg::Program> makePlaceholderProgram();

/// Puts the program in use, with the host's uniforms, whatever the state sets have applied. If the driver cannot
/// compile it, this says why.
std::optional<Diagnostic> useProgram(osg::State& state, const osg::Program& program, bool hasHook);

} // namespace osgParticleLesson
