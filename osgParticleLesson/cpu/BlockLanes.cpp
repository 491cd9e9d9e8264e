#include "cpu/Lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/BlockLanes.cpp"
#include <hwy/foreach_target.h>

// It must follow foreach_target.h, as highway.h must.
#include "cpu/Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::lanes::HWY_NAMESPACE {

/// Calls `copy(inBlock, inArray)` for each column of each block, with their first lanes in the segment. It copies one
/// lane, or with `std::true_type` as its third argument a whole block's. The blocks of a selection go to `selectedTo`.
template <typename Copy>
HWY_INLINE void copyColumns(Span<const Segment> segments, const std::vector<int>& columns, Packing packing,
                            const Copy& copy, float* selectedTo = nullptr) {
    const int* const first = columns.data();
    const int* const end = first + columns.size();
    for (const Segment& segment : segments) {
        std::size_t lane = segment.lane;
        std::size_t skipped = segment.skipped;
        for (const Block& block : Span(segment.blocks, segment.blockCount)) {
            const std::size_t count = block.count - skipped;
            float* const own = block.columns + skipped;
            if (selectedTo && block.dead != 0)
                copySelected(block, columns, [&](std::size_t index) {
                    return selectedTo + std::size_t{arrayStride} * first[index] + lane;
                });
            else if (packing == Packing::Blocks || count == blockLanes)
                for (const int* column = first; column != end; ++column)
                    copy(own + std::size_t{blockLanes} * *column, std::size_t{arrayStride} * *column + lane,
                         std::true_type());
            else
                for (std::size_t index = 0; index < count; ++index)
                    for (const int* column = first; column != end; ++column)
                        copy(own + std::size_t{blockLanes} * *column + index,
                             std::size_t{arrayStride} * *column + lane + index, std::false_type());
            lane += count;
            skipped = 0;
        }
    }
}

template <bool whole> HWY_INLINE void copyLanes(const float* from, float* to) {
    if constexpr (whole)
        for (std::size_t lane = 0; lane < blockLanes; lane += hn::Lanes(Floats()))
            hn::StoreU(hn::LoadU(Floats(), from + lane), Floats(), to + lane);
    else *to = *from;
}

void gatherColumns(Span<const Segment> segments, const std::vector<int>& columns, Packing packing, float* arrays) {
    copyColumns(
        segments, columns, packing,
        [arrays](const float* inBlock, std::size_t inArrays, auto whole)
            HWY_ATTR { copyLanes<whole>(inBlock, arrays + inArrays); },
        arrays);
}

void scatterColumns(Span<const Segment> segments, const std::vector<int>& columns, Packing packing,
                    const float* arrays) {
    copyColumns(segments, columns, packing, [arrays](float* inBlock, std::size_t inArrays, auto whole) HWY_ATTR {
        copyLanes<whole>(arrays + inArrays, inBlock);
    });
}

void compactBlock(Block& block, int columns) {
    const std::uint32_t living = ((1U << block.count) - 1U) & ~std::uint32_t{block.dead};
    forEachCompression(living, [&](std::size_t lane, std::size_t kept, const auto& order) HWY_ATTR {
        for (float *column = block.columns, *const end = block.column(columns); column != end; column += blockLanes)
            hn::StoreU(hn::TableLookupLanes(hn::Load(Floats(), column + lane), order), Floats(), column + kept);
    });
    block.count = static_cast<std::uint16_t>(hwy::PopCount(living));
    block.dead = 0;
}

std::uint32_t findRanksBelow(const Block& block, std::uint32_t offset, std::uint32_t limit) {
    const Ints ints;
    std::uint32_t found = 0;
    for (std::size_t lane = 0; lane < blockLanes; lane += hn::Lanes(ints)) {
        const auto ids = hn::BitCast(ints, hn::Load(Floats(), block.column(attribute::IdLow) + lane));
        const auto ranks =
            hn::And(hn::Add(hn::Mul(hn::And(ids, hn::Set(ints, rankCount - 1)), hn::Set(ints, rankStride)),
                            hn::Set(ints, static_cast<int>(offset))),
                    hn::Set(ints, rankCount - 1));
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(ints, hn::Lt(ranks, hn::Set(ints, static_cast<int>(limit))), bytes.data());
        found |= (bytes[0] | bytes[1] << 8U) << lane;
    }
    return found & ((1U << block.count) - 1U);
}

/// Gathers the extent of a segment. `visit(axis, lanes, position, velocity)` gives one vector of each, where `lanes`
/// is its place in the first column of its block. `finishBlock(block)` follows each block.
template <bool world, typename Visit, typename Finish>
HWY_INLINE Extent gatherExtent(const Segment& segment, const float* anchor, const Visit& visit,
                               const Finish& finishBlock) {
    const std::size_t width = hn::Lanes(Floats());
    // Vectors cannot be elements of an array on every target.
    V lowX = splat(farthest);
    V lowY = lowX;
    V lowZ = lowX;
    V highX = splat(-farthest);
    V highY = highX;
    V highZ = highX;
    // As integers, the bits of NaN lie above those of every number, which a float maximum would lose.
    U fastest = hn::Zero(Uints());
    U farthestOut = hn::Zero(Uints());
    const auto takeAxis = [&](std::size_t axis, float* lanes, V& low, V& high, const auto& orElse) HWY_ATTR {
        V position = low;
        V velocity = low;
        visit(axis, lanes, position, velocity);
        if constexpr (world)
            position = hn::Add(position, hn::Sub(hn::Load(Floats(), lanes + (attribute::Anchor + axis) * blockLanes),
                                                 splat(anchor[axis])));
        low = hn::Min(low, orElse(position, low));
        high = hn::Max(high, orElse(position, high));
        fastest = hn::Max(fastest, bits(orElse(hn::Abs(velocity), splat(0.0F))));
        farthestOut = hn::Max(farthestOut, bits(orElse(hn::Abs(position), splat(0.0F))));
    };
    const auto take = [&](float* lanes, const auto& orElse) HWY_ATTR {
        takeAxis(0, lanes, lowX, highX, orElse);
        takeAxis(1, lanes, lowY, highY, orElse);
        takeAxis(2, lanes, lowZ, highZ, orElse);
    };
    std::size_t skipped = segment.skipped;
    for (const Block& block : Span(segment.blocks, segment.blockCount)) {
        float* const columns = block.columns;
        const std::size_t count = block.count;
        if (count - skipped == blockLanes) {
            for (std::size_t lane = 0; lane < blockLanes; lane += width)
                take(columns + lane, [](V value, V) HWY_ATTR { return value; });
        } else {
            for (std::size_t lane = skipped / width * width; lane < count; lane += width) {
                const V numbers = hn::Iota(Floats(), static_cast<float>(lane));
                const auto inUse = hn::And(hn::Ge(numbers, splat(static_cast<float>(skipped))),
                                           hn::Lt(numbers, splat(static_cast<float>(count))));
                take(columns + lane, [&](V value, V other) HWY_ATTR { return hn::IfThenElse(inUse, value, other); });
            }
        }
        finishBlock(block);
        skipped = 0;
    }
    const auto least = [](V values) HWY_ATTR { return hn::GetLane(hn::MinOfLanes(Floats(), values)); };
    const auto most = [](V values) HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(Floats(), values)); };
    return {{least(lowX), least(lowY), least(lowZ)},
            {most(highX), most(highY), most(highZ)},
            floatOf(hn::GetLane(hn::MaxOfLanes(Uints(), fastest))),
            hn::AllTrue(Floats(), hn::Lt(asFloats(hn::Max(fastest, farthestOut)), splat(farthest)))};
}

Extent measureSegment(const Segment& segment, const float* anchor) {
    const auto read = [](std::size_t axis, const float* lanes, V& position, V& velocity) HWY_ATTR {
        position = hn::Load(Floats(), lanes + (attribute::Position + axis) * blockLanes);
        velocity = hn::Load(Floats(), lanes + (attribute::Velocity + axis) * blockLanes);
    };
    const auto nothing = [](const Block& /*block*/) {};
    return anchor ? gatherExtent<true>(segment, anchor, read, nothing)
                  : gatherExtent<false>(segment, anchor, read, nothing);
}

/// Adds 1 to the ages of a block, and returns a bit for each particle that has died.
HWY_INLINE std::uint32_t ageBlock(const Block& block, float deathAge, int lifeColumn) {
    float* const ages = block.column(attribute::Age);
    const float* const lives = block.column(std::max(lifeColumn, 0));
    const std::uint32_t count = block.count;
    std::uint32_t dead = 0;
    for (std::size_t lane = 0; lane < blockLanes; lane += hn::Lanes(Floats())) {
        const V age = hn::Add(hn::Load(Floats(), ages + lane), splat(1.0F));
        hn::Store(age, Floats(), ages + lane);
        const V limit = lifeColumn < 0 ? splat(deathAge) : hn::Mul(hn::Load(Floats(), lives + lane), splat(deathAge));
        const auto dies = hn::Le(limit, age);
        if (hn::AllFalse(Floats(), dies)) continue;
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(Floats(), dies, bytes.data());
        dead |= (bytes[0] | bytes[1] << 8U) << lane;
    }
    return dead & ((1U << count) - 1U);
}

Extent moveLinearly(const Segment& segment, const Code::LinearMotion& motion, const Banks& banks, const float* anchor,
                    Upcoming& given, std::uint32_t& deaths) {
    std::array<float, linearMotion::TermCount> terms{};
    for (std::size_t term = 0; term < terms.size(); ++term) {
        const Code::Operand& operand = motion.terms[term];
        terms[term] =
            banks[operand.bank][operand.offset + (operand.bank == Code::Shared ? segment.lane / blockLanes : 0)];
    }
    const auto move = [&](std::size_t axis, float* lanes, V& position, V& velocity) HWY_ATTR {
        const auto term = [&](std::size_t which)
                              HWY_ATTR { return splat(terms[linearMotion::TermsPerAxis * axis + which]); };
        float* const positions = lanes + (attribute::Position + axis) * blockLanes;
        float* const velocities = lanes + (attribute::Velocity + axis) * blockLanes;
        const V before = hn::Load(Floats(), velocities);
        position = hn::Add(hn::Load(Floats(), positions),
                           multiplyAdd(before, term(linearMotion::Span), term(linearMotion::Fall)));
        velocity = multiplyAdd(before, term(linearMotion::Kept), term(linearMotion::Gained));
        hn::Store(position, Floats(), positions);
        hn::Store(velocity, Floats(), velocities);
    };
    Upcoming upcoming = given;
    const auto finish = [&, ages = motion.ages,
                         lifeColumn = motion.lifeColumn.value_or(-1)](const Block& block) HWY_ATTR {
        upcoming.fetchBlock();
        if (const std::uint32_t dead = ages ? ageBlock(block, terms[linearMotion::DeathAge], lifeColumn) : 0;
            dead != 0) {
            const_cast<Block&>(block).dead = static_cast<std::uint16_t>(dead);
            deaths += static_cast<std::uint32_t>(hwy::PopCount(dead));
        }
    };
    const Extent extent =
        anchor ? gatherExtent<true>(segment, anchor, move, finish) : gatherExtent<false>(segment, anchor, move, finish);
    given = upcoming;
    return extent;
}

} // namespace osgParticleLesson::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::lanes {

HWY_EXPORT(gatherColumns);
HWY_EXPORT(scatterColumns);
HWY_EXPORT(compactBlock);
HWY_EXPORT(findRanksBelow);
HWY_EXPORT(measureSegment);
HWY_EXPORT(moveLinearly);

void gather(Span<const Segment> segments, const std::vector<int>& columns, Packing packing, float* arrays) {
    HWY_DYNAMIC_DISPATCH(gatherColumns)(segments, columns, packing, arrays);
}

void scatter(Span<const Segment> segments, const std::vector<int>& columns, Packing packing, const float* arrays) {
    HWY_DYNAMIC_DISPATCH(scatterColumns)(segments, columns, packing, arrays);
}

void compact(Block& block, int columns) { HWY_DYNAMIC_DISPATCH(compactBlock)(block, columns); }

std::uint32_t ranksBelow(const Block& block, std::uint32_t offset, std::uint32_t limit) {
    return HWY_DYNAMIC_DISPATCH(findRanksBelow)(block, offset, limit);
}

Extent measure(const Segment& segment, const float* anchor) {
    return HWY_DYNAMIC_DISPATCH(measureSegment)(segment, anchor);
}

Extent runLinearMotion(const Segment& segment, const Code::LinearMotion& motion, const Banks& banks,
                       const float* anchor, Upcoming& upcoming, std::uint32_t& deaths) {
    return HWY_DYNAMIC_DISPATCH(moveLinearly)(segment, motion, banks, anchor, upcoming, deaths);
}

} // namespace osgParticleLesson::lanes
#endif
