#include "render/weather/DrawnWeather.h"

namespace osgParticleLesson {

void WeatherInView::apply(const Uniforms& uniforms) const {
    static const UniformName layer("opl_weather");
    static const UniformName up("opl_zenithAtEye");

    // Flat ground is a very large globe.
    constexpr float leastCurvature = 1e-13F;
    uniforms.set(layer, osg::Vec3f(extinction, headroom * (1.0F + 0.5F * curvature * headroom),
                                   std::max(curvature, leastCurvature)));
    uniforms.set(up, zenith);
}

void DrawnWeather::note(osg::RenderInfo& renderInfo, const WeatherInView& weather, const osg::Vec4d& window) {
    const osg::FrameStamp* const stamp = renderInfo.getState()->getFrameStamp();
    _weather = weather;
    _frame = stamp ? stamp->getFrameNumber() : 0;
    _camera = renderInfo.getCurrentCamera();
    _window = window;
}

bool DrawnWeather::isOfFrame(const osg::State& state) const {
    return _camera && state.getFrameStamp() && state.getFrameStamp()->getFrameNumber() == _frame;
}

bool DrawnWeather::isBehind(osg::RenderInfo& renderInfo, const osg::Vec4d& window) const {
    return isOfFrame(*renderInfo.getState()) && _camera != renderInfo.getCurrentCamera() && _window == window;
}

void DrawnWeather::apply(osg::RenderInfo& renderInfo, const Uniforms& uniforms, const host::Fog& fog) const {
    static const UniformName fogColor("opl_fogColorInUse");
    if (_camera != renderInfo.getCurrentCamera() || !isOfFrame(*renderInfo.getState()))
        return WeatherInView().apply(uniforms);
    _weather.apply(uniforms);
    if (fog.isClear()) uniforms.set(fogColor, _weather.color);
}

} // namespace osgParticleLesson
