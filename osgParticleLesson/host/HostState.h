#pragma once

#include "host/HostDepth.h"
#include "host/HostLights.h"
#include "host/ShaderVariant.h"

#include <osg/Fog>
#include <osg/RenderInfo>
#include <osgUtil/StateGraph>

#include <optional>

/// What the host's state says at the moment of a draw.
namespace osgParticleLesson::host {

struct Fog {
    /// A null `source` gives no fog.
    explicit Fog(const osg::Fog* source);

    /// A fog with these terms, or null for none.
    osg::ref_ptr<osg::Fog> toOsgFog() const;

    osg::Vec4f terms{1.0F, 0.0F, 0.0F, 0.0F}; ///< Linear offset and slope, EXP density, EXP2 density squared.
    osg::Vec3f color;
};

struct Light {
    osg::Vec3f byDay{1.0F, 1.0F, 1.0F};
    osg::Vec3f byNight{1.0F, 1.0F, 1.0F}; ///< It applies while a globe hides the sun.
};

/// The direction of light 0 in the view, unless it is a headlight or a lamp nearby.
std::optional<osg::Vec3d> findSun(const osg::State& state);

std::array<std::string_view, 3> findHooks(const osg::State& state);

/// Whether haze may copy the colour buffer.
bool allowsHaze(osg::RenderInfo& renderInfo);

/// For a cull: false unless a state set from `graph` up has a say on the copy of the colour buffer.
bool mayAllowHaze(const osgUtil::StateGraph* graph);

/// All of the host's conventions, as OSG's state shows them or the host has stated them.
struct Description {
    explicit Description(osg::RenderInfo& renderInfo);

    /// Fills `sunlight` and `shadowMaps`, which only volumes need.
    void describeSun(osg::RenderInfo& renderInfo);

    /// The minimum number of clip distances that OpenGL 3.3 guarantees.
    static constexpr unsigned int clipPlaneCount = 8;

    osg::Vec4f stated;               ///< The value of `conventionsUniform`.
    std::optional<Diagnostic> fault; ///< A warning about a stated convention that cannot be honoured.
    osg::Matrixd projection;
    Depth depth;
    Fog fog;
    Light light;
    std::array<osg::Vec4f, clipPlaneCount> clipPlanes; ///< They are in view space, and those that are off are zero.
    std::optional<int> depthUnit;                      ///< The value of `depthUnitUniform`.
    int firstTextureUnit = 0;

    /// The colours of the sun, the sky and the ground, and then the light that remains at night.
    std::array<osg::Vec4f, 4> sunlight;
    std::array<ShadowMap, 2> shadowMaps;
    std::size_t shadowMapCount = 0;
    osg::Vec4f thermal; ///< The value of `thermalUniform`.
    ShaderVariant variant;
};

} // namespace osgParticleLesson::host
