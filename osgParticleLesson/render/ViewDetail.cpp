#include "render/ViewDetail.h"

#include "base/Affine.h"
#include "base/GrowTo.h"
#include "base/Parallel.h"
#include "settings/StateKeys.h"

namespace osgParticleLesson {
namespace {

/// Particles are thinned until each, with those that it stands for, would cover this many pixels if it were opaque.
constexpr float thinnedCoverage = 1.5F;

/// The instances of an emitter keep this many between them, so that their light is that of all within a few per cent.
constexpr float fewestOfAll = 512.0F;
constexpr float fewestOfEach = 16.0F;

/// An emitter whose bounding sphere is narrower than this is one point.
constexpr float summedPixels = 1.0F;

/// The resolution for which a Thin module gives its distance: 1,080 pixels to 30 degrees.
constexpr float pixelsOfThin = 2015.0F;

/// Whether fewer particles, drawn denser or larger, give the same picture. An opaque sprite is never less than a pixel.
bool canBeThinned(const Material& material, const Look& look) {
    const bool isPremultiplied = material.isPremultiplied || look.primitive == Look::Primitive::Mesh;
    return isPremultiplied && !look.keepsPixels && !look.isGlare() && !look.isEverywhere;
}

Detail detailOf(const ViewDetail::Request& request, const Material::Member& member, const Vantage& vantage) {
    const Frame& frame = *request.frame;
    const Material& material = *request.material;
    constexpr float farthest = 1e30F;
    const Frame::Extent& extent = frame.extents[member.index];
    const float pixels = vantage.scale * vantage.pixelsPerUnit;
    const float fewestKept = std::max(fewestOfAll / static_cast<float>(request.crowd), fewestOfEach);
    Detail detail;
    detail.rankOffset = hashMix(frame.rankSeed + static_cast<std::uint32_t>(member.index)) % lanes::rankCount;
    if (material.isRibbon()) return detail;
    detail.meanAlpha = member.meanAlpha;
    if (const std::optional<Thinning>& hint = member.emitter->thinning) {
        detail.squaredFullDistance =
            std::min(osg::square(static_cast<float>(hint->distance) * pixels / pixelsOfThin), farthest);
        detail.least = static_cast<float>(hint->least);
        detail.keepsOpacity = hint->keepsOpacity;
    } else if (static_cast<float>(extent.count) > fewestKept && canBeThinned(material, member.emitter->look)) {
        detail.squaredFullDistance = std::min(extent.coverage * pixels * pixels / thinnedCoverage, farthest);
        detail.least = fewestKept / static_cast<float>(extent.count);
    }
    return detail;
}

} // namespace

void ViewDetail::clear() {
    _entries.clear();
    _reserved.clear();
    _frustums.assign(1, {});
    _lastProjection = nullptr;
    _shownCount = 0;
    _isChosen = false;
}

std::uint32_t ViewDetail::add(const Request& request) {
    if (request.cullsPieces && std::exchange(_lastProjection, request.projection) != request.projection)
        _frustums.emplace_back(*request.projection);
    _entries.push_back(
        {request, _shownCount, 0, request.cullsPieces ? static_cast<std::uint32_t>(_frustums.size() - 1) : 0});
    _shownCount += static_cast<std::uint32_t>(request.material->members.size());
    _isChosen = false;
    return static_cast<std::uint32_t>(_entries.size() - 1);
}

Vantage ViewDetail::vantageOf(const Entry& entry) const {
    const double pixels = 0.5 * entry.screenSize.y() * std::abs((*entry.projection)(1, 1));
    return {*entry.modelView, _frustums[entry.frustum], isPerspectiveProjection(*entry.projection),
            static_cast<float>(pixels * entry.detail)};
}

void ViewDetail::select(const Entry& entry, std::size_t member, const Vantage& vantage, Block* storage) {
    const Material& material = *entry.material;
    const std::size_t emitter = material.members[member].index;
    Shown& shown = _shown[entry.firstShown + member];
    const bool isWholeGlare = material.members[member].emitter->look.isGlare() && !shown.detail.mayThin();
    if (!material.source->isOnCpu()) shown.particles = {};
    else if (!isWholeGlare && !material.isRibbon())
        shown.particles = selectParticles(*entry.frame, emitter, vantage, shown.detail, storage);
    else if (!isWholeGlare && material.canBeRecords() && (entry.detail < host::allDetail || shown.detail.scale < 1.0F))
        shown.particles =
            selectRibbon(*entry.frame, emitter, vantage, shown.detail, linkPixelsOf(material.look()), storage);
    else shown.particles = entry.frame->particlesOf(emitter);
}

void ViewDetail::chooseFor(const Entry& entry) {
    const Material& material = *entry.material;
    const Vantage vantage = vantageOf(entry);
    Block* storage = _blocks.data() + entry.firstBlock;
    for (std::size_t index = 0; index < material.members.size(); ++index) {
        const Material::Member& member = material.members[index];
        Shown& shown = _shown[entry.firstShown + index];
        shown.detail = detailOf(entry, member, vantage);
        if (entry.detail >= host::allDetail) shown.detail.least = 1.0F;
        select(entry, index, vantage, storage);
        storage += entry.frame->particlesOf(member.index).blocks.size();

        const osg::BoundingSphere& sphere = entry.frame->extents[member.index].sphere;
        shown.isSummed = shown.particles.count > 1 && sphere.valid() && member.records && !material.isRibbon() &&
                         !member.emitter->look.keepsPixels && !member.emitter->look.isGlare() &&
                         2.0F * sphere.radius() * vantage.scale * vantage.pixelsPerUnit <
                             summedPixels * vantage.nearestOf(vantage.see(sphere));
    }
}

double ViewDetail::drawnCountOf(const Demand& demand) const {
    const Entry& entry = _entries[demand.entry];
    const Shown& shown = _shown[entry.firstShown + demand.member];
    if (entry.material->source->isOnCpu()) return shown.isSummed ? 1.0 : static_cast<double>(shown.particles.count);
    const Frame::Extent& extent = entry.frame->extents[entry.material->members[demand.member].index];
    const Vantage vantage = vantageOf(entry);
    const float nearest = extent.sphere.valid() ? vantage.nearestOf(vantage.see(extent.sphere)) : 0.0F;
    return static_cast<double>(extent.count) * Detail::drawnShare(shown.detail.shareAt(nearest * nearest));
}

/// A particle is the more important the more pixels it covers. A pixel is the more important the larger its cloud is.
void ViewDetail::listClaims(Span<const Demand> demands, bool ofPixels) {
    _particleClaims.resize(demands.size());
    _pixelClaims.assign(demands.size(), {});
    constexpr std::size_t demandsPerTask = 64;
    parallel::forRanges(demands.size(), demandsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const Entry& entry = _entries[demands[index].entry];
            const Material& material = *entry.material;
            const Material::Member& member = material.members[demands[index].member];
            const Frame::Extent& extent = entry.frame->extents[member.index];
            const Vantage vantage = vantageOf(entry);
            const auto wrapSize = static_cast<float>(member.emitter->look.wrapSize);
            const Vantage::Seen seen = extent.sphere.valid() ? vantage.see(extent.sphere)
                                                             : Vantage::Seen{wrapSize / 3.0F, wrapSize / 2.0F, 0.0F};
            const float pixels = entry.frame->budget.priority * vantage.pixelsPerUnit /
                                 (entry.detail * std::max(vantage.typicalOf(seen), 1e-3F));
            const bool isFixed = member.emitter->isEssential ||
                                 _shown[entry.firstShown + demands[index].member].isSummed ||
                                 (material.isRibbon() && !material.canBeRecords());
            const auto claimOf = [&](double amount, float importance) {
                return Claim{static_cast<float>(amount), std::clamp(importance, 1e-12F, 1e15F), isFixed ? 1.0F : 0.0F};
            };
            _particleClaims[index] =
                claimOf(drawnCountOf(demands[index]), extent.coverage * osg::square(vantage.scale * pixels));
            if (!ofPixels) continue;
            if (entry.frame->onGpu) entry.reports->wantSample(entry.frame->instance);
            const Footprint footprint = measureFootprint({&member, 1}, View(*entry.modelView, *entry.frame),
                                                         {*entry.projection, entry.screenSize});
            _pixelClaims[index] = claimOf(footprint.pixels, osg::square(seen.radius * pixels));

            // A ribbon with fewer points covers as much.
            if (material.isRibbon()) _pixelClaims[index].least = 1.0F;
        }
    });
}

void ViewDetail::applyBudget(Span<const Demand> demands) {
    const Frame::Budget& budget = _entries[demands[0].entry].frame->budget;
    osg::Vec2f limits = budget.limits;
    for (const auto& [owner, particles] : _reserved)
        if (owner == budget.owner && limits.x() > 0.0F)
            limits.x() = std::max(limits.x() - static_cast<float>(particles), 1.0F);
    listClaims(demands, limits.y() > 0.0F);

    // A thinned cloud's particles vary in size, and its count is rounded.
    constexpr double margin = 0.95;
    const float pixelLevel = limits.y() > 0.0F ? findLevel(_pixelClaims, margin * limits.y()) : 1e18F;
    double allowed = limits.x() > 0.0F ? limits.x() : std::numeric_limits<double>::infinity();
    constexpr int mostTries = 5;
    for (int tries = 0; tries < mostTries; ++tries) {
        const float level = findLevel(
            _particleClaims, tries == 0 && findLevel(_particleClaims, allowed) == 1e18F ? allowed : margin * allowed);
        double drawn = 0.0;
        for (std::size_t index = 0; index < demands.size(); ++index) {
            const Entry& entry = _entries[demands[index].entry];
            const auto scaleOf = [](const Claim& claim, float at) {
                return claim.least == 1.0F || claim.amount == 0.0F
                           ? 1.0F
                           : std::min(at * claim.importance / (1.0F + Detail::fadeBand), 1.0F);
            };
            const float scale =
                std::min(scaleOf(_particleClaims[index], level), scaleOf(_pixelClaims[index], pixelLevel));
            if (std::exchange(_shown[entry.firstShown + demands[index].member].detail.scale, scale) != scale) {
                Block* storage = _blocks.data() + entry.firstBlock;
                for (std::size_t earlier = 0; earlier < demands[index].member; ++earlier)
                    storage += entry.frame->particlesOf(entry.material->members[earlier].index).blocks.size();
                select(entry, demands[index].member, vantageOf(entry), storage);
            }
            drawn += drawnCountOf(demands[index]);
        }
        if (limits.x() == 0.0F || drawn <= limits.x()) return;
        allowed *= limits.x() / drawn;
    }
}

void ViewDetail::choose() {
    _demands.clear();
    std::uint32_t blocks = 0;
    for (std::uint32_t index = 0; index < _entries.size(); ++index) {
        Entry& entry = _entries[index];
        entry.firstBlock = blocks;
        for (std::uint32_t member = 0; member < entry.material->members.size(); ++member) {
            blocks += static_cast<std::uint32_t>(
                entry.frame->particlesOf(entry.material->members[member].index).blocks.size());
            if (entry.frame->budget.owner && entry.frame->budget.limits != osg::Vec2f())
                _demands.push_back({index, member});
        }
    }
    growTo(_shown, _shownCount);
    growTo(_blocks, blocks);
    constexpr std::size_t blocksWorthSpreading = 4096;
    constexpr std::size_t entriesPerTask = 8;
    parallel::forRanges(_entries.size(),
                        blocks < blocksWorthSpreading || _entries.size() < 2 * entriesPerTask ? _entries.size() + 1
                                                                                              : entriesPerTask,
                        [&](std::size_t begin, std::size_t end) {
                            for (std::size_t index = begin; index < end; ++index) chooseFor(_entries[index]);
                        });

    const auto ownerOf = [&](const Demand& demand) { return _entries[demand.entry].frame->budget.owner; };
    for (auto first = _demands.begin(); first != _demands.end();) {
        const auto end = std::partition(
            first, _demands.end(), [&, owner = ownerOf(*first)](const Demand& each) { return ownerOf(each) == owner; });
        applyBudget({&*first, static_cast<std::size_t>(end - first)});
        first = end;
    }
    _isChosen = true;
}

} // namespace osgParticleLesson
