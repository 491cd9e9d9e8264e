#include "render/Submit.h"

#include "host/HostSignature.h"
#include "render/DrawBindings.h"
#include "render/LightBlock.h"
#include "render/Reduction.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

struct ArrayNames {
    UniformName eyeAnchor{"opl_eyeAnchor"};
    UniformName worldToView{"opl_worldToView"};
    UniformName nodeToView{"opl_nodeToView"};
    UniformName uprightToView{"opl_uprightToView"};
    UniformName slice{"opl_slice"};
    UniformName up{"opl_upInView"};
    UniformName nodeVelocity{"opl_nodeVelocity"};
    UniformName daylight{"opl_daylight"};
    UniformName inputs{"opl_inputs"};
    UniformName mesh{"opl_mesh"};
    UniformName shading{"opl_shading"};
};

const UniformName& imageName(std::size_t sampler) {
    static const std::vector<UniformName> names = [] {
        std::vector<UniformName> all;
        while (all.size() < mostImagesPerDraw) all.emplace_back("opl_image" + std::to_string(all.size()));
        return all;
    }();
    return names[sampler];
}

void setMaps(DrawBindings& bindings, const Material& material) {
    static const std::array names{UniformName("opl_normalMap"), UniformName("opl_sixWayPositive"),
                                  UniformName("opl_sixWayNegative"), UniformName("opl_motionMap")};
    static const UniformName strength("opl_motionStrength");
    if (!material.has(SpriteStyle::maps)) return;
    for (std::size_t index = 0; index < names.size(); ++index)
        if (bindings.uniforms.reads(names.at(index)))
            bindings.uniforms.set(names.at(index), bindings.units.bind(*material.maps.at(index)));
    bindings.uniforms.set(strength, material.motionStrength);
}

void setLightBlock(DrawBindings& bindings, osg::State& state, const View& view) {
    static const UniformName data("opl_lightData");
    static const UniformName first("opl_firstLight");
    const host::Lights lights(state, DrawNeeds::of(state).sun);
    const SceneLight::Shadows* const shadows = LightBlock::shadowsOf(view, lights, screenOf(state));
    thread_local std::vector<float> words;
    words.resize(4 * LightBlock::texelsFor(view.frame, shadows));
    LightBlock(view, lights, shadows).write(words.data());
    const StreamBuffer::Shared block = StreamBuffer::of(state).share(0, words.data(), words.size() / 4);
    bindings.uniforms.set(data, bindings.units.take(gl::textureBuffer));
    glBindTexture(gl::textureBuffer, block.texture);
    bindings.uniforms.set(first, block.first);
}

host::Description describe(osg::RenderInfo& renderInfo, const SpriteStyle& style, const DrawOptions& options,
                           bool meetsScenery) {
    host::Description host(renderInfo);
    if ((style.features & SpriteStyle::Volume) != 0) host.describeSun(renderInfo);
    if (meetsScenery) host.variant.features |= ShaderVariant::Scenery;
    if (options.distances) host.variant.features |= ShaderVariant::Ranged;
    return host;
}

void setArrayUniforms(DrawBindings& bindings, osg::State& state, const Material& material, const View& view,
                      const Slice& slice) {
    static const ArrayNames names;
    const Uniforms& uniforms = bindings.uniforms;
    const Look& look = material.look();
    uniforms.set(names.eyeAnchor, osg::Vec3f(view.eyeAnchor));
    uniforms.set(names.worldToView, view.worldToView);
    uniforms.set(names.nodeToView, view.nodeToView);
    uniforms.set(names.slice, osg::Vec2f(slice.nearest, slice.farthest));
    uniforms.set(names.up, osg::Vec3f(view.up));
    if (uniforms.reads(names.nodeVelocity))
        uniforms.set(names.nodeVelocity,
                     osg::Vec3f(osg::Matrixd::transform3x3(view.inputs.vector(input::Velocity), view.worldToView)));
    if (uniforms.reads(names.uprightToView))
        uniforms.set(names.uprightToView, uprightAt(view.frame.globe.get(), view.placeOf(look)) * view.worldToView);
    if (uniforms.reads(names.daylight))
        uniforms.set(names.daylight, view.findDaylight(look, view.frame.globe ? host::findSun(state) : std::nullopt));

    thread_local std::vector<GLuint> words;
    words.assign((material.inputs.size() + 3) / 4 * 4, 0);
    for (std::size_t index = 0; index < material.inputs.size(); ++index)
        words[index] = view.inputs.words()[material.inputs[index]];
    uniforms.set(names.inputs, words);

    if (material.image) uniforms.set(imageName(0), bindings.units.bind(*material.image));
    setMaps(bindings, material);
    if (material.has(SpriteStyle::Volume)) setLightBlock(bindings, state, view);
    if (material.mesh) uniforms.set(names.mesh, bindings.units.bind(*material.mesh));
    uniforms.set(names.shading, static_cast<float>(look.shading));
}

} // namespace

bool SpriteBatch::admit(const Material& material, unsigned int& sampler) {
    if (material.style.depth.bits() != style.depth.bits()) return false;
    if (first && (first->has(SpriteStyle::maps) || material.has(SpriteStyle::maps)) && first != &material) return false;
    if (!first) first = &material;
    if (material.image) {
        sampler = static_cast<unsigned int>(
            std::find(images.begin(), images.begin() + style.images, material.image.get()) - images.begin());
        if (sampler == images.size()) return false;
        images[sampler] = material.image.get();
        style.images = std::max(style.images, sampler + 1);
    }
    style.features |= material.style.features;
    return true;
}

std::optional<Diagnostic> submitArray(osg::RenderInfo& renderInfo, const Material& material, const View& view,
                                      const Run& run, const DrawOptions& options) {
    osg::State& state = *renderInfo.getState();
    const bool meetsScenery = view.scenery && material.look().isEverywhere;
    const host::Description host = describe(renderInfo, material.style, options, meetsScenery);
    if (auto fault = useProgram(state, material.shaders->program(host.variant), host.variant.hasHook())) return fault;
    DrawBindings bindings(renderInfo, host, material.style, run, options);
    if (meetsScenery) bindings.setScenery(state, view, material.look());
    setArrayUniforms(bindings, state, material, view, options.depths);
    if (material.isHaze) bindings.setSceneColor(renderInfo, material.distortion);
    const Look& look = material.look();
    const auto count = static_cast<GLsizei>(run.count);
    static const UniformName slots("opl_slots");
    if (bindings.uniforms.reads(slots)) bindings.uniforms.set(slots, run.slots);
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    const bool isIndirect = run.commands.buffer != 0;
    if (isIndirect) api.glBindBuffer(gl::drawCommandBuffer, run.commands.buffer);
    if (isIndirect && (look.primitive == Look::Primitive::Point || look.primitive == Look::Primitive::Mesh))
        gl::ComputeApi::get().drawArraysIndirect(look.primitive == Look::Primitive::Point ? GL_POINTS : GL_TRIANGLES,
                                                 run.commands.offset);
    else if (look.primitive == Look::Primitive::Point) glDrawArrays(GL_POINTS, 0, count);
    else if (look.primitive == Look::Primitive::Mesh)
        state.glDrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(3 * look.mesh->triangles.size()), count);
    else
        bindings.binding.drawQuads(run.count * (look.primitive == Look::Primitive::Trail ? look.trailPoints : 1),
                                   run.commands);
    if (isIndirect) api.glBindBuffer(gl::drawCommandBuffer, 0);
    return host.fault;
}

std::optional<Diagnostic> submitSprites(osg::RenderInfo& renderInfo, const SpriteBatch& batch,
                                        const SpriteState& applied, const Run& run, const DrawOptions& options,
                                        const View* weather, const Look& look) {
    const bool meetsScenery = weather && weather->scenery;
    const host::Description host = describe(renderInfo, batch.style, options, meetsScenery);
    if (auto fault = useProgram(*renderInfo.getState(), applied.shaders->program(host.variant), host.variant.hasHook()))
        return fault;
    DrawBindings bindings(renderInfo, host, batch.style, run, options);
    if (meetsScenery) bindings.setScenery(*renderInfo.getState(), *weather, look);
    setMaps(bindings, *batch.first);
    GLint unit = 0;
    for (std::size_t sampler = 0; sampler < applied.samplers; ++sampler) {
        // Samplers that are left over share the last image.
        if (sampler < batch.style.images) unit = bindings.units.bind(*batch.images[sampler]);
        bindings.uniforms.set(imageName(sampler), unit);
    }
    bindings.binding.drawQuads(run.count);
    return host.fault;
}

} // namespace osgParticleLesson
