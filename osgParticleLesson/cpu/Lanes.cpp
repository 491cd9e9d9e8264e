#include "cpu/Lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/Lanes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, widestVector>;
using Uints = hn::RebindToUnsigned<Floats>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using U = hn::Vec<Uints>;

// Every operation here rounds as IEEE 754 says, with no fused or approximate step, so all targets agree to the bit.

HWY_INLINE V splat(float number) { return hn::Set(Floats(), number); }
/// Inputs are kept as integers, so a shared value is read as bytes.
HWY_INLINE float wordAt(const float* address) {
    float word = 0.0F;
    hwy::CopyBytes<sizeof word>(address, &word);
    return word;
}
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
                        op == Op::Exp || op == Op::ToFloat || op == Op::ToInt || (op == Op::Unit && !fused);
    return single ? 1 : 2;
}

/// Runs the steps of one run, and returns the step after them. `arrays` has a bit for each operand that is an array.
/// The others stay in registers. With `single` there is one vector to do, as for a few births.
template <bool single, Op op, bool fused, unsigned int arrays>
HWY_INLINE const Code::Step* run(const Code::Step* step, const Banks& banks, std::size_t count) {
    const std::size_t width = hn::Lanes(Floats());
    do {
        const auto addressOf = [&](std::size_t which) { return banks[step->banks[which]] + step->offsets[which]; };
        constexpr std::size_t operands = operandCount(op, fused);
        const float* const a = addressOf(0);
        const float* const b = operands > 1 ? addressOf(1) : a;
        const float* const c = operands > 2 ? addressOf(2) : a;
        float* const result = addressOf(3);
        const V sharedA = splat(wordAt(a));
        const V sharedB = splat(wordAt(b));
        const V sharedC = splat(wordAt(c));
        const auto valueAt = [&](std::size_t index) HWY_ATTR {
            return apply<op, fused>((arrays & 1U) != 0 ? hn::LoadU(Floats(), a + index) : sharedA,
                                    (arrays & 2U) != 0 ? hn::LoadU(Floats(), b + index) : sharedB,
                                    (arrays & 4U) != 0 ? hn::LoadU(Floats(), c + index) : sharedC);
        };
        if constexpr (arrays == 0 && op != Op::Attribute) {
            *result = hn::GetLane(valueAt(0));
        } else if constexpr (single) {
            hn::StoreU(valueAt(0), Floats(), result);
        } else if constexpr (op == Op::Sine || op == Op::Exp) {
            for (std::size_t index = 0; index < count; index += width)
                hn::StoreU(valueAt(index), Floats(), result + index);
        } else {
            std::size_t first = 0;
            do {
                for (std::size_t part = 0; part < widestVector; part += width)
                    hn::StoreU(valueAt(first + part), Floats(), result + first + part);
            } while ((first += widestVector) < count);
        }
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
                         const Upcoming& upcoming) {
    const Banks banks = given;
    const std::size_t share = upcoming.floats == 0 ? 0 : upcoming.floats / (steps.size() + 1) + 1;
    std::size_t fetched = 0;
    for (const Code::Step *step = steps.data(), *const end = step + steps.size(); step != end;) {
        // clang-format off
        switch (step->variant) {
        OPL_ONE(Attribute, false) OPL_ONE(Abs, false) OPL_ONE(Sqrt, false) OPL_ONE(Floor, false) OPL_ONE(Sine, false)
        OPL_ONE(Exp, false) OPL_ONE(ToFloat, false) OPL_ONE(ToInt, false) OPL_ONE(Unit, false)
        OPL_TWO(Add, false) OPL_TWO(Subtract, false) OPL_TWO(Multiply, false) OPL_TWO(Divide, false) OPL_TWO(Min, false)
        OPL_TWO(Max, false) OPL_TWO(Less, false) OPL_TWO(LessEqual, false) OPL_TWO(And, false) OPL_TWO(Or, false)
        OPL_TWO(Xor, false) OPL_TWO(IntAdd, false) OPL_TWO(IntEqual, false) OPL_TWO(Hash, false) OPL_TWO(Unit, true)
        OPL_THREE(Add, true) OPL_THREE(Subtract, true) OPL_THREE(Select, false)
        default: HWY_ABORT("a step has no loop");
        }
        // clang-format on

        // The loops are too short for the hardware prefetcher, so each run is followed by its share of the prefetching.
        if (single || share == 0) continue;
        const std::size_t due = share * static_cast<std::size_t>(step - steps.data());
        upcoming.fetch(fetched, due - fetched);
        fetched = due;
    }
}

#undef OPL_CASE
#undef OPL_ONE
#undef OPL_TWO
#undef OPL_THREE

void executeSteps(const std::vector<Code::Step>& steps, const Banks& banks, std::uint32_t count,
                  const Upcoming& upcoming) {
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

void shiftInPage(float* first, const PageShape& shape, std::size_t count, std::size_t distance) {
    const std::size_t width = hn::Lanes(Floats());
    const std::size_t stride = shape.stride;
    for (float *from = first, *const end = first + stride * shape.columns; from != end; from += stride) {
        float* const to = from - distance;
        if (count < width) {
            for (std::size_t index = 0; index < count; ++index) to[index] = from[index];
            continue;
        }
        // The last vector overlaps the one before it, so it is read before anything is written.
        const V last = hn::LoadU(Floats(), from + count - width);
        for (std::size_t index = 0; index < count - width; index += width)
            hn::StoreU(hn::LoadU(Floats(), from + index), Floats(), to + index);
        hn::StoreU(last, Floats(), to + count - width);
    }
}

/// Gathers the extent of the particles that `visit(axis, index)` gives, as a vector of positions and one of velocities.
template <bool world, typename Visit>
HWY_INLINE Extent gatherExtent(const float* page, std::size_t stride, std::size_t count, const float* anchor,
                               const Visit& visit) {
    const std::size_t width = hn::Lanes(Floats());
    const std::size_t whole = count / width * width;
    const auto living = hn::FirstN(Floats(), count - whole);
    Extent extent;
    // As integers, the bits of NaN lie above those of every number, which a float maximum would lose.
    U fastest = hn::Zero(Uints());
    U farthestOut = hn::Zero(Uints());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        V low = splat(farthest);
        V high = splat(-farthest);
        const auto take = [&](std::size_t index, const auto& orElse) HWY_ATTR {
            V position = low;
            V velocity = low;
            visit(axis, index, position, velocity);
            if constexpr (world)
                position =
                    hn::Add(position, hn::Sub(hn::LoadU(Floats(), page + (attribute::Anchor + axis) * stride + index),
                                              splat(anchor[axis])));
            low = hn::Min(low, orElse(position, low));
            high = hn::Max(high, orElse(position, high));
            fastest = hn::Max(fastest, bits(orElse(hn::Abs(velocity), splat(0.0F))));
            farthestOut = hn::Max(farthestOut, bits(orElse(hn::Abs(position), splat(0.0F))));
        };
        for (std::size_t index = 0; index < whole; index += width)
            take(index, [](V value, V) HWY_ATTR { return value; });
        if (whole < count) take(whole, [&](V value, V other) HWY_ATTR { return hn::IfThenElse(living, value, other); });
        extent.low[axis] = hn::GetLane(hn::MinOfLanes(Floats(), low));
        extent.high[axis] = hn::GetLane(hn::MaxOfLanes(Floats(), high));
    }
    extent.speed = floatOf(hn::GetLane(hn::MaxOfLanes(Uints(), fastest)));
    extent.finite = hn::AllTrue(Floats(), hn::Lt(asFloats(hn::Max(fastest, farthestOut)), splat(farthest)));
    return extent;
}

Extent measurePage(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor) {
    const auto read = [&](std::size_t axis, std::size_t index, V& position, V& velocity) HWY_ATTR {
        position = hn::LoadU(Floats(), page + (attribute::Position + axis) * stride + index);
        velocity = hn::LoadU(Floats(), page + (attribute::Velocity + axis) * stride + index);
    };
    return anchor ? gatherExtent<true>(page, stride, count, anchor, read)
                  : gatherExtent<false>(page, stride, count, anchor, read);
}

Extent moveLinearly(const Code::LinearMotion& code, const Banks& banks, std::uint32_t count, const float* anchor,
                    const Upcoming& upcoming) {
    const float* const source = banks[Code::Source];
    float* const target = banks[Code::Target];
    const std::size_t stride = code.shape.stride;
    std::array<float, linearMotion::TermCount> terms{};
    for (std::size_t term = 0; term < terms.size(); ++term)
        terms[term] = banks[code.terms[term].bank][code.terms[term].offset];
    const float* const nextSource = upcoming.source;
    const float* const nextTarget = upcoming.target;
    const auto move = [=](std::size_t axis, std::size_t index, V& position, V& velocity) HWY_ATTR {
        const auto term = [&](std::size_t which)
                              HWY_ATTR { return splat(terms[linearMotion::TermsPerAxis * axis + which]); };
        const std::size_t positions = (attribute::Position + axis) * stride + index;
        const std::size_t velocities = (attribute::Velocity + axis) * stride + index;
        if (nextSource) {
            hwy::Prefetch(nextSource + positions);
            hwy::Prefetch(nextSource + velocities);
        }
        if (nextTarget != nextSource) {
            hwy::Prefetch(nextTarget + positions);
            hwy::Prefetch(nextTarget + velocities);
        }
        const V before = hn::LoadU(Floats(), source + velocities);
        position = hn::Add(hn::LoadU(Floats(), source + positions),
                           multiplyAdd(before, term(linearMotion::Span), term(linearMotion::Fall)));
        velocity = multiplyAdd(before, term(linearMotion::Kept), term(linearMotion::Gained));
        hn::StoreU(position, Floats(), target + positions);
        hn::StoreU(velocity, Floats(), target + velocities);
    };
    return anchor ? gatherExtent<true>(source, stride, count, anchor, move)
                  : gatherExtent<false>(source, stride, count, anchor, move);
}

void interleavePlanes(const float* const* columns, std::size_t planes, std::size_t count, float* target,
                      std::size_t planeStride, [[maybe_unused]] std::ptrdiff_t upcoming) {
    for (const float* const* const end = columns + 4 * planes; columns != end;
         columns += 4, target += 4 * planeStride) {
        const float* const a = columns[0];
        const float* const b = columns[1];
        const float* const c = columns[2];
        const float* const d = columns[3];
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
        constexpr std::size_t floatsInLine = cacheLine / sizeof(float);
        for (; upcoming != 0 && index + floatsInLine <= count; index += floatsInLine) {
            for (const float* column : {a, b, c, d})
                hwy::Prefetch(reinterpret_cast<const char*>(column + index) + upcoming);
            for (std::size_t part = 0; part < floatsInLine; part += 4) transpose(index + part, 4);
        }
        for (; index + 4 <= count; index += 4) transpose(index, 4);
        if (index < count) transpose(index, count - index);
#endif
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
HWY_EXPORT(shiftInPage);
HWY_EXPORT(measurePage);
HWY_EXPORT(moveLinearly);
HWY_EXPORT(interleavePlanes);
HWY_EXPORT(streamTexels);
HWY_EXPORT(lengthsOf);
HWY_EXPORT(thisTarget);

void execute(const std::vector<Code::Step>& steps, const Banks& banks, std::uint32_t count, const Upcoming& upcoming) {
    HWY_DYNAMIC_DISPATCH(executeSteps)(steps, banks, count, upcoming);
}

std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    return HWY_DYNAMIC_DISPATCH(findSetConditions)(conditions, count, indices);
}

void shiftDown(float* first, const PageShape& shape, std::size_t count, std::size_t distance) {
    HWY_DYNAMIC_DISPATCH(shiftInPage)(first, shape, count, distance);
}

Extent measure(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor) {
    return HWY_DYNAMIC_DISPATCH(measurePage)(page, stride, count, anchor);
}

Extent runLinearMotion(const Code::LinearMotion& code, const Banks& banks, std::uint32_t count, const float* anchor,
                       const Upcoming& upcoming) {
    return HWY_DYNAMIC_DISPATCH(moveLinearly)(code, banks, count, anchor, upcoming);
}

void interleave(const float* const* columns, std::size_t planes, std::size_t count, float* target,
                std::size_t planeStride, std::ptrdiff_t upcoming) {
    HWY_DYNAMIC_DISPATCH(interleavePlanes)(columns, planes, count, target, planeStride, upcoming);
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
