#include "cpu/Selection.h"

#include "base/Affine.h"

#include <hwy/base.h>

#include <numeric>

namespace osgParticleLesson {
namespace {

std::uint32_t allLanesOf(const Block& block) { return (1U << block.count) - 1U; }

std::uint32_t lanesDrawnAt(const Block& block, const Detail& detail, float drawnShare) {
    if (drawnShare >= 1.0F) return allLanesOf(block);
    return lanes::ranksBelow(block, detail.rankOffset,
                             static_cast<std::uint32_t>(std::lrint(drawnShare * lanes::rankCount)));
}

/// Appends blocks to a selection.
class Selector {
public:
    explicit Selector(Block* storage) : _first(storage), _next(storage) {}

    void take(const Block& block, std::uint32_t chosen) {
        if (chosen == 0) return;
        Block& taken = *_next++ = block;
        if (chosen != allLanesOf(block)) {
            taken.count = static_cast<std::uint16_t>(hwy::PopCount(chosen));
            taken.dead = static_cast<std::uint16_t>(~chosen);
        }
        _count += taken.count;
    }

    Particles particles() const { return {{_first, static_cast<std::size_t>(_next - _first)}, _count}; }

private:
    Block* _first;
    Block* _next;
    std::size_t _count = 0;
};

/// Sees the pieces of an emitter. A piece is a run of blocks that have the same sphere.
class Pieces {
public:
    Pieces(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Vantage::Seen& whole)
        : _vantage(vantage), _margin(frame.extents[emitter].margin * vantage.scale), _whole(whole), _seen(whole),
          _hasPieces(frame.compiled->emitters[emitter].hasPieces),
          toView(frame.compiled->emitters[emitter].world ? frame.worldToLocal * vantage.nodeToView
                                                         : vantage.nodeToView),
          scale(static_cast<float>(largestScaleOf(toView))) {}

    /// Goes to the block's piece, and returns whether that is another one.
    bool enter(const Block& block) {
        if (!_hasPieces || std::exchange(_sphere, block.sphere) == block.sphere) return false;

        // Births that a frame shows ahead of their step have none.
        _seen = _sphere.valid()
                    ? _vantage.see(osg::Vec3d(_sphere.center()) * toView, _sphere.radius() * scale + _margin)
                    : _whole;
        return true;
    }

    const Vantage::Seen& seen() const { return _seen; }

private:
    const Vantage& _vantage;
    float _margin;
    osg::BoundingSpheref _sphere;
    Vantage::Seen _whole;
    Vantage::Seen _seen;
    bool _hasPieces;

public:
    const osg::Matrixd toView; ///< From the emitter's space.
    const float scale;
};

/// The part of a ribbon that is in one block, in the emitter's space.
struct Stretch {
    Stretch(const Block& block, bool isInWorld) {
        std::array<float, blockLanes - 1> squares{};
        for (int axis = 0; axis < 3; ++axis) {
            const float* const places = block.column(attribute::Position + axis);
            static constexpr std::array<float, blockLanes> zeros{};
            const float* const anchors = isInWorld ? block.column(attribute::Anchor + axis) : zeros.data();
            first[axis] = static_cast<double>(anchors[0]) + places[0];
            last[axis] = static_cast<double>(anchors[block.count - 1]) + places[block.count - 1];
            for (std::size_t link = 0; link < squares.size(); ++link)
                squares[link] += osg::square((anchors[link + 1] - anchors[link]) + (places[link + 1] - places[link]));
        }
        squaredLinks = std::accumulate(squares.begin(), squares.begin() + (block.count - 1), 0.0F);
    }

    osg::Vec3d first;
    osg::Vec3d last;
    float squaredLinks; ///< The sum of its links' squared lengths.
};

constexpr std::ptrdiff_t blocksAhead = 6;

void prefetchStretch(const Block& block, bool isInWorld) {
    prefetchLines(block.column(attribute::IdLow));
    for (int axis = 0; axis < 3; ++axis) {
        prefetchLines(block.column(attribute::Position + axis));
        if (isInWorld) prefetchLines(block.column(attribute::Anchor + axis));
    }
}

/// What a link's length along the line of sight counts for, against its length across. spriteVertex.glsl agrees.
constexpr double linkDepthWeight = 0.125;

} // namespace

Particles selectParticles(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Detail& detail,
                          Block* storage) {
    const Particles all = frame.particlesOf(emitter);
    const osg::BoundingSphere& sphere = frame.extents[emitter].sphere;
    const Vantage::Seen whole = sphere.valid() ? vantage.see(sphere) : Vantage::Seen{0.0F, 0.0F, 1.0F};
    if (all.count == 0 || whole.isOutside()) return {};
    const auto drawnShareAt = [&](float distance) { return Detail::drawnShare(detail.shareAt(distance * distance)); };
    const bool hasPieces = frame.compiled->emitters[emitter].hasPieces;
    if ((whole.isInside() || !hasPieces) &&
        drawnShareAt(hasPieces ? vantage.farthestOf(whole) : vantage.nearestOf(whole)) >= 1.0F)
        return all;

    Pieces pieces(frame, emitter, vantage, whole);
    Selector selector(storage);
    float share = drawnShareAt(vantage.nearestOf(whole));
    for (const Block& block : all.blocks) {
        if (pieces.enter(block))
            share = pieces.seen().isOutside() ? 0.0F : drawnShareAt(vantage.nearestOf(pieces.seen()));
        if (share * lanes::rankCount < 0.5F) continue;
        if (share < 1.0F && all.blocks.end() - &block > blocksAhead)
            prefetchLines((&block)[blocksAhead].column(attribute::IdLow));
        selector.take(block, lanesDrawnAt(block, detail, share));
    }
    return selector.particles();
}

Particles selectRibbon(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Detail& detail,
                       float linkPixels, Block* storage) {
    const Particles all = frame.particlesOf(emitter);
    const osg::BoundingSphere& sphere = frame.extents[emitter].sphere;
    if (!sphere.valid() || all.count < 2 * blockLanes) return all;
    const Vantage::Seen whole = vantage.see(sphere);
    if (whole.isOutside()) return {};

    const bool isInWorld = frame.compiled->emitters[emitter].world;

    // A tube's light depends on its curves of width and density, which a few points would not follow. A local one is a
    // shape.
    constexpr float fewestOfATube = 20.0F;
    const float leastShare = !frame.compiled->emitters[emitter].look.isTube() ? 0.0F
                             : isInWorld ? fewestOfATube / static_cast<float>(all.count)
                                         : 1.0F;
    for (const Block& block : all.blocks.slice(0, std::min<std::size_t>(blocksAhead, all.blocks.size())))
        prefetchStretch(block, isInWorld);
    Pieces pieces(frame, emitter, vantage, whole);
    Selector selector(storage);
    std::uint32_t waiting = 0; // The lanes of the block before, whose last depends on this one.
    osg::Vec3d lastPlace;
    bool wasInView = false;
    for (const Block& block : all.blocks) {
        const bool startsPiece = pieces.enter(block);
        const bool isFirst = &block == all.blocks.begin();
        std::uint32_t chosen = 0;
        bool isApart = isFirst;
        if (pieces.seen().isOutside()) {
            isApart = isApart || startsPiece;
        } else {
            if (all.blocks.end() - &block > blocksAhead) prefetchStretch((&block)[blocksAhead], isInWorld);
            const auto [first, last, squaredLinks] = Stretch(block, isInWorld);
            const double length = std::sqrt((block.count - 1.0) * squaredLinks);
            const osg::Vec3d inView = first * pieces.toView;
            const double distance =
                vantage.isPerspective ? std::max(inView.length() - length * pieces.scale, 1e-9) : 1.0;
            const osg::Vec3d sight =
                vantage.isPerspective ? inView / std::max(inView.length(), 1e-9) : osg::Vec3d(osg::Z_AXIS);
            const double linksPerUnit = detail.scale * vantage.pixelsPerUnit / (distance * linkPixels);
            const auto linksFor = [&](const osg::Vec3d& way, double swerve) {
                const osg::Vec3d seen = osg::Matrixd::transform3x3(way, pieces.toView);
                return std::sqrt(seen.length2() - (1.0 - osg::square(linkDepthWeight)) * osg::square(seen * sight) +
                                 swerve * osg::square(pieces.scale)) *
                       linksPerUnit;
            };

            // A ribbon that folds back on itself shows all its layers, however short its links are.
            constexpr double mostSlack = 1.3;
            const double chord = (last - first).length();
            const bool isStraight = block.count > 1 && length <= mostSlack * chord;
            const double share =
                isStraight ? linksFor(last - first, std::max(length * length - chord * chord, 0.0)) / (block.count - 1)
                           : 1.0;
            chosen = lanesDrawnAt(
                block, detail,
                std::clamp(static_cast<float>(std::min(share, 1.0)), leastShare * detail.scale, detail.scale));

            // A ribbon often fades in over its newest points, which one long link would draw out.
            constexpr std::uint32_t everyFourth = 0x1111;
            if (all.blocks.end() - &block <= 2 && detail.scale >= 1.0F && share * block.count > 1.0)
                chosen |= everyFourth & ((1U << block.count) - 1U);
            isApart = !wasInView || linksFor(first - lastPlace, 0.0) > std::max(2.0 * share, 1.0);
            lastPlace = last;
        }
        wasInView = !pieces.seen().isOutside();
        if (!isFirst) selector.take((&block)[-1], waiting | (isApart ? 1U << ((&block)[-1].count - 1U) : 0U));
        waiting = chosen | (isApart ? 1U : 0U);
    }
    const Block& last = all.blocks.end()[-1];
    selector.take(last, waiting | 1U << (last.count - 1U));
    return selector.particles();
}

} // namespace osgParticleLesson
