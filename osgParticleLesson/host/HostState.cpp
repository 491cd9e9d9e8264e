#include "host/HostState.h"

#include "base/Text.h"
#include "gl/Gl.h"
#include "host/DrawTarget.h"
#include "host/HostNames.h"
#include "host/PositionalState.h"
#include "host/StateStacks.h"

#include <osg/ClipPlane>
#include <osg/Light>
#include <osg/LightModel>

#include <algorithm>

namespace osgParticleLesson::host {
namespace {

osg::Vec4f findStatements(const osg::State& state) {
    static const std::string name = conventionsUniform;
    osg::Vec4f stated(unstated, unstated, unstated, unstated);
    readUniform(state, name, stated);
    return stated;
}

osg::Matrixd findProjection(const osg::State& state, std::optional<Diagnostic>& fault) {
    static const std::string define = projectionText;
    static const std::string flag = statesProjectionUniform;
    if (bool isStated = false; !readUniform(state, flag, isStated) || !isStated) return state.getProjectionMatrix();
    const std::string name(readText(state, define));
    if (osg::Matrixf own; readUniform(state, name, own)) return own;
    fault = {Diagnostic::Severity::Warning,
             "there is no mat4 uniform " + cite(name) + " above the node, so the camera's projection is used",
             {},
             0};
    return state.getProjectionMatrix();
}

Fog findFog(const osg::State& state) {
    Fog fog(state.getLastAppliedMode(GL_FOG) ? appliedAttribute<osg::Fog>(state, osg::StateAttribute::FOG) : nullptr);
    if (readUniform(state, fogUniform, fog.terms)) readUniform(state, fogColorUniform, fog.color);
    return fog;
}

Light findLight(osg::RenderInfo& renderInfo, bool isLinear) {
    const osg::State& state = *renderInfo.getState();
    Light light;
    if (readUniform(state, lightUniform, light.byDay)) return {light.byDay, light.byDay};
    const auto* const sun = appliedAttribute<osg::Light>(state, osg::StateAttribute::LIGHT);
    if (!sun) return light;
    const auto* const model = appliedAttribute<osg::LightModel>(state, osg::StateAttribute::LIGHTMODEL);
    for (int channel = 0; channel < 3; ++channel) {
        const float least = model ? model->getAmbientIntensity()[channel] : 0.0F;
        light.byDay[channel] = std::max(sun->getAmbient()[channel] + sun->getDiffuse()[channel], least);
        light.byNight[channel] = std::max(sun->getAmbient()[channel], least);
    }

    // Fixed-function lighting clamps to white, so this does too, unless the frame buffer is linear or floating-point.
    if (std::max({light.byDay.x(), light.byDay.y(), light.byDay.z()}) <= 1.0F || isLinear ||
        DrawTarget::of(renderInfo).hasFloatColor)
        return light;
    for (osg::Vec3f* color : {&light.byDay, &light.byNight})
        for (int channel = 0; channel < 3; ++channel) (*color)[channel] = std::min((*color)[channel], 1.0F);
    return light;
}

/// Writes the enabled clip planes in view space. Returns false if all are off.
bool findClipPlanes(const osg::State& state, std::array<osg::Vec4f, Description::clipPlaneCount>& planes) {
    bool hasAny = false;
    const osg::State::ModeMap& modes = state.getModeMap();
    for (auto mode = modes.lower_bound(gl::firstClipDistance);
         mode != modes.end() && mode->first - gl::firstClipDistance < planes.size(); ++mode) {
        if (!mode->second.last_applied_value) continue;
        hasAny = true;
        const unsigned int number = mode->first - gl::firstClipDistance;
        Positioned found = findPositioned(state, osg::StateAttribute::CLIPPLANE, number);

        // A clip plane that is a plain state attribute, and not positioned, is in the drawable's coordinates.
        if (!found.attribute)
            found = {state.getLastAppliedAttribute(osg::StateAttribute::CLIPPLANE, number), state.getModelViewMatrix()};
        if (const auto* const plane = dynamic_cast<const osg::ClipPlane*>(found.attribute))
            planes.at(number) = osg::Matrixd::inverse(found.toView.value_or(osg::Matrixd())) * plane->getClipPlane();
    }
    return hasAny;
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

osg::ref_ptr<osg::Fog> Fog::toOsgFog() const {
    if (terms == Fog(nullptr).terms) return nullptr;
    osg::ref_ptr fog = new osg::Fog;
    fog->setColor(osg::Vec4f(color, 1.0F));
    if (terms.y() != 0.0F) {
        fog->setMode(osg::Fog::LINEAR);
        fog->setStart((1.0F - terms.x()) / terms.y());
        fog->setEnd(-terms.x() / terms.y());
    } else {
        fog->setMode(terms.z() != 0.0F ? osg::Fog::EXP : osg::Fog::EXP2);
        fog->setDensity(terms.z() + std::sqrt(terms.w()));
    }
    return fog;
}

std::optional<osg::Vec3d> findSun(const osg::State& state) {
    const Positioned found = findPositioned(state, osg::StateAttribute::LIGHT, 0);
    const auto* const light = dynamic_cast<const osg::Light*>(found.attribute);
    if (!light || !found.toView) return std::nullopt;
    const osg::Vec4d place = osg::Vec4d(light->getPosition()) * *found.toView;
    osg::Vec3d direction(place.x(), place.y(), place.z());
    return direction.normalize() > nearestSun * std::abs(place.w()) ? std::optional(direction) : std::nullopt;
}

std::array<std::string_view, 3> findHooks(const osg::State& state) {
    static const std::array<std::string, 3> names{hookTexts[0], hookTexts[1], hookTexts[2]};
    return {readText(state, names[0]), readText(state, names[1]), readText(state, names[2])};
}

bool mayAllowHaze(const osgUtil::StateGraph* graph) {
    static const std::string name = copiesColorUniform;
    while (graph && !(graph->getStateSet() && graph->getStateSet()->getUniform(name))) graph = graph->_parent;
    return graph != nullptr;
}

bool allowsHaze(osg::RenderInfo& renderInfo) {
    static const std::string name = copiesColorUniform;
    static const std::string thermalName = thermalUniform;
    bool allows = false;
    osg::Vec4f thermal;
    readUniform(*renderInfo.getState(), name, allows);
    readUniform(*renderInfo.getState(), thermalName, thermal);
    return allows && thermal.w() == 0.0F &&
           !(renderInfo.getCurrentCamera() && keepsOnlyDepth(*renderInfo.getCurrentCamera()));
}

void Description::describeSun(osg::RenderInfo& renderInfo) {
    static const std::string sunName = sunUniform;
    const osg::State& state = *renderInfo.getState();
    if ((variant.features & ShaderVariant::DepthOnly) != 0) return;
    shadowMapCount = findShadowMaps(state, shadowMaps);
    if (shadowMapCount > 0) variant.features |= ShaderVariant::ShadowMaps;

    if (osg::Matrixf rows; readUniform(state, sunName, rows) && rows(0, 3) != 0.0F) {
        for (int row = 1; row < 4; ++row) sunlight.at(row - 1).set(rows(row, 0), rows(row, 1), rows(row, 2), 0.0F);
        sunlight[3] = sunlight[2];
        return;
    }
    Lights lights(state, nullptr);
    if (osg::Vec3f flat; readUniform(state, lightUniform, flat)) {
        lights.sun = flat * 0.8F;
        lights.ambient = flat * 0.2F;
    }

    // Fixed-function lighting has no sky, so some sunlight stands in as fill: bluish from above, and warm from below.
    const auto withFill = [&](const osg::Vec3f& share) {
        return osg::Vec4f(lights.ambient + osg::componentMultiply(lights.sun, share), 0.0F);
    };
    sunlight = {osg::Vec4f(lights.sun, 0.0F), withFill({0.13F, 0.16F, 0.22F}),
                withFill({0.09F, 0.075F, 0.06F}) - osg::Vec4f(lights.ambient * 0.35F, 0.0F),
                osg::Vec4f(lights.ambient, 0.0F)};
}

Description::Description(osg::RenderInfo& renderInfo)
    : stated(findStatements(*renderInfo.getState())), projection(findProjection(*renderInfo.getState(), fault)),
      depth(*renderInfo.getState(), projection, answerOf(stated[0]), answerOf(stated[1])),
      fog(findFog(*renderInfo.getState())) {
    static const std::string depthUnitName = depthUnitUniform;
    static const std::string firstUnitName = firstUnitUniform;
    const osg::State& state = *renderInfo.getState();
    const osg::Camera* const camera = renderInfo.getCurrentCamera();
    if (int unit = 0; readUniform(state, depthUnitName, unit)) depthUnit = unit;
    readUniform(state, firstUnitName, firstTextureUnit);
    static const std::string thermalName = thermalUniform;
    readUniform(state, thermalName, thermal);

    const bool isLinear = answerOf(stated[2]).value_or(state.getLastAppliedMode(gl::encodesSrgb) &&
                                                       DrawTarget::of(renderInfo).hasSrgbColor);
    light = findLight(renderInfo, isLinear);

    variant.hooks = findHooks(state);
    const auto hookHas = [&](std::size_t part, const char* word) {
        return variant.hooks.at(part).find(word) != std::string_view::npos;
    };
    const auto when = [](bool holds, ShaderVariant::Feature feature) { return holds ? feature : 0U; };
    const bool isLogarithmic = depth.curve.scale > 0.0;
    variant.features =
        when(isLogarithmic, ShaderVariant::LogarithmicDepth) |
        when(isLogarithmic && depth.curve.isPerFragment, ShaderVariant::FragmentDepth) |
        when(!hookHas(0, "gl_ClipDistance") && findClipPlanes(state, clipPlanes), ShaderVariant::ClipPlanes) |
        when(isLinear, ShaderVariant::LinearColor) | when(thermal.w() != 0.0F, ShaderVariant::Thermal) |
        when(answerOf(stated[3]).value_or(camera && drawsCubeMapFace(*camera)), ShaderVariant::Panorama) |
        when(camera && keepsOnlyDepth(*camera), ShaderVariant::DepthOnly);
}

} // namespace osgParticleLesson::host
