#include "host/HostState.h"

#include "base/Text.h"
#include "gl/Gl.h"
#include "host/DrawTarget.h"
#include "host/PositionalState.h"
#include "host/StateStacks.h"
#include "settings/StateKeys.h"

#include <osg/ClipPlane>

#include <algorithm>

namespace osgParticleLesson::host {
namespace {

osg::Vec4f findStatements(const osg::State& state) {
    static const std::string name = conventionsUniform;
    osg::Vec4f stated(unstated, unstated, unstated, unstated);
    readUniform(state, name, stated);
    return stated;
}

osg::Matrixd findProjection(const osg::State& state, const osg::Matrixd& ofCamera, std::optional<Diagnostic>& fault) {
    static const std::string define = projectionText;
    static const std::string flag = statesProjectionUniform;
    if (bool isStated = false; !readUniform(state, flag, isStated) || !isStated) return ofCamera;
    const std::string name(readText(state, define));
    if (osg::Matrixf own; readUniform(state, name, own)) return own;
    fault = {Diagnostic::Severity::Warning,
             "there is no mat4 uniform " + cite(name) + " above the node, so the camera's projection is used",
             {},
             0};
    return ofCamera;
}

Fog findFog(const osg::State& state) {
    Fog fog(isModeOn(state, GL_FOG) ? appliedAttribute<osg::Fog>(state, osg::StateAttribute::FOG) : nullptr);
    if (readUniform(state, fogUniform, fog.terms)) readUniform(state, fogColorUniform, fog.color);
    return fog;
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
    if (isClear()) return nullptr;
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

std::array<std::string_view, 3> findHooks(const osg::State& state) {
    static const std::array<std::string, 3> names{hookTexts[0], hookTexts[1], hookTexts[2]};
    return {readText(state, names[0]), readText(state, names[1]), readText(state, names[2])};
}

bool allowsHaze(osg::RenderInfo& renderInfo) {
    static const std::string name = copiesColorUniform;
    static const std::string thermalName = thermalUniform;
    bool allows = true;
    osg::Vec4f thermal;
    readUniform(*renderInfo.getState(), name, allows);
    readUniform(*renderInfo.getState(), thermalName, thermal);
    return allows && thermal.w() == 0.0F &&
           !(renderInfo.getCurrentCamera() && keepsOnlyDepth(*renderInfo.getCurrentCamera()));
}

void Description::describeLight(osg::RenderInfo& renderInfo, bool hasVolumes) {
    const osg::State& state = *renderInfo.getState();
    if ((variant.features & ShaderVariant::DepthOnly) != 0) return;
    lights.emplace(state);
    shadowMapCount = hasVolumes ? findShadowMaps(state, shadowMaps) : 0;
    if (shadowMapCount > 0) variant.features |= ShaderVariant::ShadowMaps;
    else if (hasVolumes) shadowLayers = findShadowLayers(state);
    if (shadowLayers.count > 0) variant.features |= ShaderVariant::ShadowLayers;
}

Description::Description(osg::RenderInfo& renderInfo, const osg::Matrixd& ofCamera)
    : stated(findStatements(*renderInfo.getState())),
      projection(findProjection(*renderInfo.getState(), ofCamera, fault)),
      depth(*renderInfo.getState(), projection, answerOf(stated[0]), answerOf(stated[1])),
      fog(findFog(*renderInfo.getState())), sky(OsgEarthSky::of(*renderInfo.getState())) {
    static const std::string depthUnitName = depthUnitUniform;
    static const std::string firstUnitName = firstUnitUniform;
    const osg::State& state = *renderInfo.getState();
    const osg::Camera* const camera = renderInfo.getCurrentCamera();
    const bool statesDepth = readUniform(state, depthUnitName, depthUnit);
    readUniform(state, firstUnitName, firstTextureUnit);
    static const std::string thermalName = thermalUniform;
    readUniform(state, thermalName, thermal);

    target = DrawTarget::of(renderInfo);
    const bool isLinear =
        answerOf(stated[2]).value_or(state.getLastAppliedMode(gl::encodesSrgb) && target.hasSrgbColor);

    variant.hooks = findHooks(state);
    const auto hookHas = [&](std::size_t part, const char* word) {
        return variant.hooks.at(part).find(word) != std::string_view::npos;
    };

    // Only the depth hook could read what such a hook stores.
    if (!statesDepth && variant.hooks[2].empty() && (hookHas(0, "clip.z") || hookHas(1, "gl_FragDepth")))
        depthUnit = noDepth;
    const auto when = [](bool holds, ShaderVariant::Feature feature) { return holds ? feature : 0U; };
    const bool isLogarithmic = depth.curve.scale > 0.0;
    variant.features =
        when(isLogarithmic, ShaderVariant::LogarithmicDepth) |
        when(isLogarithmic && depth.curve.isPerFragment, ShaderVariant::FragmentDepth) |
        when(!hookHas(0, "gl_ClipDistance") && findClipPlanes(state, clipPlanes), ShaderVariant::ClipPlanes) |
        when(isLinear, ShaderVariant::LinearColor) | when(thermal.w() != 0.0F, ShaderVariant::Thermal) |
        when(answerOf(stated[3]).value_or(camera && drawsCubeMapFace(*camera)), ShaderVariant::Panorama) |
        when(sky.has_value(), ShaderVariant::Atmosphere) | when(target.isMultisampled, ShaderVariant::Multisampled) |
        when(camera && keepsOnlyDepth(*camera), ShaderVariant::DepthOnly);
}

} // namespace osgParticleLesson::host
