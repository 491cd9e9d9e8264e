#include "render/DrawBindings.h"

#include "host/BufferCopy.h"
#include "render/Statistics.h"
#include "render/weather/DrawnWeather.h"
#include "settings/StateKeys.h"
#include "textures/BillowNoise.h"
#include "textures/Sprites.h"

#include <osg/Viewport>

namespace osgParticleLesson {
namespace {

struct CommonNames {
    UniformName projection{"opl_projection"};
    UniformName viewport{"opl_viewport"};
    UniformName windowUp{"opl_windowUp"};
    UniformName depthCurve{"opl_depthCurveInUse"};
    UniformName clipPlanes{"opl_clipPlanes"};
    UniformName fog{"opl_fogInUse"};
    UniformName fogColor{"opl_fogColorInUse"};
    UniformName dayLight{"opl_lightInUse"};
    UniformName nightLight{"opl_lightByNight"};
    UniformName thermal{"opl_thermalInUse"};
    UniformName distances{"opl_distances"};
    UniformName heights{"opl_heights"};
    UniformName firstHeight{"opl_firstHeight"};
    UniformName mapShape{"opl_mapShape"};
    UniformName viewToMap{"opl_viewToMap"};
    UniformName level{"opl_level"};
    UniformName sunlight{"opl_sunlightInUse"};
    UniformName surfaceLight{"opl_surfaceLight"};
    UniformName lamps{"opl_hostLamps"};
    UniformName lampCount{"opl_hostLampCount"};
    UniformName ceilings{"opl_ceilings"};
    UniformName sceneColor{"opl_sceneColor"};
    UniformName distortion{"opl_distortion"};
    std::array<UniformName, 2> shadowMaps{UniformName("opl_shadowMap0"), UniformName("opl_shadowMap1")};
    std::array<UniformName, 2> toShadowMaps{UniformName("opl_toShadowMap0"), UniformName("opl_toShadowMap1")};
    UniformName shadowLayers{"opl_shadowLayers"};
    UniformName toShadowLayers{"opl_toShadowLayers"};
    UniformName shadowLayerCount{"opl_shadowLayerCount"};
    UniformName atmosphere{"opl_atmosphere"};
    UniformName run{"opl_run"};
    UniformName particles{"opl_particles"};
    UniformName sprite{"opl_sprite"};
    UniformName billows{"opl_billows"};
    UniformName sceneDepth{"opl_sceneDepth"};
    UniformName sceneDepthArea{"opl_sceneDepthArea"};
    UniformName depthRange{"opl_depthRange"};
    UniformName storedToView{"opl_storedToView"};
};

const CommonNames& commonNames() {
    static const CommonNames names;
    return names;
}

const UniformName& imageName(std::size_t sampler) {
    static const std::vector<UniformName> names = [] {
        std::vector<UniformName> all;
        while (all.size() < mostImagesPerDraw) all.emplace_back("opl_image" + std::to_string(all.size()));
        return all;
    }();
    return names[sampler];
}

/// From a pixel's place in the window and its stored depth, to view space.
osg::Matrixd storedToView(const osg::Vec4d& window, const host::Description& host) {
    const host::Depth& depth = host.depth;
    const osg::Matrixd toUnitDepth =
        depth.zeroToOne ? osg::Matrixd() : osg::Matrixd::translate(0, 0, 1) * osg::Matrixd::scale(1, 1, 0.5);
    const osg::Matrixd toWindow =
        osg::Matrixd::scale(window[2] / 2.0, window[3] / (depth.upsideDown ? -2.0 : 2.0),
                            depth.rangeEnd - depth.rangeStart) *
        osg::Matrixd::translate(window[0] + window[2] / 2.0, window[1] + window[3] / 2.0, depth.rangeStart);
    return osg::Matrixd::inverse(toUnitDepth * toWindow) * osg::Matrixd::inverse(host.projection);
}

void setLightUniforms(const Uniforms& uniforms, const host::Description& host) {
    const CommonNames& names = commonNames();

    // Fixed-function lighting clamps to white, so this does too, unless the frame buffer is linear or floating-point.
    constexpr float none = 1e30F;
    const float mostLight =
        host.target.hasFloatColor || (host.variant.features & ShaderVariant::LinearColor) != 0 ? none : 1.0F;
    uniforms.set(names.ceilings, osg::Vec2f(mostLight, host.target.hasFloatColor ? none : 1.0F));
    if (!host.lights) return;
    const host::Lights& lights = *host.lights;
    uniforms.set(names.dayLight, lights.flat(true, mostLight));
    uniforms.set(names.nightLight, lights.flat(false, mostLight));
    uniforms.set(names.sunlight, lights.forVolumes().data(), 4);
    uniforms.set(names.surfaceLight, lights.forSurfaces().data(), 3);
    if (lights.lampCount > 0)
        uniforms.set(names.lamps, lights.lamps.data(), lights.lampCount * host::Lights::lampTexels);
    uniforms.set(names.lampCount, static_cast<GLint>(lights.lampCount));
}

} // namespace

DrawBindings::DrawBindings(osg::RenderInfo& renderInfo, const host::Description& host, const SpriteStyle& style,
                           const Run& run, const DrawOptions& options)
    : units(*renderInfo.getState(), static_cast<unsigned int>(host.firstTextureUnit)), uniforms(*renderInfo.getState()),
      binding(*renderInfo.getState()) {
    osg::State& state = *renderInfo.getState();
    const CommonNames& names = commonNames();
    const bool castsShadow =
        (style.features & SpriteStyle::Volume) != 0 && (host.variant.features & ShaderVariant::DepthOnly) != 0;
    if (!host.depth.isOrdinary() || castsShadow) {
        glDepthFunc(host.depth.function);
        glDepthMask((style.depth.writes || castsShadow) && host.depth.mayWrite ? GL_TRUE : GL_FALSE);
        glDepthRange(host.depth.rangeStart, host.depth.rangeEnd);
        state.haveAppliedAttribute(osg::StateAttribute::DEPTH);
    }
    setHostUniforms(uniforms, host, options.reduced ? options.reduced->window : windowOf(state));
    state.get<DrawnWeather>()->apply(renderInfo, uniforms, host.fog);
    if (options.distances)
        uniforms.set(names.distances, osg::Vec2f(options.distances->nearest, options.distances->farthest));

    uniforms.set(names.run, osg::Vec4i(run.first, static_cast<GLint>(run.count), run.oldest, run.planeStride));
    uniforms.set(names.particles, unitOfParticles = units.take(gl::textureBuffer));
    glBindTexture(gl::textureBuffer, run.texture);
    if ((style.features & SpriteStyle::BuiltInSprites) != 0) uniforms.set(names.sprite, units.bind(builtInSprites()));
    if (uniforms.reads(names.billows)) uniforms.set(names.billows, units.bind(billowNoise()));
    if (uniforms.reads(names.sceneDepth)) setSceneDepth(renderInfo, host, options);
    statistics::Sink(renderInfo.getView(), state.getFrameStamp()).add(statistics::Measure::DrawCalls, 1.0);
}

void DrawBindings::setImages(Span<const osg::Texture* const> images, std::size_t samplers) {
    GLint unit = 0;
    for (std::size_t sampler = 0; sampler < samplers; ++sampler) {
        if (sampler < images.size()) unit = units.bind(*images[sampler]);
        uniforms.set(imageName(sampler), unit);
    }
}

void DrawBindings::drawNothing() {
    const GLint empty = units.take(GL_TEXTURE_2D);
    for (const char* const name : {"opl_shadowData", "opl_lightData", "opl_heights"})
        uniforms.set(UniformName(name), unitOfParticles);
    for (const char* const name :
         {"opl_normalMap", "opl_sixWayPositive", "opl_sixWayNegative", "opl_motionMap", "opl_sceneColor", "opl_mesh"})
        uniforms.set(UniformName(name), empty);
    for (std::size_t sampler = 0; sampler < mostImagesPerDraw; ++sampler) uniforms.set(imageName(sampler), empty);
    const gl::ScopedScissor nowhere({});
    binding.drawQuads(1);
}

bool DrawBindings::setSceneColor(osg::RenderInfo& renderInfo, float distortion) {
    uniforms.set(commonNames().sceneColor, units.take(GL_TEXTURE_2D));
    uniforms.set(commonNames().distortion, distortion);
    return gl::objectsOf<ColorCopy>(*renderInfo.getState()).bind(renderInfo).has_value();
}

void DrawBindings::setScenery(osg::State& state, const View& view, const Look& look) {
    const CommonNames& names = commonNames();
    const HeightMap& map = *view.scenery;
    const StreamBuffer::Shared heights =
        StreamBuffer::of(state).share(map.serial, map.heights.data(), map.heights.size() / 4);
    uniforms.set(names.heights, units.take(gl::textureBuffer));
    glBindTexture(gl::textureBuffer, heights.texture);
    uniforms.set(names.firstHeight, 4 * heights.first);
    uniforms.set(names.mapShape,
                 osg::Vec4f(map.cellWidths[0], map.cellWidths[1], HeightMap::side, look.isLevel ? 1.0F : 0.0F));
    uniforms.set(names.viewToMap,
                 osg::Matrixd::inverse(view.worldToView) * osg::Matrixd::translate(view.eyeAnchor) * map.fromWorld);
    osg::Vec3d normal = osg::Matrixd::transform3x3(osg::Vec3d(osg::Z_AXIS), view.nodeToView);
    normal.normalize();
    uniforms.set(names.level, osg::Vec4f(osg::Vec4d(normal, -normal * view.nodeToView.getTrans())));
}

void setHostUniforms(const Uniforms& uniforms, const host::Description& host, const osg::Vec4d& window) {
    const CommonNames& names = commonNames();
    const host::DepthCurve& curve = host.depth.curve;
    uniforms.set(names.projection, host.projection);
    uniforms.set(names.viewport, osg::Vec4f(window));
    uniforms.set(names.windowUp, host.depth.upsideDown ? -1.0F : 1.0F);
    uniforms.set(names.depthRange,
                 osg::Vec3f(osg::Vec3d(host.depth.rangeStart, host.depth.rangeEnd, host.depth.reversed ? -1.0 : 1.0)));
    uniforms.set(names.depthCurve, osg::Vec3f(osg::Vec3d(curve.scale, std::log2(1.0 + curve.scale * curve.farthest),
                                                         host.depth.zeroToOne ? 0.0 : -1.0)));
    uniforms.set(names.clipPlanes, host.clipPlanes.data(), host.clipPlanes.size());
    uniforms.set(names.fog, host.fog.terms);
    uniforms.set(names.fogColor, host.fog.color);
    setLightUniforms(uniforms, host);
    uniforms.set(names.thermal, host.thermal);
    for (std::size_t index = 0; index < host.shadowMaps.size() && host.shadowMapCount > 0; ++index) {
        // With one map, both samplers have it.
        const host::ShadowMap& map = host.shadowMaps.at(std::min(index, host.shadowMapCount - 1));
        uniforms.set(names.shadowMaps.at(index), map.unit);
        uniforms.set(names.toShadowMaps.at(index), map.fromView);
    }
    if (const host::ShadowLayers& layers = host.shadowLayers; layers.count > 0) {
        uniforms.set(names.shadowLayers, layers.unit);
        uniforms.set(names.toShadowLayers, layers.fromView.data(), layers.count);
        uniforms.set(names.shadowLayerCount, static_cast<GLint>(layers.count));
    }
    if (host.sky) uniforms.set(names.atmosphere, host.sky->texels().data(), 3);
    if (uniforms.reads(names.storedToView)) uniforms.set(names.storedToView, storedToView(window, host));
}

void DrawBindings::setSceneDepth(osg::RenderInfo& renderInfo, const host::Description& host,
                                 const DrawOptions& options) {
    const CommonNames& names = commonNames();
    const bool reads = options.readsDepth && host.depthUnit != host::noDepth;
    osg::Vec4f area;

    // The sampler needs a unit of its own even if nothing is read from it.
    const GLint unit = options.reduced || host.depthUnit < 0 ? units.take(GL_TEXTURE_2D) : host.depthUnit;
    if (const ReducedTarget* const reduced = options.reduced) {
        glBindTexture(GL_TEXTURE_2D, reduced->depth);
        if (reads) area = osg::Vec4d(0.0, 0.0, std::ceil(reduced->window[2]), std::ceil(reduced->window[3]));
    } else if (reads && host.depthUnit == host::copiesDepth) {
        const osg::Vec2i size =
            gl::objectsOf<DepthCopy>(*renderInfo.getState()).bind(renderInfo).value_or(osg::Vec2i());
        area.set(0.0F, 0.0F, static_cast<float>(size.x()), static_cast<float>(size.y()));
    } else if (reads) {
        area = windowOf(*renderInfo.getState());
    }
    uniforms.set(names.sceneDepth, unit);
    uniforms.set(names.sceneDepthArea, area);
    hasSceneDepth = area.z() > 0.0F;
}

} // namespace osgParticleLesson
