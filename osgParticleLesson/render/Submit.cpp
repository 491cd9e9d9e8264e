#include "render/Submit.h"

#include "base/AlignedFloats.h"
#include "render/DrawBindings.h"
#include "render/DrawVariants.h"
#include "render/InstanceTable.h"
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
    UniformName details{"opl_details"};
    UniformName mesh{"opl_mesh"};
    UniformName shading{"opl_shading"};
};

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

void setShadows(DrawBindings& bindings, osg::State& state, ViewShadows::Map* shadows) {
    static const UniformName data("opl_shadowData");
    static const UniformName first("opl_firstShadow");
    if (!bindings.uniforms.reads(data)) return;

    // Nothing reads it then, but it must not share a unit with a sampler of another type.
    if (!shadows) return bindings.uniforms.set(data, bindings.unitOfParticles);
    const StreamBuffer::Shared map = shadows->upload(state);
    bindings.uniforms.set(data, bindings.units.take(gl::textureBuffer));
    glBindTexture(gl::textureBuffer, map.texture);
    bindings.uniforms.set(first, map.first);
}

void setLightOfLoneArray(DrawBindings& bindings, osg::State& state, const ViewItem& item, const View& view,
                         const host::Lights& lights) {
    static const UniformName data("opl_lightData");
    static const UniformName first("opl_firstLight");
    ViewShadows::Map& shadows = item.shadows->mapFor(item, view, lights, screenOf(state));
    thread_local AlignedFloats words;
    const std::size_t texels = LightBlock::texelsFor(item);
    if (words.size() < 4 * texels) words = AlignedFloats(8 * texels);
    LightBlock::write(item, view, lights, shadows, words.data());
    const StreamBuffer::Shared block = StreamBuffer::of(state).share(0, words.data(), texels);
    bindings.uniforms.set(data, bindings.units.take(gl::textureBuffer));
    glBindTexture(gl::textureBuffer, block.texture);
    bindings.uniforms.set(first, block.first);
    setShadows(bindings, state, &shadows);
}

const ArrayNames& arrayNames() {
    static const ArrayNames names;
    return names;
}

/// Sets what a pass has in its InstanceRows.
void setInstanceUniforms(DrawBindings& bindings, osg::State& state, const ViewItem& item, const View& view,
                         const std::optional<host::Lights>& lights) {
    const ArrayNames& names = arrayNames();
    const Material& material = *item.material;
    const Uniforms& uniforms = bindings.uniforms;
    const Look& look = material.look();
    uniforms.set(names.eyeAnchor, osg::Vec3f(view.eyeAnchor));
    uniforms.set(names.worldToView, view.worldToView);
    uniforms.set(names.nodeToView, view.nodeToView);
    std::array<osg::Vec4f, largestBatch> details;
    for (std::size_t member = 0; member < material.members.size(); ++member)
        details.at(member) = item.shown()[member].detail.texel();
    uniforms.set(names.details, details.data(), material.members.size());
    uniforms.set(names.up, osg::Vec3f(view.up));
    uniforms.set(names.nodeVelocity, nodeVelocityIn(view));
    if (uniforms.reads(names.uprightToView)) uniforms.set(names.uprightToView, uprightToView(view, look));
    if (uniforms.reads(names.daylight))
        uniforms.set(names.daylight, view.findDaylight(look, lights ? lights->sunInView : std::nullopt));

    thread_local std::vector<GLuint> words;
    words.assign(4 * material.inputTexels(), 0);
    for (std::size_t index = 0; index < material.inputs.size(); ++index)
        words[index] = view.inputs.words()[material.inputs[index]];
    uniforms.set(names.inputs, words);
    if (lights && material.has(SpriteStyle::Volume)) setLightOfLoneArray(bindings, state, item, view, *lights);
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

std::optional<Diagnostic> submitArray(osg::RenderInfo& renderInfo, const ViewItem& item, const View& view,
                                      const Run& run, const DrawOptions& options) {
    osg::State& state = *renderInfo.getState();
    const Material& material = *item.material;
    const bool meetsScenery = view.scenery && material.look().isEverywhere;
    const host::Description host = describeDraw(renderInfo, material.style, options, meetsScenery);
    if (auto fault =
            useProgram(state, (options.isInPass ? material.tableShaders : material.shaders)->program(host.variant),
                       host.variant.hasHook()))
        return fault;
    DrawBindings bindings(renderInfo, host, material.style, run, options);
    if (meetsScenery) bindings.setScenery(state, view, material.look());
    if (options.isInPass) setShadows(bindings, state, options.shadows);
    else setInstanceUniforms(bindings, state, item, view, host.lights);
    bindings.uniforms.set(arrayNames().slice, osg::Vec2f(options.depths.nearest, options.depths.farthest));
    if (const osg::Texture* const image = material.image.get()) bindings.setImages({&image, 1}, 1);
    setMaps(bindings, material);
    if (material.mesh) bindings.uniforms.set(arrayNames().mesh, bindings.units.bind(*material.mesh));
    bindings.uniforms.set(arrayNames().shading, static_cast<float>(material.look().shading));
    if (material.isHaze && !bindings.setSceneColor(renderInfo, material.distortion)) return host.fault;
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
    const host::Description host = describeDraw(renderInfo, applied.style, options, meetsScenery);
    if (auto fault = useProgram(*renderInfo.getState(), applied.shaders->program(host.variant), host.variant.hasHook()))
        return fault;
    DrawBindings bindings(renderInfo, host, applied.style, run, options);
    if (meetsScenery) bindings.setScenery(*renderInfo.getState(), *weather, look);
    setMaps(bindings, *batch.first);
    setShadows(bindings, *renderInfo.getState(), options.shadows);
    bindings.setImages({batch.images.data(), batch.style.images}, applied.style.images);
    bindings.binding.drawQuads(run.count);
    return host.fault;
}

} // namespace osgParticleLesson
