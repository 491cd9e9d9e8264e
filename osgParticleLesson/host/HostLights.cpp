#include "host/HostLights.h"

#include "host/HostNames.h"
#include "host/PositionalState.h"
#include "host/StateStacks.h"

#include <osg/Light>
#include <osg/LightModel>
#include <osg/TexGen>
#include <osg/Texture2D>

namespace osgParticleLesson::host {
namespace {

osg::Vec3f rgbOf(const osg::Vec4f& color) { return {color.r(), color.g(), color.b()}; }

/// Fits a Lamp to OpenGL's attenuation. The two agree at the light's position, and at a quarter of full intensity.
Lamp lampOf(const osg::Light& light, const osg::Vec3d& place) {
    constexpr float unattenuated = 1e4F;
    const float constant = std::max(light.getConstantAttenuation(), 1e-3F);
    const float slope = light.getLinearAttenuation();
    const float quarter =
        6.0F * constant /
        std::max(slope + std::sqrt(slope * slope + 12.0F * constant * light.getQuadraticAttenuation()), 1e-12F);
    const float radius = std::min(quarter / std::sqrt(3.0F), unattenuated);
    return {place, rgbOf(light.getDiffuse()) * (radius * radius / constant), radius};
}

} // namespace

Lights::Lights(const osg::State& state, const osg::Uniform* stated) {
    bool hasSun = false;
    for (unsigned int number = 0; number < 8; ++number) {
        const Positioned found = findPositioned(state, osg::StateAttribute::LIGHT, number);
        const auto* const light = dynamic_cast<const osg::Light*>(found.attribute);
        if (!light || light->getName() == effectLightName) continue;
        const osg::Vec4d place = osg::Vec4d(light->getPosition()) * found.toView.value_or(osg::Matrixd());
        osg::Vec3d direction(place.x(), place.y(), place.z());
        const double distance = direction.normalize();
        if (distance <= nearestSun * std::abs(place.w())) {
            if (lampCount < lamps.size() && light->getSpotCutoff() >= 90.0F)
                lamps.at(lampCount++) = lampOf(*light, direction * (distance / place.w()));
        } else if (!std::exchange(hasSun, true) || (!sunInView && found.toView)) {
            sunInView = found.toView ? std::optional(direction) : std::nullopt;
            sun = rgbOf(light->getDiffuse());
            ambient = rgbOf(light->getAmbient());
        } else {
            // A second sun, such as the moon or a fill light, is treated as ambient light.
            ambient += rgbOf(light->getAmbient()) + rgbOf(light->getDiffuse()) * 0.3F;
        }
    }
    if (!hasSun && lampCount > 0) sun = ambient = {};
    if (const auto* const model = appliedAttribute<osg::LightModel>(state, osg::StateAttribute::LIGHTMODEL))
        ambient += rgbOf(model->getAmbientIntensity());
    if (osg::Matrixf rows; stated && stated->get(rows) && rows(0, 3) != 0.0F)
        sunInWorld = osg::Vec3d(rows(0, 0), rows(0, 1), rows(0, 2));
}

osg::Vec3d Lights::towardsSun(const osg::Matrixd& worldToView, const Globe* globe, const osg::Vec3d& eye) const {
    if (sunInWorld) return *sunInWorld;
    osg::Vec3d inWorld = sunInView ? osg::Matrixd::transform3x3(worldToView, *sunInView)
                                   : osg::Matrixd::transform3x3(osg::Vec3d(-0.55, -0.55, 0.65), uprightAt(globe, eye));
    inWorld.normalize();
    return inWorld;
}

std::size_t findShadowMaps(const osg::State& state, std::array<ShadowMap, 2>& maps) {
    std::size_t count = 0;
    for (unsigned int unit = 0; unit < state.getTextureAttributeMapList().size() && count < maps.size(); ++unit) {
        const auto& attributes = state.getTextureAttributeMapList()[unit];
        const auto stack = attributes.find({osg::StateAttribute::TEXTURE, 0});
        if (stack == attributes.end() || stack->second.attributeVec.empty()) continue;
        const auto* const texture = dynamic_cast<const osg::Texture2D*>(stack->second.attributeVec.back().first);
        const Positioned found =
            texture && texture->getShadowComparison() ? findPositionedTexGen(state, unit) : Positioned();
        const auto* const generator = dynamic_cast<const osg::TexGen*>(found.attribute);
        if (!generator || generator->getMode() != osg::TexGen::EYE_LINEAR) continue;
        osg::Matrixd planes;
        for (int coordinate = 0; coordinate < 4; ++coordinate)
            for (int row = 0; row < 4; ++row)
                planes(row, coordinate) = generator->getPlane(static_cast<osg::TexGen::Coord>(coordinate))[row];
        maps.at(count++) = {static_cast<int>(unit),
                            osg::Matrixd::inverse(found.toView.value_or(osg::Matrixd())) * planes};
    }
    return count;
}

} // namespace osgParticleLesson::host
