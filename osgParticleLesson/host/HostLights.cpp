#include "host/HostLights.h"

#include "host/OsgEarthSky.h"
#include "host/PositionalState.h"
#include "settings/StateKeys.h"

#include <osg/Light>
#include <osg/LightModel>

#include <utility>

namespace osgParticleLesson::host {
namespace {

/// A light that is farther from the eye than this many metres counts as a sun, and a nearer one as a lamp.
constexpr double nearestSun = 1e7;

osg::Vec3f rgbOf(const osg::Vec4f& color) { return {color.r(), color.g(), color.b()}; }

} // namespace

/// What state sets say of light. They are added from the root down.
struct Lights::Stated {
    /// A value that is inherited by OSG's rule for OVERRIDE and PROTECTED.
    template <typename Value> struct Inherited {
        void offer(Value own, unsigned int flags) {
            if (overrides && (flags & osg::StateAttribute::PROTECTED) == 0) return;
            value = own;
            overrides = (flags & osg::StateAttribute::OVERRIDE) != 0;
        }

        Value value{};
        bool overrides = false;
    };

    void add(const osg::StateSet* stateSet) {
        static const std::string flatName = lightUniform;
        static const std::string sunName = sunUniform;
        if (!stateSet) return;
        for (const auto& [key, attribute] : stateSet->getAttributeList()) {
            if (key.first == osg::StateAttribute::LIGHT && key.second < mostLights)
                lights.at(key.second).offer(attribute.first.get(), attribute.second);
            if (key.first == osg::StateAttribute::LIGHTMODEL) model.offer(attribute.first.get(), attribute.second);
        }
        for (const auto& [mode, flags] : stateSet->getModeList())
            if (mode - firstLightMode < mostLights)
                areOff.at(mode - firstLightMode).offer((flags & osg::StateAttribute::ON) == 0, flags);
        isBelowSky = isBelowSky || OsgEarthSky::isIn(*stateSet);
        if (const osg::Uniform* const own = stateSet->getUniform(flatName)) flat = own;
        if (const osg::Uniform* const own = stateSet->getUniform(sunName)) sun = own;
    }

    void addDownTo(const osgUtil::StateGraph* graph) {
        if (!graph) return;
        addDownTo(graph->_parent);
        add(graph->getStateSet());
    }

    std::array<Inherited<const osg::StateAttribute*>, mostLights> lights;
    std::array<Inherited<bool>, mostLights> areOff;
    Inherited<const osg::StateAttribute*> model;
    const osg::Uniform* flat = nullptr;
    const osg::Uniform* sun = nullptr;
    bool isBelowSky = false;
};

Lights::Lights(const osg::State& state) {
    Stated stated;
    for (const osg::StateSet* const each : const_cast<osg::State&>(state).getStateSetStack()) stated.add(each);
    read(state, stated);
}

Lights::Lights(const osg::State& state, const osgUtil::StateGraph* graph) {
    Stated stated;
    stated.addDownTo(graph);
    read(state, stated);
}

void Lights::addLamp(const osg::Light& light, const osg::Matrixd& toView) {
    const osg::Vec4d place = osg::Vec4d(light.getPosition()) * toView;
    osg::Vec3d axis = osg::Matrixd::transform3x3(osg::Vec3d(light.getDirection()), toView);
    axis.normalize();
    const bool isSpot = light.getSpotCutoff() <= 90.0F;
    const std::array<osg::Vec4f, lampTexels> texels{
        osg::Vec4f(place / place.w()), osg::Vec4f(rgbOf(light.getDiffuse()), 0.0F),
        osg::Vec4f(rgbOf(light.getAmbient()), isSpot ? light.getSpotExponent() : 0.0F),
        osg::Vec4f(axis, isSpot ? osg::DegreesToRadians(light.getSpotCutoff()) : 9.0F),
        osg::Vec4f(light.getConstantAttenuation(), light.getLinearAttenuation(), light.getQuadraticAttenuation(),
                   0.0F)};
    std::copy(texels.begin(), texels.end(), &lamps.at(lampTexels * lampCount++));
}

void Lights::read(const osg::State& state, const Stated& stated) {
    const std::optional<OsgEarthSky> sky = stated.isBelowSky ? OsgEarthSky::of(state) : std::nullopt;
    bool hasSun = false;
    for (unsigned int number = 0; number < mostLights; ++number) {
        // OSG places a light that is a plain attribute by whichever drawable comes first. Here it is in the world.
        const Positioned found = stated.lights.at(number).value
                                     ? Positioned{stated.lights.at(number).value, state.getInitialViewMatrix()}
                                     : findPositioned(state, osg::StateAttribute::LIGHT, number);
        const auto* const light = dynamic_cast<const osg::Light*>(found.attribute);
        if (!light || light->getName() == effectLightName) continue;
        _hasAny = true;

        // That sky lights its terrain whatever the switch says.
        if (stated.areOff.at(number).value || (!sky && OsgEarthSky::disables(state, number))) continue;
        const osg::Vec4d place = osg::Vec4d(light->getPosition()) * found.toView.value_or(osg::Matrixd());
        osg::Vec3d direction(place.x(), place.y(), place.z());
        if (direction.normalize() <= nearestSun * std::abs(place.w())) {
            if (place.w() != 0.0) addLamp(*light, found.toView.value_or(osg::Matrixd()));
        } else if (!std::exchange(hasSun, true) || (!sunInView && found.toView)) {
            sunInView = found.toView ? std::optional(direction) : std::nullopt;
            _towardsLight = direction;
            _sun = rgbOf(light->getDiffuse());
            _ambient = rgbOf(light->getAmbient());
        } else {
            // A second sun, such as the moon or a fill light, is treated as ambient light.
            _ambient += rgbOf(light->getAmbient()) + rgbOf(light->getDiffuse()) * 0.3F;
        }
    }
    if (!_hasAny) {
        _sun.set(0.8F, 0.8F, 0.8F);
        _ambient.set(0.1F, 0.1F, 0.1F);
    }
#ifndef OSG_GL_FIXED_FUNCTION_AVAILABLE
    // Other builds of OSG give each view a light model with this.
    _sceneAmbient.set(0.1F, 0.1F, 0.1F);
#endif
    if (const auto* const model = dynamic_cast<const osg::LightModel*>(stated.model.value))
        _sceneAmbient = rgbOf(model->getAmbientIntensity());
    _night = _ambient;
    if (sky && hasSun) {
        const osg::Vec3f day = sky->shownLight(_ambient, _sun, sky->sineOfSunAtEye());
        _night = sky->shownLight(_ambient, _sun, 0.0F);

        // The sky's ambient light may be as bright as day, which would leave smoke with no shading.
        _sun = day * 0.75F;
        _ambient = day * 0.25F;
        _sceneAmbient = {};
    }
    if (osg::Vec3f color; stated.flat && stated.flat->get(color)) {
        _statedFlat = color;
        _sun = color * 0.8F;
        _night = _ambient = color * 0.2F;
        _sceneAmbient = {};
    }
    if (osg::Matrixf rows; stated.sun && stated.sun->get(rows) && rows(0, 3) != 0.0F) {
        const auto row = [&](int index) { return osg::Vec3f(rows(index, 0), rows(index, 1), rows(index, 2)); };
        _statedSun = {row(0), row(1), row(2), row(3)};
        _towardsLight = osg::Matrixd::transform3x3(osg::Vec3d(row(0)), state.getInitialViewMatrix());
        _towardsLight.normalize();
    }
}

osg::Vec3d Lights::towardsSun(const osg::Matrixd& worldToView, const Globe* globe, const osg::Vec3d& eye) const {
    if (_statedSun) return (*_statedSun)[0];
    osg::Vec3d inWorld = sunInView ? osg::Matrixd::transform3x3(worldToView, *sunInView)
                                   : osg::Matrixd::transform3x3(osg::Vec3d(-0.55, -0.55, 0.65), uprightAt(globe, eye));
    inWorld.normalize();
    return inWorld;
}

osg::Vec3f Lights::flat(bool isDay, float most) const {
    if (_statedFlat) return *_statedFlat;
    if (!_hasAny && !_statedSun) return {1.0F, 1.0F, 1.0F};
    osg::Vec3f light = isDay ? _ambient + _sun : _night;
    if (_statedSun) light = isDay ? (*_statedSun)[1] + (*_statedSun)[2] : (*_statedSun)[3];
    for (int channel = 0; channel < 3; ++channel)
        light[channel] = std::min(std::max(light[channel], _sceneAmbient[channel]), most);
    return light;
}

std::array<osg::Vec4f, 4> Lights::forVolumes() const {
    const auto texel = [](const osg::Vec3f& color) { return osg::Vec4f(color, 0.0F); };
    if (const auto& rows = _statedSun)
        return {texel((*rows)[1]), texel((*rows)[2]), texel((*rows)[3]), texel((*rows)[3])};

    // Fixed-function lighting has no sky, so some sunlight stands in as fill: bluish from above, and warm from below.
    const osg::Vec3f ambient = _ambient + _sceneAmbient;
    return {texel(_sun), texel(ambient + osg::componentMultiply(_sun, {0.13F, 0.16F, 0.22F})),
            texel(ambient * 0.65F + osg::componentMultiply(_sun, {0.09F, 0.075F, 0.06F})),
            texel(_night + _sceneAmbient)};
}

std::array<osg::Vec4f, 3> Lights::forSurfaces() const {
    return {osg::Vec4f(_towardsLight, 0.0F), osg::Vec4f(_statedSun ? (*_statedSun)[1] : _sun, 0.0F),
            osg::Vec4f(_statedSun ? (*_statedSun)[2] : _ambient + _sceneAmbient, 0.0F)};
}

} // namespace osgParticleLesson::host
