#include "render/Material.h"

#include "base/Text.h"
#include "model/BlendFactors.h"
#include "render/ParticleState.h"
#include "render/marks/MarkMaterial.h"
#include "render/shaders/ShaderText.h"
#include "textures/BillowNoise.h"
#include "textures/ImageTexture.h"
#include "textures/MeshTexture.h"
#include "textures/Sprites.h"

namespace osgParticleLesson {
namespace {

constexpr GLenum programPointSize = 0x8642;

unsigned int featuresOf(const Material::Member& member, bool isOpaque) {
    const Look& look = member.emitter->look;
    const bool isSoft =
        !isOpaque && (member.emitter->config->get("softness").toNumber() > 0.0 ||
                      member.emitter->config->get("blend").text == "haze" || look.isTube() || look.isGlare());
    const auto when = [](bool holds, SpriteStyle::Feature feature) { return holds ? feature : 0U; };
    return when(member.sprite != nullptr, SpriteStyle::BuiltInSprites) |
           when(look.blendsCells, SpriteStyle::BlendedCells) |
           when(member.sprite && member.sprite->hasRelief, SpriteStyle::Relief) | when(isSoft, SpriteStyle::Softness) |
           when(member.emitter->isVolume, SpriteStyle::Volume) |
           when(member.emitter->config->get("lighting").toNumber() > 0.0 || look.isGlare(), SpriteStyle::Lighting) |
           when(look.isTube(), SpriteStyle::Tubes) | when(look.isGlare(), SpriteStyle::Glare) |
           when(member.emitter->config->get("erosion").toNumber() > 0.0 && !look.isTube(), SpriteStyle::Erosion) |
           when(look.isSwitched || look.facing > Look::Facing::Screen, SpriteStyle::Alignment) |
           when(!member.sprite && (look.isSwitched || look.columns * look.rows > 1), SpriteStyle::ImageCells);
}

/// The last mipmap is the mean of all.
float meanAlphaOf(const osg::Image& image) {
    const unsigned char* const texel = image.getMipmapData(image.getNumMipmapLevels() - 1);
    return image.getDataType() == GL_FLOAT ? reinterpret_cast<const float*>(texel)[3]
                                           : static_cast<float>(texel[3]) / 255.0F;
}

/// Loads the material's maps, and returns the SpriteStyle features that they turn on.
unsigned int loadMaps(Material& material, const CompiledEmitter& emitter, Diagnostics& diagnostics) {
    const std::array fields{"normalMap", "sixWayPositive", "sixWayNegative", "motionMap"};
    for (std::size_t index = 0; index < fields.size() && material.image; ++index)
        material.maps.at(index) = loadTexture(*emitter.config, fields.at(index), diagnostics);
    material.motionStrength = static_cast<float>(emitter.config->get("motionStrength").toNumber());
    const auto& [normals, positive, negative, motion] = material.maps;
    const unsigned int light = positive && negative ? SpriteStyle::SixWayMaps : normals ? SpriteStyle::NormalMap : 0U;
    return (emitter.isVolume ? light : 0U) | (motion && emitter.look.blendsCells ? SpriteStyle::MotionMap : 0U);
}

osg::ref_ptr<osg::StateSet> makeMaterialState(const Material& material, const EmitterConfig& config) {
    osg::ref_ptr<osg::StateSet> stateSet = makeParticleState(material.style.depth);
    const Look& look = material.look();

    if (look.primitive == Look::Primitive::Point) stateSet->setMode(programPointSize, osg::StateAttribute::ON);
    const auto factor = [&](const char* field) {
        return blendFactors()[indexOfName(blendFactors(), config.get(field).text)].factor;
    };
    if (config.get("blend").text == "factors")
        stateSet->setAttribute(new osg::BlendFunc(factor("sourceFactor"), factor("destinationFactor")));
    // Haze distorts the opaque scene, and must be drawn before everything transparent.
    if (material.isHaze) {
        stateSet->setRenderBinDetails(stateSet->getBinNumber() - 1, "RenderBin");
        stateSet->setAttribute(new osg::BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE));
    }
    if (material.isOpaque) {
        stateSet->setMode(GL_BLEND, osg::StateAttribute::OFF);
        stateSet->setRenderingHint(osg::StateSet::OPAQUE_BIN);
    }
    return stateSet;
}

Silhouette silhouetteOf(const Material& material, const Material::Member& member) {
    Silhouette silhouette{member.index, member.emitter, member.meanAlpha, material.isOpaque, {}, material.image};
    for (int cell = 0; member.sprite && cell < member.sprite->cells; ++cell)
        silhouette.cells.push_back(&cellOf(*member.sprite, cell));
    return silhouette;
}

/// The materials of each source that has drawn the effect. Get it from CompiledEffect::derived().
struct MaterialsBySource {
    explicit MaterialsBySource(const CompiledEffect& /*compiled*/) {}

    mutable std::mutex mutex;
    mutable std::map<const ParticleSource*, Materials> made;
};

} // namespace

const Materials& Materials::of(const CompiledEffect& compiled, const ParticleSource& source) {
    const auto& all = compiled.derived<MaterialsBySource>();
    const StandardFloatMode mode;
    const std::lock_guard lock(all.mutex);
    if (const auto known = all.made.find(&source); known != all.made.end()) return known->second;
    std::vector<const SpriteKind*> sprites;
    for (const CompiledEmitter& emitter : compiled.emitters)
        if (emitter.config->get("texture").text.empty()) sprites.push_back(&spriteKindOf(*emitter.config));
    loadSprites(sprites);
    Materials materials;
    if (compiled.hasMarks) materials.diagnostics = compiled.derived<MarkMaterials>().diagnostics;
    for (const Batch& batch : findBatches(compiled))
        materials.batches.emplace_back(compiled, batch, source, materials.diagnostics);
    for (const Material& material : materials.batches) {
        materials.areBounded = materials.areBounded && !material.style.depth.clamps;
        materials.keepsPixels = materials.keepsPixels || material.keepsPixels;
        materials.hasGlare = materials.hasGlare || material.has(SpriteStyle::Glare);
        for (const Material::Member& member : material.members)
            materials.silhouettes.push_back(silhouetteOf(material, member));
    }
    return all.made[&source] = std::move(materials);
}

std::vector<std::size_t> Material::emitters() const {
    std::vector<std::size_t> indices(members.size());
    std::transform(members.begin(), members.end(), indices.begin(), std::mem_fn(&Member::index));
    return indices;
}

Material::Material(const CompiledEffect& compiled, const Batch& batch, const ParticleSource& particleSource,
                   Diagnostics& diagnostics)
    : source(&particleSource) {
    const CompiledEmitter& first = compiled.emitters[batch[0]];
    const EmitterConfig& config = *first.config;
    isOpaque = config.get("blend").text == "opaque";
    isHaze = config.get("blend").text == "haze";
    isPremultiplied = !isOpaque && !isHaze && config.get("blend").text != "factors";
    isAdditive = batch.size() == 1 && config.get("blend").text == "additive";
    distortion = isHaze ? static_cast<float>(config.get("distortion").toNumber()) : 0.0F;
    image = loadTexture(config, "texture", diagnostics);
    style.features = loadMaps(*this, first, diagnostics);
    style.images = image ? 1 : 0;
    style.depth = {config.get("depthTest").toFlag(), isOpaque || config.get("depthWrite").toFlag(),
                   first.look.isEverywhere};
    for (const std::size_t index : batch) {
        style.depth.clamps = style.depth.clamps || !source->storageOf(compiled, index).isBounded;
        const CompiledEmitter& emitter = compiled.emitters[index];
        const SpriteKind* const sprite = image ? nullptr : &loadSprite(*emitter.config);
        const bool hasRecords = source->isOnCpu() && (isPlainBillboard(emitter) || isPlainRibbon(emitter));
        if (hasRecords && isPlainRibbon(emitter)) style.features |= SpriteStyle::Ribbons;
        members.push_back(
            {index, &emitter, sprite, emitter.config->get("sorted").toFlag(),
             hasRecords ? std::make_shared<const SpriteRecords>(compiled, index, sprite, false) : nullptr});
        if (const osg::Image* const picture = sprite ? &cellOf(*sprite, 0) : image->getImage(0))
            members.back().meanAlpha = meanAlphaOf(*picture);
        for (int cell = 0; sprite && cell < sprite->cells; ++cell)
            members.back().cellAlphas.push_back(meanAlphaOf(cellOf(*sprite, cell)));
        keepsPixels = keepsPixels || emitter.look.keepsPixels;
        _wantsSorting = _wantsSorting || wantsSorting(emitter);
        style.features |= featuresOf(members.back(), isOpaque);
    }
    if ((style.superset().features & SpriteStyle::Erosion) != 0) billowNoise();
    needsSort = source->isOnCpu() && (_wantsSorting || batch.size() > 1);

    stateSet = makeMaterialState(*this, config);
    if (isAlwaysRecords()) return;
    for (const Member& member : members) {
        if (std::vector<int> own = source->storageOf(compiled, member.index).columns; own.size() > columns.size())
            columns = own;
        texelsOfMembers.push_back((source->storageOf(compiled, member.index).columns.size() + 3) / 4);
        for (const int input : findReads(member.emitter->render, Op::Input))
            if (std::find(inputs.begin(), inputs.end(), input) == inputs.end()) inputs.push_back(input);
    }
    if (look().primitive == Look::Primitive::Mesh) mesh = makeMeshTexture(*look().mesh);
    if (canBeInPass()) tableShaders = makeArrayShaders(*this, true);
    if (!isAlwaysInPass()) shaders = makeArrayShaders(*this, false);
}

} // namespace osgParticleLesson
