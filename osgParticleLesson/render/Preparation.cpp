#include "render/Preparation.h"

#include "gpu/GpuContext.h"
#include "host/BufferCopy.h"
#include "render/DrawBindings.h"
#include "render/DrawVariants.h"
#include "render/ParticlePass.h"
#include "render/Reduction.h"
#include "render/marks/MarkMaterial.h"
#include "textures/BillowNoise.h"
#include "textures/Sprites.h"

namespace osgParticleLesson {

void Preparation::addRecords(const SpriteStyle& style, bool isWeather) {
    const SpriteState& state = SpriteState::of(style);
    const auto isSame = [&](const Draw& each) {
        return each.stateSet == state.stateSet && each.isWeather == isWeather;
    };
    if (std::any_of(_draws.begin(), _draws.end(), isSame)) return;
    _draws.push_back({state.shaders.get(), state.stateSet.get(), state.style, isWeather});
    if ((state.style.features & (SpriteStyle::Veil | SpriteStyle::maps)) == 0) _recordStyles.push_back(state.style);
}

void Preparation::addMaterial(const Material& material, bool takesSpawns) {
    const bool isWeather = material.look().isEverywhere;
    std::size_t capacity = 0;
    for (const Material::Member& member : material.members) capacity += member.emitter->capacity;
    if (material.canBeRecords()) addRecords(material.style, isWeather);

    // As ParticlePass chooses. A spawn may raise any capacity.
    const bool isEverAlone = !material.canBeInPass() || capacity > ParticlePass::mostUnsortedRecords || takesSpawns ||
                             material.isOpaque || material.isHaze;
    const bool isEverInTable = !material.canBeRecords() || material.isAdditive;
    for (const ShaderFamily* const shaders :
         {isEverAlone ? material.shaders.get() : nullptr, isEverInTable ? material.tableShaders.get() : nullptr})
        if (shaders) _draws.push_back({shaders, material.stateSet.get(), material.style, isWeather, material.isHaze});
    _textures.insert({material.image.get(), material.mesh.get()});
    for (const osg::ref_ptr<osg::Texture>& map : material.maps) _textures.insert(map.get());
}

void Preparation::add(const CompiledEffect& compiled, const ParticleSource& source) {
    for (const Material& material : Materials::of(compiled, source).batches)
        addMaterial(material, compiled.variant.spawns);
    if (compiled.precipitation) addRecords(SpriteStyle::ofVeil(), false);
    if (!source.isOnCpu()) _onGpu.push_back(&compiled);
    if (!compiled.hasMarks) return;
    const std::size_t earlier = _recordStyles.size();
    SpriteStyle ofAll = SpriteStyle::ofMarks();
    for (const auto& [emitter, material] : compiled.derived<MarkMaterials>().byEmitter) {
        const SpriteStyle own{{}, material.features, material.image ? 1U : 0U};
        addRecords(SpriteStyle::ofMarks().unitedWith(own), false);
        ofAll = ofAll.unitedWith(own);
        _textures.insert(material.image.get());
    }
    if (_recordStyles.size() > earlier) addRecords(ofAll, false);
}

void Preparation::addSharedDraws() {
    const bool hasWeather = std::any_of(_draws.begin(), _draws.end(), std::mem_fn(&Draw::isWeather));
    for (std::size_t later = 0; later < _recordStyles.size(); ++later)
        for (std::size_t earlier = 0; earlier <= later; ++earlier) {
            const SpriteStyle one = _recordStyles[earlier];
            const SpriteStyle other = _recordStyles[later];
            if (one.depth.bits() != other.depth.bits() || ((one.features ^ other.features) & SpriteStyle::Marks) != 0)
                continue;
            addRecords(one.unitedWith(other),
                       hasWeather && one.depth.clamps && (one.features & SpriteStyle::Marks) == 0);
        }
}

void Preparation::compile(osg::State& state, const ShaderVariant& host, bool reduces) const {
    gl::objectsOf<PreparedObjects>(state);
    unsigned int features = 0;
    for (const Draw& draw : _draws) {
        features |= draw.style.features;
        const ShaderVariant usual = fitVariant(host, draw.style);
        std::set<unsigned int> variants{usual.features};
        if (reduces && (draw.style.features & (SpriteStyle::Marks | SpriteStyle::Veil)) == 0) {
            const unsigned int reduced = usual.features & ~ShaderVariant::Multisampled;
            variants.insert({reduced, reduced | ShaderVariant::Ranged, usual.features | ShaderVariant::Ranged});
        }
        for (const unsigned int each : variants) {
            draw.shaders->program({each, usual.hooks}).compileGLObjects(state);
            if (draw.isWeather)
                draw.shaders->program({each | ShaderVariant::Scenery, usual.hooks}).compileGLObjects(state);
        }
    }
    if (reduces) Reduction::prepare(state, host);
    for (const osg::Texture* const texture : _textures)
        if (texture) BorrowedUnits(state).bind(*texture);
    if ((features & SpriteStyle::BuiltInSprites) != 0) BorrowedUnits(state).bind(builtInSprites());
    if ((features & (SpriteStyle::Tubes | SpriteStyle::Erosion)) != 0) BorrowedUnits(state).bind(billowNoise());
}

void Preparation::compileSteps(osg::State& state, WindKind wind) const {
    for (const CompiledEffect* const compiled : _onGpu) {
        std::vector<std::vector<std::size_t>> sorted;
        for (const Material& material : Materials::of(*compiled, ParticleSource::gpu()).batches)
            if (material.isSortedOnGpu()) sorted.push_back(material.emitters());
        gl::objectsOf<GpuContext>(state).prepare(state, *compiled, wind, sorted);
    }
}

void Preparation::warmUp(osg::RenderInfo& renderInfo) const {
    osg::State& state = *renderInfo.getState();
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();

    // Shaders read these as particles of no size.
    const std::array<osg::Vec4f, 256> zeros{};
    gl::Texels nothing;
    {
        BorrowedUnits units(state);
        units.take(gl::textureBuffer);
        nothing.create(api, zeros.size(), zeros.data());
        api.glBindBuffer(gl::textureBuffer, 0);
    }
    for (const Draw& draw : _draws)
        for (int meetsScenery = 0; meetsScenery <= (draw.isWeather ? 1 : 0); ++meetsScenery) {
            state.apply(draw.stateSet);
            const host::Description host = describeDraw(renderInfo, draw.style, {}, meetsScenery != 0);
            if (useProgram(state, draw.shaders->program(host.variant), host.variant.hasHook())) continue;
            DrawBindings bindings(renderInfo, host, draw.style, {nothing.texture, 0, 1}, {});
            if (draw.isHaze && host::allowsHaze(renderInfo)) bindings.setSceneColor(renderInfo, 0.0F);
            bindings.drawNothing();
        }
    nothing.destroy(api);
    gl::objectsOf<DepthCopy>(state).expire();
    gl::objectsOf<ColorCopy>(state).expire();
}

} // namespace osgParticleLesson
