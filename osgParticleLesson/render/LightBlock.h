#pragma once

#include "host/HostLights.h"
#include "light/SceneLight.h"
#include "render/Footprint.h"

namespace osgParticleLesson {

/// What lighting.glsl reads of one node in one view: the sun's direction, up to four lamps, and its shadow grid.
class LightBlock {
public:
    /// The frame must outlive it.
    LightBlock(const View& view, const host::Lights& lights, const SceneLight::Shadows* shadows)
        : _view(view), _lights(lights), _shadows(shadows) {}

    static std::size_t texelsFor(const Frame& frame, const SceneLight::Shadows* shadows);

    /// Returns the scene's shadows for this view, or null if the frame takes no part in a scene's light.
    static const SceneLight::Shadows* shadowsOf(const View& view, const host::Lights& lights, const Screen& screen);

    void write(float* target) const;

private:
    const View& _view;
    const host::Lights& _lights;
    const SceneLight::Shadows* _shadows;
};

} // namespace osgParticleLesson
