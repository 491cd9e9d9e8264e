#include "render/HostState.h"

#include <osg/Light>
#include <osg/LightModel>

#include <algorithm>

namespace osgParticleLesson::host {
namespace {

template <typename Value> bool readUniform(const osg::State& state, const std::string& name, Value& value) {
    const auto found = state.getUniformMap().find(name);
    return found != state.getUniformMap().end() && !found->second.uniformVec.empty() &&
           found->second.uniformVec.back().first->get(value);
}

template <typename Attribute> const Attribute* appliedAttribute(osg::State& state, osg::StateAttribute::Type type) {
    return dynamic_cast<const Attribute*>(state.getLastAppliedAttribute(type));
}

} // namespace

Fog::Fog(const osg::Fog* source) {
    if (!source) return;
    color.set(source->getColor().r(), source->getColor().g(), source->getColor().b());
    const float depth = std::max(source->getEnd() - source->getStart(), 1e-6F);
    if (source->getMode() == osg::Fog::LINEAR) terms.set(source->getEnd() / depth, -1.0F / depth, 0.0F, 0.0F);
    else if (source->getMode() == osg::Fog::EXP) terms.z() = source->getDensity();
    else terms.w() = source->getDensity() * source->getDensity();
}

Fog findFog(osg::State& state) {
    Fog fog(state.getLastAppliedMode(GL_FOG) ? appliedAttribute<osg::Fog>(state, osg::StateAttribute::FOG) : nullptr);
    if (readUniform(state, fogUniform, fog.terms)) readUniform(state, fogColorUniform, fog.color);
    return fog;
}

osg::Vec3f findLight(osg::State& state) {
    osg::Vec3f light(1.0F, 1.0F, 1.0F);
    const auto* const sun = appliedAttribute<osg::Light>(state, osg::StateAttribute::LIGHT);
    if (readUniform(state, lightUniform, light) || !sun) return light;
    const auto* const model = appliedAttribute<osg::LightModel>(state, osg::StateAttribute::LIGHTMODEL);
    for (int channel = 0; channel < 3; ++channel)
        light[channel] = std::min(std::max(sun->getAmbient()[channel] + sun->getDiffuse()[channel],
                                           model ? model->getAmbientIntensity()[channel] : 0.0F),
                                  1.0F);
    return light;
}

std::optional<int> findDepthUnit(const osg::State& state) {
    static const std::string name = depthUnitUniform;
    int unit = 0;
    return readUniform(state, name, unit) ? std::optional(unit) : std::nullopt;
}

} // namespace osgParticleLesson::host
