#include "light/Casters.h"

#include "base/Affine.h"
#include "base/GrowTo.h"
#include "light/WorldPlaces.h"

namespace osgParticleLesson {
namespace {

/// No puff's shadow is narrower than this radius.
constexpr float leastPixels = 12.0F;

/// A puff stands for others until it covers this many pixels, by when its shadow is still faint.
constexpr float pixelsOfAPuff = 40.0F;

/// About the most puffs that a whole world has for one eye, in all directions. Those that cover least are thinned
/// first.
constexpr double mostPuffs = 12000.0;

/// A far cloud keeps this many, and so its mean darkness.
constexpr float fewestOfACloud = 2.0F;

constexpr std::size_t castersPerTask = 128;

/// The code that reads puffs, with their ids. Get it from CompiledEffect::derived().
struct PuffCode : ShownCode<drawn::Color + 3, drawn::Size, drawn::Aspect, drawn::Glow, drawn::Velocity,
                            drawn::Velocity + 1, drawn::Velocity + 2> {
    explicit PuffCode(const CompiledEffect& compiled) : ShownCode(compiled) {
        for (Code& code : emitters) code.alsoRead(attribute::IdLow);
    }
};

template <typename Work> void forEach(std::vector<Casters::Caster>& casters, const Work& work) {
    parallel::forRanges(casters.size(), castersPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) work(casters[index]);
    });
}

Claim claimOf(const Casters::Caster& caster) {
    const auto count = static_cast<float>(caster.frame->particlesOf(caster.silhouette->index).count);
    return {count, std::min(caster.importance / osg::square(caster.distance), 1e18F),
            std::min(fewestOfACloud / count, 1.0F)};
}

} // namespace

void Casters::add(const Frame& frame, const std::vector<Silhouette>& silhouettes) {
    for (const Silhouette& silhouette : silhouettes)
        if (silhouette.emitter->isVolume && !silhouette.emitter->look.isEverywhere &&
            !silhouette.emitter->look.isTube() && frame.particlesOf(silhouette.index).count > 0)
            all.push_back({&frame, &silhouette});
}

void Casters::measure(const Viewpoint& viewpoint) {
    forEach(all, [&](Caster& caster) {
        const Frame& frame = *caster.frame;
        const Frame::Extent& extent = frame.extents[caster.silhouette->index];
        const osg::Matrixd nodeToView = frame.localToWorld * viewpoint.worldToView;
        const Vantage vantage(nodeToView, viewpoint.frustum, viewpoint.isPerspective, viewpoint.pixelsPerUnit);
        const Vantage::Seen seen = vantage.see(extent.sphere);
        caster.importance = std::min(
            extent.coverage * frame.sampleWeight * osg::square(vantage.scale * viewpoint.pixelsPerUnit), 1e30F);
        caster.distance = std::max(vantage.typicalOf(seen), 1e-3F);
        caster.isOutside = extent.sphere.valid() && seen.isOutside();
    });
}

Casters::Thinning Casters::findThinning() {
    _claims.clear();
    for (const Caster& caster : all) _claims.push_back(claimOf(caster));
    Thinning thinning{findLevel(_claims, mostPuffs, 1.0F / pixelsOfAPuff), 0.0};
    for (const Claim& claim : _claims) thinning.puffs += claim.amount * claim.shareAt(thinning.level);
    return thinning;
}

/// Reads the selected particles of some casters of one emitter.
void Casters::read(Span<Caster> casters, const Viewpoint& viewpoint, const ShadowMap::Axes& axes) {
    const Silhouette& silhouette = *casters[0].silhouette;
    const std::array<osg::Vec3f, 3> across{axes[0], axes[1], axes[2]};
    const osg::Vec3f eye = viewpoint.eye - viewpoint.anchor;
    const osg::Matrixd& toView = viewpoint.worldToView;
    const auto unitsPerMetre = static_cast<float>(xScaleOf(toView));
    const float leastRadius = leastPixels / (viewpoint.pixelsPerUnit * unitsPerMetre);
    auto launcher = launchShown(
        casters[0].frame->compiled->derived<PuffCode>().emitters[silhouette.index], [&](const ShownSegment& shown) {
            Caster& caster = casters[shown.owner];
            const WorldPlaces places(*caster.frame, viewpoint.anchor);
            const float* const ids = shown.interpreter.column(attribute::IdLow) + shown.lane;
            const float weight = silhouette.meanAlpha * caster.frame->sampleWeight;
            for (std::uint32_t index = 0; index < shown.count; ++index) {
                const osg::Vec3f place = places.placeAt(silhouette.emitter->look, shown, index);
                const float distance = viewpoint.isPerspective ? (place - eye).length() * unitsPerMetre : 1.0F;
                const float share = caster.detail.shareAt(distance * distance);

                // Optical depth rises faster than alpha does.
                const float alpha =
                    std::min(shown.at(drawn::Color + 3, index), 2.0F) * (1.0F - shown.at(drawn::Glow, index));
                const Puff& puff = _puffs[caster.firstPuff + shown.first + index] = {
                    {place * across[0], place * across[1], place * across[2]},
                    std::max(places.radiusAt(shown, index), leastRadius * distance),
                    places.areaAt(shown, index) * alpha * (1.0F + 0.45F * alpha) * weight *
                        (share < 1.0F ? caster.detail.weightOf(bitsOf(ids[index]), share) : 1.0F)};
                const bool isQuick = shown.vectorAt(drawn::Velocity, index).length2() *
                                         osg::square(quickSeconds * (silhouette.emitter->world ? 1.0F : places.scale)) >
                                     osg::square(puff.radius);
                caster.covered += osg::Vec2f(1.0F, isQuick ? 1.0F : 0.0F) *
                                  (puff.crossSection / std::max(distance * distance, 1e-6F));
            }
        });
    for (std::size_t index = 0; index < casters.size(); ++index)
        launcher.add(casters[index].selected.blocks, casters[index].frame->inputs, index);
    launcher.finish();
}

Span<Puff> Casters::findPuffs(const Viewpoint& viewpoint, const ShadowMap::Axes& axes, float level) {
    all.erase(std::remove_if(all.begin(), all.end(), std::mem_fn(&Caster::isOutside)), all.end());
    std::size_t blocks = 0;
    for (Caster& caster : all) {
        const Frame& frame = *caster.frame;
        const Claim claim = claimOf(caster);

        // A small cloud is thinned evenly, so that no particle is read in vain.
        constexpr std::uint32_t mostInSmallCloud = 512;
        const bool isSpread = frame.compiled->variant.spawns || caster.silhouette->emitter->capacity > mostInSmallCloud;
        caster.covered = {};
        caster.detail = {isSpread ? level * caster.importance : 0.0F, isSpread ? claim.least : claim.shareAt(level),
                         1.0F, frame.rankSeed % lanes::rankCount};
        caster.firstBlock = std::exchange(blocks, blocks + frame.particlesOf(caster.silhouette->index).blocks.size());
    }
    growTo(_blocks, blocks);
    std::sort(all.begin(), all.end(), [](const Caster& one, const Caster& other) {
        return std::pair(one.silhouette, one.firstBlock) < std::pair(other.silhouette, other.firstBlock);
    });
    forEach(all, [&](Caster& caster) {
        const osg::Matrixd nodeToView = caster.frame->localToWorld * viewpoint.worldToView;
        caster.selected =
            selectParticles(*caster.frame, caster.silhouette->index,
                            {nodeToView, viewpoint.frustum, viewpoint.isPerspective, viewpoint.pixelsPerUnit},
                            caster.detail, &_blocks[caster.firstBlock]);
    });

    constexpr std::size_t puffsPerTask = 2048;
    std::size_t puffs = 0;
    std::size_t taskStart = 0;
    _taskEnds.clear();
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (index == 0 || all[index].silhouette != all[index - 1].silhouette || puffs - taskStart >= puffsPerTask) {
            _taskEnds.emplace_back();
            taskStart = puffs;
        }
        _taskEnds.back() = index + 1;
        all[index].firstPuff = std::exchange(puffs, puffs + all[index].selected.count);
    }
    growTo(_puffs, puffs);
    parallel::forRanges(
        _taskEnds.size(), puffs < 2 * puffsPerTask ? _taskEnds.size() + 1 : 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t task = begin; task < end; ++task)
                read(Span<Caster>(all).slice(task == 0 ? 0 : _taskEnds[task - 1], _taskEnds[task]), viewpoint, axes);
        });
    return {_puffs.data(), puffs};
}

} // namespace osgParticleLesson
