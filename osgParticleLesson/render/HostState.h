#pragma once

#include <osg/Fog>
#include <osg/State>

#include <optional>

/// What the host's state says about light, fog and depth, at the moment of a draw.
namespace osgParticleLesson::host {

// The uniforms that Surroundings.h sets. They are read from OSG's stack, since a program would keep a value that it was
// once given.
inline constexpr const char* lightUniform = "opl_light";
inline constexpr const char* fogUniform = "opl_fog";
inline constexpr const char* fogColorUniform = "opl_fogColor";
inline constexpr const char* depthUnitUniform = "opl_sceneDepthUnit";

/// In place of a unit.
inline constexpr int copiesDepth = -1;

struct Fog {
    /// No fog if it is null.
    explicit Fog(const osg::Fog* source);

    osg::Vec4f terms{1.0F, 0.0F, 0.0F, 0.0F}; ///< As particleVertex.glsl reads them.
    osg::Vec3f color;
};

Fog findFog(osg::State& state);
osg::Vec3f findLight(osg::State& state);
std::optional<int> findDepthUnit(const osg::State& state);

} // namespace osgParticleLesson::host
