#pragma once

#include "render/Material.h"

#include <osg/RenderInfo>

#include <set>

namespace osgParticleLesson {

/// What has been prepared for one osg::State. As an owner of GL objects it also has the shared programs and textures
/// released with a context that never draws a particle.
struct PreparedObjects : gl::ContextObjects {
    explicit PreparedObjects(osg::State& /*state*/) {}

    void destroy(const osg::GLExtensions& /*api*/, bool /*isOwnContext*/) override {}

    /// The serial of a list of effects, the variant's features and hooks, whether sprites are reduced, and the wind.
    std::set<std::tuple<std::uint64_t, unsigned int, std::string, bool, WindKind>> done;
};

/// The programs and textures that some effects will draw with, so that a context can have them before their first use.
class Preparation {
public:
    /// Adds all that the effect can draw on that back end: particles, marks and weather. The effect must outlive this.
    void add(const CompiledEffect& compiled, const ParticleSource& source);

    /// Adds the programs for the draws that the effects can share.
    void addSharedDraws();

    /// Links and uploads. `reduces` is whether large sprites are drawn at a lower resolution.
    void compile(osg::State& state, const ShaderVariant& host, bool reduces) const;

    /// Links what the GPU back end steps and sorts with.
    void compileSteps(osg::State& state, WindKind wind) const;

    /// Draws nothing with each program, in the host's applied state, since drivers finish compiling at the first draw.
    /// It allocates the copies of the frame buffer too.
    void warmUp(osg::RenderInfo& renderInfo) const;

private:
    struct Draw {
        const ShaderFamily* shaders;
        const osg::StateSet* stateSet;
        SpriteStyle style;
        bool isWeather = false;
        bool isHaze = false;
    };

    void addRecords(const SpriteStyle& style, bool isWeather);
    void addMaterial(const Material& material, bool takesSpawns);

    std::vector<Draw> _draws;
    std::vector<SpriteStyle> _recordStyles;
    std::set<const osg::Texture*> _textures;
    std::vector<const CompiledEffect*> _onGpu;
};

} // namespace osgParticleLesson
