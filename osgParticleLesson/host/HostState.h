#pragma once

#include "host/DrawTarget.h"
#include "host/HostDepth.h"
#include "host/HostLights.h"
#include "host/OsgEarthSky.h"
#include "host/ShaderVariant.h"
#include "host/ShadowMaps.h"
#include "settings/StateKeys.h"

#include <osgParticleLesson/Diagnostic.h>

#include <osg/Fog>
#include <osg/RenderInfo>
#include <osgUtil/StateGraph>

#include <optional>

/// What the host's state says at the moment of a draw.
namespace osgParticleLesson::host {

struct Fog {
    /// A null `source` gives no fog.
    explicit Fog(const osg::Fog* source);

    bool isClear() const { return terms == osg::Vec4f(1.0F, 0.0F, 0.0F, 0.0F); }

    /// A fog with these terms, or null for none.
    osg::ref_ptr<osg::Fog> toOsgFog() const;

    osg::Vec4f terms{1.0F, 0.0F, 0.0F, 0.0F}; ///< Linear offset and slope, EXP density, EXP2 density squared.
    osg::Vec3f color;
};

std::array<std::string_view, 3> findHooks(const osg::State& state);

/// Whether haze may copy the colour buffer.
bool allowsHaze(osg::RenderInfo& renderInfo);

/// All of the host's conventions, as OSG's state shows them or the host has stated them.
struct Description {
    explicit Description(osg::RenderInfo& renderInfo)
        : Description(renderInfo, renderInfo.getState()->getProjectionMatrix()) {}
    Description(osg::RenderInfo& renderInfo, const osg::Matrixd& ofCamera);

    /// Fills `lights`, which only lit particles need. With `hasVolumes` it finds the shadows too.
    void describeLight(osg::RenderInfo& renderInfo, bool hasVolumes);

    /// The minimum number of clip distances that OpenGL 3.3 guarantees.
    static constexpr unsigned int clipPlaneCount = 8;

    osg::Vec4f stated;               ///< The value of `conventionsUniform`.
    std::optional<Diagnostic> fault; ///< A warning about a stated convention that cannot be honoured.
    osg::Matrixd projection;
    Depth depth;
    Fog fog;
    std::optional<Lights> lights;
    DrawTarget target;
    std::array<osg::Vec4f, clipPlaneCount> clipPlanes; ///< They are in view space, and those that are off are zero.
    int depthUnit = copiesDepth;                       ///< The value of `depthUnitUniform`.
    int firstTextureUnit = 0;

    std::array<ShadowMap, 2> shadowMaps;
    std::size_t shadowMapCount = 0;
    ShadowLayers shadowLayers;
    std::optional<OsgEarthSky> sky;
    osg::Vec4f thermal; ///< The value of `thermalUniform`.
    ShaderVariant variant;
};

} // namespace osgParticleLesson::host
