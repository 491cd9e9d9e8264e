#include "cpu/TexelLanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/TexelLanes.cpp"
#include <hwy/foreach_target.h>

// It must follow foreach_target.h, as highway.h must.
#include "cpu/Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::lanes::HWY_NAMESPACE {

HWY_INLINE void interleavePlane(const float* a, const float* b, const float* c, const float* d, std::size_t count,
                                float* target) {
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t index = 0; index < count; ++index) {
        const std::array<float, 4> texel{a[index], b[index], c[index], d[index]};
        std::copy(texel.begin(), texel.end(), target + 4 * index);
    }
#else
    const hn::FixedTag<float, 4> four;
    const auto store = [&](auto texel, float* to) HWY_ATTR { hn::Stream(texel, four, to); };
    const auto transpose = [&](std::size_t index, std::size_t texels) HWY_ATTR {
        const auto lowAb = hn::InterleaveLower(four, hn::LoadU(four, a + index), hn::LoadU(four, b + index));
        const auto highAb = hn::InterleaveUpper(four, hn::LoadU(four, a + index), hn::LoadU(four, b + index));
        const auto lowCd = hn::InterleaveLower(four, hn::LoadU(four, c + index), hn::LoadU(four, d + index));
        const auto highCd = hn::InterleaveUpper(four, hn::LoadU(four, c + index), hn::LoadU(four, d + index));
        float* const to = target + 4 * index;
        store(hn::ConcatLowerLower(four, lowCd, lowAb), to);
        if (texels > 1) store(hn::ConcatUpperUpper(four, lowCd, lowAb), to + 4);
        if (texels > 2) store(hn::ConcatLowerLower(four, highCd, highAb), to + 8);
        if (texels > 3) store(hn::ConcatUpperUpper(four, highCd, highAb), to + 12);
    };
    std::size_t index = 0;
    for (; index + 4 <= count; index += 4) transpose(index, 4);
    if (index < count) transpose(index, count - index);
#endif
}

void interleavePlanes(const float* const* columns, std::size_t planes, std::size_t count, float* target,
                      std::size_t planeStride) {
    for (std::size_t plane = 0; plane < planes; ++plane, columns += 4)
        interleavePlane(columns[0], columns[1], columns[2], columns[3], count, target + 4 * plane * planeStride);
}

void interleaveAllBlocks(Span<const Block> blocks, const std::vector<int>& columns, const Tag& tag, float* target,
                         std::size_t planeStride) {
    // Each plane gets a long run of texels at a time, so that its cache lines are written whole.
    constexpr std::size_t blocksAtOnce = 16;
    constexpr std::size_t stagedLanes = 2 * std::size_t{blockLanes};
    std::array<float, 4 * stagedLanes> staged{};
    for (std::size_t first = 0; first < blocks.size(); first += blocksAtOnce) {
        const std::size_t end = std::min(first + blocksAtOnce, blocks.size());
        std::size_t written = 0;
        for (std::size_t word = 0; word < columns.size(); word += 4) {
            std::array<int, 4> own{};
            for (std::size_t part = 0; part < own.size(); ++part)
                own[part] = columns[std::min(word + part, columns.size() - 1)];
            if (word == 0) own[0] = tag.hasSerial ? attribute::IdLow : own[1];
            written = 0;
            for (std::size_t index = first; index < end; ++index) {
                const Block& block = blocks[index];
                if (index + blocksAtOnce < blocks.size())
                    for (const int column : own) hwy::Prefetch(blocks[index + blocksAtOnce].column(column));
                std::array<const float*, 4> from{};
                for (std::size_t part = 0; part < from.size(); ++part)
                    from[part] = block.dead != 0 ? &staged[part * stagedLanes] : block.column(own[part]);
                if (block.dead != 0)
                    copySelected(block, {own.data(), own.size()},
                                 [&](std::size_t part) { return &staged[part * stagedLanes]; });
                for (std::size_t lane = 0; word == 0 && lane < blockLanes; lane += hn::Lanes(Floats()))
                    hn::StoreU(asFloats(hn::Or(
                                   hn::And(bits(hn::LoadU(Floats(), from[0] + lane)), hn::Set(Uints(), rankCount - 1)),
                                   hn::Set(Uints(), tag.instance * rankCount))),
                               Floats(), &staged[lane]);
                interleavePlane(word == 0 ? staged.data() : from[0], from[1], from[2], from[3], block.count,
                                target + word * planeStride + 4 * written);
                written += block.count;
            }
        }
        target += 4 * written;
    }
}

void streamTexels(const float* source, std::size_t count, float* target) {
    const hn::CappedTag<float, 4> four;
    for (std::size_t index = 0; index < 4 * count; index += hn::Lanes(four))
        hn::Stream(hn::LoadU(four, source + index), four, target + index);
}

} // namespace osgParticleLesson::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::lanes {

HWY_EXPORT(interleavePlanes);
HWY_EXPORT(interleaveAllBlocks);
HWY_EXPORT(streamTexels);

void interleave(const float* const* columns, std::size_t planes, std::size_t count, float* target,
                std::size_t planeStride) {
    HWY_DYNAMIC_DISPATCH(interleavePlanes)(columns, planes, count, target, planeStride);
}

void interleaveBlocks(Span<const Block> blocks, const std::vector<int>& columns, const Tag& tag, float* target,
                      std::size_t planeStride) {
    HWY_DYNAMIC_DISPATCH(interleaveAllBlocks)(blocks, columns, tag, target, planeStride);
}

void copyTexels(const float* source, std::size_t count, float* target) {
    HWY_DYNAMIC_DISPATCH(streamTexels)(source, count, target);
}

void finishInterleaving() { hwy::FlushStream(); }

} // namespace osgParticleLesson::lanes
#endif
