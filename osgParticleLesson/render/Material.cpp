#include "render/Material.h"

#include "gl/Gl.h"
#include "model/BlendFactors.h"
#include "model/Text.h"
#include "render/ShaderText.h"
#include "render/Sprites.h"

#include <osg/BlendEquation>
#include <osg/Depth>

#include <algorithm>
#include <set>

namespace osgParticleLesson {
namespace {

constexpr GLenum programPointSize = 0x8642;

osg::StateAttribute::GLModeValue modeOf(bool on) { return on ? osg::StateAttribute::ON : osg::StateAttribute::OFF; }

/// Gives each member its layers.
osg::ref_ptr<osg::Texture> shareSprites(Material& material) {
    std::vector<const SpriteKind*> kinds;
    for (Material::Member& member : material.members) {
        const EmitterConfig& config = *member.emitter->config;
        member.sprite = &spriteKinds()[indexOfName(spriteKinds(), config.get("sprite").text)];
        const auto found = std::find(kinds.begin(), kinds.end(), member.sprite);
        std::for_each(kinds.begin(), found, [&](const SpriteKind* earlier) { member.firstLayer += earlier->cells; });
        if (found == kinds.end()) kinds.push_back(member.sprite);
    }
    material.hasLayers = kinds.size() > 1 || kinds[0]->cells > 1;
    return computedTexture(kinds);
}

void setBlending(osg::StateSet& stateSet, const EmitterConfig& config, bool opaque) {
    const auto factor = [&](const char* field) {
        return blendFactors()[indexOfName(blendFactors(), config.get(field).text)].factor;
    };
    stateSet.setAttribute(config.get("blend").text == "factors"
                              ? new osg::BlendFunc(factor("sourceFactor"), factor("destinationFactor"))
                              : new osg::BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA));
    stateSet.setAttribute(new osg::BlendEquation(osg::BlendEquation::FUNC_ADD));
    stateSet.setMode(GL_BLEND, modeOf(!opaque));
    stateSet.setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0.0, 1.0, opaque || config.get("depthWrite").toFlag()));
    stateSet.setMode(GL_DEPTH_TEST, modeOf(config.get("depthTest").toFlag()));

    // Shadow cameras force front faces away, and a billboard has no other.
    stateSet.setMode(GL_CULL_FACE, osg::StateAttribute::OFF | osg::StateAttribute::PROTECTED);
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    // osgViewer turns an alpha test on by default, and additive light has no alpha.
    stateSet.setMode(GL_ALPHA_TEST, osg::StateAttribute::OFF);
#endif
    stateSet.setRenderingHint(opaque ? osg::StateSet::OPAQUE_BIN : osg::StateSet::TRANSPARENT_BIN);
}

/// The materials of each source that has drawn the effect. For CompiledEffect::derived().
struct MaterialsBySource {
    explicit MaterialsBySource(const CompiledEffect& /*compiled*/) {}

    mutable std::mutex mutex;
    mutable std::map<const ParticleSource*, Materials> made;
};

} // namespace

const Materials& Materials::of(const CompiledEffect& compiled, const ParticleSource& source) {
    const auto& all = compiled.derived<MaterialsBySource>();
    const std::lock_guard lock(all.mutex);
    if (const auto known = all.made.find(&source); known != all.made.end()) return known->second;
    Materials materials;
    for (const Batch& batch : findBatches(compiled, source.canSort()))
        materials.batches.emplace_back(compiled, batch, source, materials.diagnostics);
    return all.made[&source] = std::move(materials);
}

Material::Material(const CompiledEffect& compiled, const Batch& batch, const ParticleSource& particleSource,
                   Diagnostics& diagnostics)
    : source(&particleSource), stateSet(new osg::StateSet) {
    const EmitterConfig& config = *compiled.emitters[batch[0]].config;
    isOpaque = config.get("blend").text == "opaque";
    std::set<int> read;
    for (const std::size_t index : batch) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        const ParticleSource::Storage storage = source->storageOf(compiled, index);
        members.push_back({index, &emitter, storage.columns});
        for (const int input : findReads(emitter.render, Op::Input)) read.insert(input);
        isSorted = isSorted || (source->canSort() && wantsSorting(emitter));
        isSoft = isSoft || (!isOpaque && emitter.config->get("softness").toNumber() > 0.0);
        isLit = isLit || emitter.config->get("lighting").toNumber() > 0.0;
        isBounded = isBounded && !emitter.look.isEverywhere && storage.isBounded;
    }
    isSorted = isSorted || batch.size() > 1;
    inputs.assign(read.begin(), read.end());

    const osg::ref_ptr<osg::Texture> image = loadTexture(config, diagnostics);
    stateSet->setTextureAttribute(spriteUnit, image ? image : shareSprites(*this));
    shader = makeShader(*this);

    // No other program could find the particles, so a host's override must not replace this one.
    stateSet->setAttribute(shader, osg::StateAttribute::PROTECTED);
    stateSet->addUniform(new osg::Uniform("opl_sprite", static_cast<int>(spriteUnit)));
    stateSet->addUniform(new osg::Uniform("opl_particles", static_cast<int>(particleUnit)));
    if (look().primitive == Look::Primitive::Mesh) {
        stateSet->setTextureAttribute(meshUnit, makeMeshTexture(*look().mesh));
        stateSet->addUniform(new osg::Uniform("opl_mesh", static_cast<int>(meshUnit)));
        stateSet->addUniform(new osg::Uniform("opl_shading", static_cast<float>(look().shading)));
    }
    setBlending(*stateSet, config, isOpaque);
    if (look().primitive == Look::Primitive::Point) stateSet->setMode(programPointSize, osg::StateAttribute::ON);

    // The near and far planes are worked out from bounds.
    if (!isBounded) stateSet->setMode(gl::depthClamp, osg::StateAttribute::ON);
    stateSet->setDataVariance(osg::Object::STATIC);
}

} // namespace osgParticleLesson
