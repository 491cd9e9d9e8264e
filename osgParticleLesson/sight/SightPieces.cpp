#include "sight/SightPieces.h"

#include "base/Affine.h"

namespace osgParticleLesson {
namespace {

/// For CompiledEffect::derived().
struct HidingEmitters {
    explicit HidingEmitters(const CompiledEffect& compiled) {
        for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
            if (canHide(compiled.emitters[index])) all.push_back(index);
    }

    std::vector<std::size_t> all;
};

} // namespace

bool canHide(const CompiledEmitter& emitter) {
    const std::string& blend = emitter.config->get("blend").text;
    const bool covers = blend != "factors" || emitter.config->get("destinationFactor").text == "oneMinusSourceAlpha";
    return covers && blend != "additive" && blend != "haze" && emitter.isVisible && !emitter.look.isEverywhere &&
           emitter.look.primitive != Look::Primitive::Trail;
}

void findSightPieces(const Frame& frame, std::vector<osg::BoundingSphered>& pieces) {
    constexpr std::size_t mostPieces = 32;
    constexpr std::size_t fewestBlocks = 8;
    for (const std::size_t index : frame.compiled->derived<HidingEmitters>().all) {
        const CompiledEmitter& emitter = frame.compiled->emitters[index];
        const Frame::Extent& extent = frame.extents[index];
        const Span<const Block> blocks = frame.particlesOf(index).blocks;
        if (blocks.empty() || !extent.sphere.valid()) continue;
        const osg::BoundingSphered whole(extent.sphere.center(), extent.sphere.radius());
        const std::size_t count = emitter.hasPieces ? std::min(blocks.size() / fewestBlocks, mostPieces) : 0;
        const double scale = emitter.world && count > 1 ? largestScaleOf(frame.worldToLocal) : 1.0;
        const std::size_t first = pieces.size();
        double squaredRadii = 0.0;
        for (std::size_t piece = 0; count > 1 && piece < count; ++piece) {
            // A ribbon's last link reaches into the next block.
            const std::size_t overlap = emitter.look.primitive == Look::Primitive::Ribbon && piece + 1 < count ? 1 : 0;
            osg::BoundingSphered sphere;
            const osg::BoundingSpheref* last = nullptr;
            for (const Block& block :
                 blocks.slice(blocks.size() * piece / count, blocks.size() * (piece + 1) / count + overlap))
                if (!last || *last != block.sphere) {
                    last = &block.sphere;
                    sphere.expandBy(osg::BoundingSphered(last->center(), last->radius()));
                }
            pieces.emplace_back(emitter.world ? sphere.center() * frame.worldToLocal : sphere.center(),
                                sphere.radius() * scale + extent.margin);
            squaredRadii += pieces.back().radius2();
        }

        // Pieces that overlap much would be crossed more often than the whole.
        if (count > 1 && squaredRadii < whole.radius2()) continue;
        pieces.resize(first);
        pieces.push_back(whole);
    }
}

} // namespace osgParticleLesson
