#pragma once

#include "gl/Uniforms.h"
#include "host/HostState.h"

namespace osgParticleLesson {

/// Weather as one view has it. Lengths are in view space.
struct WeatherInView {
    /// Sets the uniforms of opl_throughWeather() in view.glsl.
    void apply(const Uniforms& uniforms) const;

    float extinction = 0.0F;
    float headroom = 0.0F;  ///< From the eye up to the ceiling.
    float curvature = 0.0F; ///< 1 over the eye's distance from the globe's centre, or 0 on flat ground.
    osg::Vec3f zenith;
    osg::Vec3f color;
};

/// The weather whose veil a state has last drawn. It dims the particles that the same camera draws afterwards.
class DrawnWeather : public osg::Referenced {
public:
    explicit DrawnWeather(unsigned int /*contextID*/) {}

    /// The colour is lit, and in the frame buffer's space.
    void note(osg::RenderInfo& renderInfo, const WeatherInView& weather, const osg::Vec4d& window);

    /// Whether another camera has drawn a veil over that part of the window in this frame.
    bool isBehind(osg::RenderInfo& renderInfo, const osg::Vec4d& window) const;

    /// Sets the weather's uniforms for a draw of particles. Where the host has no fog, it sets the fog's colour too.
    void apply(osg::RenderInfo& renderInfo, const Uniforms& uniforms, const host::Fog& fog) const;

private:
    bool isOfFrame(const osg::State& state) const;

    WeatherInView _weather;
    unsigned int _frame = 0;
    const osg::Camera* _camera = nullptr; ///< It is only compared.
    osg::Vec4d _window;
};

} // namespace osgParticleLesson
