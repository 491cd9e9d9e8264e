#include "cpu/Lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/Lanes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, blockLanes>;
using Uints = hn::RebindToUnsigned<Floats>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using U = hn::Vec<Uints>;

// Every operation here rounds as IEEE 754 says, with no fused or approximate step, so all targets agree to the bit.

HWY_INLINE V splat(float number) { return hn::Set(Floats(), number); }
HWY_INLINE U bits(V value) { return hn::BitCast(Uints(), value); }
template <class Vector> HWY_INLINE V asFloats(Vector value) { return hn::BitCast(Floats(), value); }
HWY_INLINE V multiplyAdd(V a, V b, V c) { return hn::Add(hn::Mul(a, b), c); }
HWY_INLINE V toFloats(U value) { return hn::ConvertTo(Floats(), hn::BitCast(Ints(), value)); }
HWY_INLINE V unitOf(U value) { return hn::Mul(toFloats(hn::ShiftRight<8>(value)), splat(1.0F / 16777216.0F)); }

/// Targets differ on the sign of a zero result, and adding zero removes it.
HWY_INLINE V floorOf(V value) { return hn::Add(hn::Floor(value), splat(0.0F)); }

HWY_INLINE U hashOf(V a, V b) {
    U mixed = hn::Add(bits(a), bits(b));
    mixed = hn::Mul(hn::Xor(mixed, hn::ShiftRight<16>(mixed)), hn::Set(Uints(), firstHashMultiplier));
    mixed = hn::Mul(hn::Xor(mixed, hn::ShiftRight<13>(mixed)), hn::Set(Uints(), secondHashMultiplier));
    return hn::Xor(mixed, hn::ShiftRight<16>(mixed));
}

/// Folds the angle into a quarter turn either way, and sums the Taylor series there.
HWY_INLINE V sineOf(V turns) {
    const V wrapped = hn::Sub(turns, floorOf(hn::Add(turns, splat(0.5F))));
    const V folded = hn::Max(hn::Min(wrapped, hn::Sub(splat(0.5F), wrapped)), hn::Sub(splat(-0.5F), wrapped));
    const V angle = hn::Mul(folded, splat(6.28318530718F));
    const V square = hn::Mul(angle, angle);
    V sum = splat(-1.0F / 39916800.0F);
    for (const float factorial : {362880.0F, -5040.0F, 120.0F, -6.0F, 1.0F})
        sum = multiplyAdd(sum, square, splat(1.0F / factorial));
    return hn::Mul(sum, angle);
}

/// Splits off a power of two, and sums the Taylor series of the rest. The power is held within 87 either way.
HWY_INLINE V expOf(V power) {
    const V held = hn::Min(hn::Max(power, splat(-87.0F)), splat(87.0F));
    const V twos = floorOf(multiplyAdd(held, splat(1.44269504F), splat(0.5F)));
    // The logarithm of 2 is taken in two parts, the first short enough for an exact product.
    const V rest = multiplyAdd(twos, splat(2.12194440e-4F), multiplyAdd(twos, splat(-0.693359375F), held));
    V sum = splat(1.0F / 5040.0F);
    for (const float factorial : {720.0F, 120.0F, 24.0F, 6.0F, 2.0F, 1.0F, 1.0F})
        sum = multiplyAdd(sum, rest, splat(1.0F / factorial));
    return hn::Mul(sum, asFloats(hn::ShiftLeft<23>(hn::ConvertTo(Ints(), hn::Add(twos, splat(127.0F))))));
}

/// Splits off the power of two that leaves a number near 1, and sums the series of the inverse hyperbolic tangent.
HWY_INLINE V logOf(V number) {
    const auto bitsOfRootOfHalf = hn::Set(Ints(), 0x3F3504F3);
    const auto twos = hn::ShiftRight<23>(hn::Sub(hn::BitCast(Ints(), number), bitsOfRootOfHalf));
    const V rest = asFloats(hn::Sub(hn::BitCast(Ints(), number), hn::ShiftLeft<23>(twos)));
    const V ratio = hn::Div(hn::Sub(rest, splat(1.0F)), hn::Add(rest, splat(1.0F)));
    V sum = splat(2.0F / 9.0F);
    for (const float order : {7.0F, 5.0F, 3.0F, 1.0F})
        sum = multiplyAdd(sum, hn::Mul(ratio, ratio), splat(2.0F / order));
    return multiplyAdd(hn::ConvertTo(Floats(), twos), splat(0.693147181F), hn::Mul(sum, ratio));
}

template <Op op, bool fused> HWY_INLINE V apply(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
    if constexpr (fused && op == Op::Add) return multiplyAdd(a, b, c);
    else if constexpr (fused && op == Op::Subtract) return hn::Sub(c, hn::Mul(a, b));
    else if constexpr (fused && op == Op::Unit) return unitOf(hashOf(a, b));
    else if constexpr (op == Op::Add) return hn::Add(a, b);
    else if constexpr (op == Op::Subtract) return hn::Sub(a, b);
    else if constexpr (op == Op::Multiply) return hn::Mul(a, b);
    else if constexpr (op == Op::Divide) return hn::Div(a, b);
    else if constexpr (op == Op::Min) return hn::IfThenElse(hn::Lt(b, a), b, a);
    else if constexpr (op == Op::Max) return hn::IfThenElse(hn::Lt(a, b), b, a);
    else if constexpr (op == Op::Abs) return hn::Abs(a);
    else if constexpr (op == Op::Sqrt) return hn::Sqrt(a);
    else if constexpr (op == Op::Floor) return floorOf(a);
    else if constexpr (op == Op::Sine) return sineOf(a);
    else if constexpr (op == Op::Exp) return expOf(a);
    else if constexpr (op == Op::Log) return logOf(a);
    else if constexpr (op == Op::Less) return hn::VecFromMask(Floats(), hn::Lt(a, b));
    else if constexpr (op == Op::LessEqual) return hn::VecFromMask(Floats(), hn::Le(a, b));
    else if constexpr (op == Op::And) return hn::And(a, b);
    else if constexpr (op == Op::Or) return hn::Or(a, b);
    else if constexpr (op == Op::Xor) return hn::Xor(a, b);
    else if constexpr (op == Op::Select) return hn::Or(hn::And(a, b), hn::AndNot(a, c));
    else if constexpr (op == Op::IntAdd) return asFloats(hn::Add(bits(a), bits(b)));
    else if constexpr (op == Op::IntEqual) return asFloats(hn::VecFromMask(Uints(), hn::Eq(bits(a), bits(b))));
    else if constexpr (op == Op::ToFloat) return toFloats(bits(a));
    else if constexpr (op == Op::ToInt) return asFloats(hn::ConvertTo(Ints(), a));
    else if constexpr (op == Op::Hash) return asFloats(hashOf(a, b));
    else if constexpr (op == Op::Unit) return unitOf(bits(a));
    else return a;
}

constexpr std::size_t operandCount(Op op, bool fused) {
    if (op == Op::Select || (fused && op != Op::Unit)) return 3;
    const bool single = op == Op::Attribute || op == Op::Abs || op == Op::Sqrt || op == Op::Floor || op == Op::Sine ||
                        op == Op::Exp || op == Op::Log || op == Op::ToFloat || op == Op::ToInt ||
                        (op == Op::Unit && !fused);
    return single ? 1 : 2;
}

/// Runs the steps of one run, and returns the step after them. `arrays` has a bit for each operand that is an array.
/// The others are broadcast for each block. With `single` there is one vector to do, as for a few births.
template <bool single, Op op, bool fused, unsigned int arrays>
HWY_INLINE const Code::Step* run(const Code::Step* step, const Banks& banks, std::size_t count) {
    const std::size_t width = hn::Lanes(Floats());
    do {
        const auto addressOf = [&](std::size_t which) { return banks[step->banks[which]] + step->offsets[which]; };
        // The floats from an operand of one block to that of the next.
        const auto strideOf = [&](std::size_t which) -> std::size_t {
            static_assert(Code::Constants == 0 && Code::Shared == 1);
            return (arrays >> which & 1U) != 0 ? blockLanes : std::size_t{step->banks[which]};
        };
        constexpr std::size_t operands = operandCount(op, fused);
        const float* a = addressOf(0);
        const float* b = operands > 1 ? addressOf(1) : a;
        const float* c = operands > 2 ? addressOf(2) : a;
        const std::size_t strideA = strideOf(0);
        const std::size_t strideB = operands > 1 ? strideOf(1) : 0;
        const std::size_t strideC = operands > 2 ? strideOf(2) : 0;
        float* result = addressOf(3);
        const float* const end = result + count;
        do {
            const V sharedA = splat(*a);
            const V sharedB = splat(*b);
            const V sharedC = splat(*c);
            for (std::size_t lane = 0; lane < (single ? width : blockLanes); lane += width)
                hn::Store(apply<op, fused>((arrays & 1U) != 0 ? hn::Load(Floats(), a + lane) : sharedA,
                                           (arrays & 2U) != 0 ? hn::Load(Floats(), b + lane) : sharedB,
                                           (arrays & 4U) != 0 ? hn::Load(Floats(), c + lane) : sharedC),
                          Floats(), result + lane);
            a += strideA;
            b += strideB;
            c += strideC;
        } while (!single && (result += blockLanes) < end);
    } while (!step++->isLastOfRun);
    return step;
}

// One case for each way in which an operation's one, two or three operands can be arrays.
#define OPL_CASE(op, fused, arrays)                                                                                    \
    case Code::variantOf(Op::op, fused, arrays):                                                                       \
        step = run<single, Op::op, fused, arrays>(step, banks, count);                                                 \
        break;
#define OPL_ONE(op, fused) OPL_CASE(op, fused, 0) OPL_CASE(op, fused, 1)
#define OPL_TWO(op, fused) OPL_ONE(op, fused) OPL_CASE(op, fused, 2) OPL_CASE(op, fused, 3)
#define OPL_THREE(op, fused)                                                                                           \
    OPL_TWO(op, fused) OPL_CASE(op, fused, 4) OPL_CASE(op, fused, 5) OPL_CASE(op, fused, 6) OPL_CASE(op, fused, 7)

template <bool single>
HWY_NOINLINE void runAll(const std::vector<Code::Step>& steps, const Banks& given, std::size_t count,
                         Upcoming* upcoming) {
    const Banks banks = given;
    for (const Code::Step *step = steps.data(), *const end = step + steps.size(); step != end;) {
        const Code::Step* const first = step;
        // clang-format off
        switch (step->variant) {
        OPL_ONE(Attribute, false) OPL_ONE(Abs, false) OPL_ONE(Sqrt, false) OPL_ONE(Floor, false) OPL_ONE(Sine, false)
        OPL_ONE(Exp, false) OPL_ONE(Log, false) OPL_ONE(ToFloat, false) OPL_ONE(ToInt, false) OPL_ONE(Unit, false)
        OPL_TWO(Add, false) OPL_TWO(Subtract, false) OPL_TWO(Multiply, false) OPL_TWO(Divide, false) OPL_TWO(Min, false)
        OPL_TWO(Max, false) OPL_TWO(Less, false) OPL_TWO(LessEqual, false) OPL_TWO(And, false) OPL_TWO(Or, false)
        OPL_TWO(Xor, false) OPL_TWO(IntAdd, false) OPL_TWO(IntEqual, false) OPL_TWO(Hash, false) OPL_TWO(Unit, true)
        OPL_THREE(Add, true) OPL_THREE(Subtract, true) OPL_THREE(Select, false)
        default: HWY_ABORT("a step has no loop");
        }
        // clang-format on

        // This is about as many lines as arrive from memory while a step runs.
        constexpr std::ptrdiff_t linesPerStep = 3;
        if (upcoming) upcoming->fetch(linesPerStep * (step - first));
    }
}

#undef OPL_CASE
#undef OPL_ONE
#undef OPL_TWO
#undef OPL_THREE

void executeSteps(const std::vector<Code::Step>& steps, const Banks& banks, std::uint32_t count, Upcoming* upcoming) {
    if (count <= hn::Lanes(Floats())) runAll<true>(steps, banks, count, upcoming);
    else runAll<false>(steps, banks, count, upcoming);
}

std::uint32_t findSetConditions(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    const auto width = static_cast<std::uint32_t>(hn::Lanes(Floats()));
    std::uint32_t found = 0;
    V any = hn::Zero(Floats());
    for (std::uint32_t first = 0; first < count; first += width)
        any = hn::Or(any, hn::LoadU(Floats(), conditions + first));
    if (hn::AllTrue(Uints(), hn::Eq(bits(any), hn::Zero(Uints())))) return 0;
    for (std::uint32_t first = 0; first < count; first += width) {
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(Floats(), hn::MaskFromVec(hn::LoadU(Floats(), conditions + first)), bytes.data());
        for (std::uint32_t set = bytes[0] | bytes[1] << 8U; set != 0; set &= set - 1) {
            const auto index = first + static_cast<std::uint32_t>(hwy::Num0BitsBelowLS1Bit_Nonzero32(set));
            if (index < count) indices[found++] = static_cast<std::uint16_t>(index);
        }
    }
    return found;
}

/// Calls `move(lane, kept, order)` for each vector of a block that has any of those lanes. `order` takes them to the
/// vector's start, and `kept` counts those of earlier vectors. Highway 1.0's Compress() copies a table for each call.
template <typename Move> HWY_INLINE void forEachCompression(std::uint32_t lanes, const Move& move) {
    const std::size_t width = hn::Lanes(Floats());
    for (std::size_t lane = 0, kept = 0; lanes >> lane != 0; lane += width) {
        std::array<std::int32_t, blockLanes> sources{};
        std::size_t count = 0;
        for (std::size_t index = 0; index < width; ++index) {
            sources[count] = static_cast<std::int32_t>(index);
            count += lanes >> (lane + index) & 1U;
        }
        if (count > 0) move(lane, kept, hn::SetTableIndices(Floats(), sources.data()));
        kept += count;
    }
}

/// Copies the selected lanes of some columns of a block to `target(n)`, which may be overrun by a block's lanes.
template <typename Target>
HWY_INLINE void copySelected(const Block& block, Span<const int> columns, const Target& target) {
    forEachCompression(
        static_cast<std::uint16_t>(~block.dead), [&](std::size_t lane, std::size_t kept, const auto& order) HWY_ATTR {
            for (std::size_t index = 0; index < columns.size(); ++index)
                hn::StoreU(hn::TableLookupLanes(hn::Load(Floats(), block.column(columns[index]) + lane), order),
                           Floats(), target(index) + kept);
        });
}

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

void lengthsOf(const float* x, const float* y, const float* z, std::size_t count, float* lengths) {
    for (std::size_t index = 0; index < count; index += hn::Lanes(Floats())) {
        const auto square = [&](const float* column) HWY_ATTR {
            const V part = hn::LoadU(Floats(), column + index);
            return hn::Mul(part, part);
        };
        hn::StoreU(hn::Sqrt(hn::Add(hn::Add(square(x), square(y)), square(z))), Floats(), lengths + index);
    }
}

std::int64_t thisTarget() { return HWY_TARGET; }

} // namespace osgParticleLesson::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::lanes {

HWY_EXPORT(executeSteps);
HWY_EXPORT(findSetConditions);
HWY_EXPORT(gatherColumns);
HWY_EXPORT(scatterColumns);
HWY_EXPORT(compactBlock);
HWY_EXPORT(findRanksBelow);
HWY_EXPORT(measureSegment);
HWY_EXPORT(moveLinearly);
HWY_EXPORT(interleavePlanes);
HWY_EXPORT(interleaveAllBlocks);
HWY_EXPORT(streamTexels);
HWY_EXPORT(lengthsOf);
HWY_EXPORT(thisTarget);

void execute(const std::vector<Code::Step>& steps, const Banks& banks, std::uint32_t count, Upcoming* upcoming) {
    HWY_DYNAMIC_DISPATCH(executeSteps)(steps, banks, count, upcoming);
}

std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    return HWY_DYNAMIC_DISPATCH(findSetConditions)(conditions, count, indices);
}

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

void findLengths(const float* x, const float* y, const float* z, std::size_t count, float* lengths) {
    HWY_DYNAMIC_DISPATCH(lengthsOf)(x, y, z, count, lengths);
}

std::int64_t currentTarget() { return HWY_DYNAMIC_DISPATCH(thisTarget)(); }

} // namespace osgParticleLesson::lanes
#endif
