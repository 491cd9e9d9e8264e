#pragma once

#include <osg/State>

#include <array>

namespace osgParticleLesson::host {

/// A shadow map of the host's, such as osgShadow's.
struct ShadowMap {
    int unit = 0;
    osg::Matrixd fromView;
};

/// osgEarth's shadows, which are the layers of one depth texture.
struct ShadowLayers {
    int unit = 0;
    std::array<osg::Matrixf, 4> fromView;
    unsigned int count = 0; ///< 0 if there are none. Any beyond the nearest four are left out.
};

ShadowLayers findShadowLayers(const osg::State& state);

/// Finds the shadow maps that the state has bound and whose eye-linear TexGen the stage has positioned. Returns how
/// many there are.
std::size_t findShadowMaps(const osg::State& state, std::array<ShadowMap, 2>& maps);

} // namespace osgParticleLesson::host
