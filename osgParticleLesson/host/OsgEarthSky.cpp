#include "host/OsgEarthSky.h"

#include "host/StateStacks.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::host {
namespace {

const std::string& exposureName() {
    static const std::string name = "oe_sky_exposure";
    return name;
}

} // namespace

std::optional<OsgEarthSky> OsgEarthSky::of(const osg::State& state) {
    static const std::array<std::string, 5> names{"oe_sky_maxAmbientIntensity", "atmos_fInnerRadius",
                                                  "atmos_fOuterRadius", "atmos_v3LightDir", "OE_LIGHTING"};
    OsgEarthSky sky;
    osg::Vec3f sun;
    if (!readUniform(state, exposureName(), sky.exposure) || !readUniform(state, names[0], sky.mostAmbient) ||
        !readUniform(state, names[1], sky.innerRadius) || !readUniform(state, names[2], sky.outerRadius) ||
        !readUniform(state, names[3], sun))
        return std::nullopt;
    const auto& defines = state.getDefineMap().map;
    const auto lighting = defines.find(names[4]);
    if (lighting == defines.end() || lighting->second.defineVec.empty() ||
        (lighting->second.defineVec.back().second & osg::StateAttribute::ON) == 0)
        return std::nullopt;
    sky.earthCenter = state.getInitialViewMatrix().getTrans();
    sky.towardsSun = osg::Matrixd::transform3x3(osg::Vec3d(sun), state.getInitialViewMatrix());
    sky.towardsSun.normalize();
    return sky;
}

bool OsgEarthSky::disables(const osg::State& state, unsigned int light) {
    static const auto names = [] {
        std::array<std::string, 8> all;
        for (std::size_t number = 0; number < all.size(); ++number)
            all.at(number) = "osg_LightSource[" + std::to_string(number) + "].enabled";
        return all;
    }();
    bool isEnabled = true;
    readUniform(state, names.at(light), isEnabled);
    return !isEnabled;
}

bool OsgEarthSky::isIn(const osg::StateSet& stateSet) { return stateSet.getUniform(exposureName()) != nullptr; }

float OsgEarthSky::sineOfSunAtEye() const {
    return static_cast<float>(-(towardsSun * earthCenter) / std::max(earthCenter.length(), 1.0));
}

osg::Vec3f OsgEarthSky::shownLight(const osg::Vec3f& ambient, const osg::Vec3f& diffuse, float sineOfSun) const {
    // It lights in linear colour, maps tones by Reinhard's curve, and then exposes.
    constexpr float pale = 0.85F;
    constexpr float gamma = 2.2F;
    const float day = std::max(sineOfSun, 0.0F);
    osg::Vec3f shown;
    for (int channel = 0; channel < 3; ++channel) {
        const float light =
            std::clamp(ambient[channel] + mostAmbient * day, 0.0F, 1.0F) + diffuse[channel] * day / osg::PIf;
        const float radiance = std::pow(pale, gamma) * light;
        shown[channel] = std::pow(1.0F - std::exp(-exposure * radiance / (1.0F + radiance)), 1.0F / gamma) / pale;
    }
    return shown;
}

std::array<osg::Vec4f, 3> OsgEarthSky::texels() const {
    const float thickness = outerRadius - innerRadius;
    return {osg::Vec4f(earthCenter, innerRadius), osg::Vec4f(towardsSun, exposure),
            osg::Vec4f(thickness, static_cast<float>(earthCenter.length()) - innerRadius, 0.0F, 0.0F)};
}

} // namespace osgParticleLesson::host
