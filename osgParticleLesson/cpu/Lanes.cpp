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

template <Op op, Code::Fusion fusion> HWY_INLINE V apply(V a, [[maybe_unused]] V b, [[maybe_unused]] V c) {
    if constexpr (fusion == Code::Fusion::MultiplyAdd) return multiplyAdd(a, b, c);
    else if constexpr (fusion == Code::Fusion::HashUnit) return unitOf(hashOf(a, b));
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

constexpr std::size_t operandCount(Op op, Code::Fusion fusion) {
    if (op == Op::Select || fusion == Code::Fusion::MultiplyAdd) return 3;
    const bool single = op == Op::Attribute || op == Op::Abs || op == Op::Sqrt || op == Op::Floor || op == Op::Sine ||
                        op == Op::Exp || op == Op::ToFloat || op == Op::ToInt ||
                        (op == Op::Unit && fusion == Code::Fusion::None);
    return single ? 1 : 2;
}

/// Finds out which operands are arrays, one by one, and then runs a loop that keeps the others in registers.
template <Op op, Code::Fusion fusion = Code::Fusion::None, std::size_t known = 0, unsigned int arrays = 0>
HWY_INLINE void loop(const Code::Step& step, const Banks& banks, std::size_t count) {
    if constexpr (known < operandCount(op, fusion)) {
        if (step.operands[known].bank >= Code::Scratch)
            loop<op, fusion, known + 1, arrays | 1U << known>(step, banks, count);
        else loop<op, fusion, known + 1, arrays>(step, banks, count);
    } else {
        const float* const a = banks[step.operands[0].bank] + step.operands[0].offset;
        const float* const b = banks[step.operands[1].bank] + step.operands[1].offset;
        const float* const c = banks[step.operands[2].bank] + step.operands[2].offset;
        float* const result = banks[step.result.bank] + step.result.offset;
        const V sharedA = hn::LoadU(Floats(), a);
        const V sharedB = hn::LoadU(Floats(), b);
        const V sharedC = hn::LoadU(Floats(), c);
        const auto once = [&](std::size_t index) HWY_ATTR {
            hn::StoreU(apply<op, fusion>((arrays & 1U) != 0 ? hn::LoadU(Floats(), a + index) : sharedA,
                                         (arrays & 2U) != 0 ? hn::LoadU(Floats(), b + index) : sharedB,
                                         (arrays & 4U) != 0 ? hn::LoadU(Floats(), c + index) : sharedC),
                       Floats(), result + index);
        };
        const std::size_t width = hn::Lanes(Floats());
        std::size_t index = 0;
        if constexpr (arrays != 0 && op != Op::Sine && op != Op::Exp)
            for (; index + 4 * width <= count; index += 4 * width)
                for (std::size_t part = 0; part < 4; ++part) once(index + part * width);
        for (; index < count; index += width) once(index);
    }
}

/// With a single vector to do, as for a few births, arrays and shared values are read alike.
template <bool single, Op op, Code::Fusion fusion = Code::Fusion::None>
HWY_INLINE void run(const Code::Step& step, const Banks& banks, std::size_t count) {
    if constexpr (single) loop<op, fusion, operandCount(op, fusion), 0>(step, banks, 1);
    else loop<op, fusion>(step, banks, count);
}

template <bool single>
HWY_INLINE void executeStep(const Code::Step& step, const Banks& banks, const std::uint32_t* inputs,
                            std::size_t count) {
    const bool fused = step.fusion != Code::Fusion::None;
    switch (step.op) {
    case Op::Constant:
    case Op::Fetch:
    case Op::Sweep:
    case Op::Part: break;
    case Op::Input:
        hn::StoreU(asFloats(hn::Set(Uints(), inputs[step.operands[0].offset])), Floats(),
                   banks[Code::Shared] + step.result.offset);
        break;
    case Op::Attribute: run<single, Op::Attribute>(step, banks, count); break;
    case Op::Add:
        fused ? run<single, Op::Add, Code::Fusion::MultiplyAdd>(step, banks, count)
              : run<single, Op::Add>(step, banks, count);
        break;
    case Op::Subtract: run<single, Op::Subtract>(step, banks, count); break;
    case Op::Multiply: run<single, Op::Multiply>(step, banks, count); break;
    case Op::Divide: run<single, Op::Divide>(step, banks, count); break;
    case Op::Min: run<single, Op::Min>(step, banks, count); break;
    case Op::Max: run<single, Op::Max>(step, banks, count); break;
    case Op::Abs: run<single, Op::Abs>(step, banks, count); break;
    case Op::Sqrt: run<single, Op::Sqrt>(step, banks, count); break;
    case Op::Floor: run<single, Op::Floor>(step, banks, count); break;
    case Op::Sine: run<single, Op::Sine>(step, banks, count); break;
    case Op::Exp: run<single, Op::Exp>(step, banks, count); break;
    case Op::Less: run<single, Op::Less>(step, banks, count); break;
    case Op::LessEqual: run<single, Op::LessEqual>(step, banks, count); break;
    case Op::And: run<single, Op::And>(step, banks, count); break;
    case Op::Or: run<single, Op::Or>(step, banks, count); break;
    case Op::Xor: run<single, Op::Xor>(step, banks, count); break;
    case Op::Select: run<single, Op::Select>(step, banks, count); break;
    case Op::IntAdd: run<single, Op::IntAdd>(step, banks, count); break;
    case Op::IntEqual: run<single, Op::IntEqual>(step, banks, count); break;
    case Op::ToFloat: run<single, Op::ToFloat>(step, banks, count); break;
    case Op::ToInt: run<single, Op::ToInt>(step, banks, count); break;
    case Op::Hash: run<single, Op::Hash>(step, banks, count); break;
    case Op::Unit:
        fused ? run<single, Op::Unit, Code::Fusion::HashUnit>(step, banks, count)
              : run<single, Op::Unit>(step, banks, count);
        break;
    }
}

void executeSteps(const std::vector<Code::Step>& steps, const Banks& banks, const std::uint32_t* inputs,
                  std::uint32_t count, const Upcoming& upcoming) {
    if (count <= hn::Lanes(Floats())) {
        for (const Code::Step& step : steps) executeStep<true>(step, banks, inputs, count);
        return;
    }
    // The loops are too short for the processor to foresee, so each is preceded by its share of the fetching.
    const std::size_t share = upcoming.floats == 0 ? 0 : upcoming.floats / (steps.size() + 1) + 1;
    std::size_t fetched = 0;
    for (const Code::Step& step : steps) {
        upcoming.fetch(fetched, share);
        fetched += share;
        executeStep<false>(step, banks, inputs, count);
    }
}

std::uint32_t findSetConditions(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    const auto width = static_cast<std::uint32_t>(hn::Lanes(Floats()));
    std::uint32_t found = 0;
    V any = hn::Zero(Floats());
    for (std::uint32_t first = 0; first < count; first += width)
        any = hn::Or(any, hn::LoadU(Floats(), conditions + first));
    if (hn::AllTrue(Uints(), hn::Eq(bits(any), hn::Zero(Uints())))) return 0;
    for (std::uint32_t first = 0; first < count; first += width) {
        if (hn::AllFalse(Floats(), hn::MaskFromVec(hn::LoadU(Floats(), conditions + first)))) continue;
        for (std::uint32_t index = first; index < std::min(first + width, count); ++index) {
            indices[found] = static_cast<std::uint16_t>(index);
            found += bitsOf(conditions[index]) & 1U;
        }
    }
    return found;
}

template <bool world>
HWY_INLINE Extent measureIn(const float* page, std::size_t stride, std::size_t count, const float* anchor) {
    const std::size_t width = hn::Lanes(Floats());
    const std::size_t whole = count / width * width;
    const auto living = hn::FirstN(Floats(), count - whole);
    Extent extent;
    // As integers, the bits of NaN lie above those of every number, which a float maximum would lose. A sum keeps it
    // too.
    U fastest = hn::Zero(Uints());
    V sum = hn::Zero(Floats());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        V low = splat(std::numeric_limits<float>::max());
        V high = hn::Neg(low);
        const auto positionBy = [&](const auto& read) HWY_ATTR {
            fastest = hn::Max(fastest, bits(hn::Abs(read(page + (attribute::Velocity + axis) * stride))));
            const V position = read(page + (attribute::Position + axis) * stride);
            if constexpr (world)
                return hn::Add(position,
                               hn::Sub(read(page + (attribute::Anchor + axis) * stride), splat(anchor[axis])));
            else return position;
        };
        const auto positionAt = [&](std::size_t index) HWY_ATTR {
            return positionBy([&](const float* column) HWY_ATTR { return hn::LoadU(Floats(), column + index); });
        };
        const auto take = [&](V one, V other) HWY_ATTR {
            low = hn::Min(low, hn::Min(one, other));
            high = hn::Max(high, hn::Max(one, other));
            sum = hn::Add(sum, hn::Add(one, other));
        };
        for (std::size_t index = 0; index < whole; index += 2 * width)
            take(positionAt(index), positionAt(std::min(index + width, whole - width)));
        if (whole < count) {
            const V rest = positionBy([&](const float* column) HWY_ATTR {
                return hn::IfThenElse(living, hn::LoadU(Floats(), column + whole), splat(column[0]));
            });
            take(rest, rest);
        }
        extent.low[axis] = hn::GetLane(hn::MinOfLanes(Floats(), low));
        extent.high[axis] = hn::GetLane(hn::MaxOfLanes(Floats(), high));
        extent.finite = extent.finite && extent.low[axis] > -farthest && extent.high[axis] < farthest;
    }
    extent.speed = floatOf(hn::GetLane(hn::MaxOfLanes(Uints(), fastest)));
    extent.finite = extent.finite && extent.speed < farthest && hn::AllTrue(Floats(), hn::Eq(sum, sum));
    return extent;
}

Extent measurePage(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor) {
    return anchor ? measureIn<true>(page, stride, count, anchor) : measureIn<false>(page, stride, count, anchor);
}

std::int64_t thisTarget() { return HWY_TARGET; }

} // namespace osgParticleLesson::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::lanes {

HWY_EXPORT(executeSteps);
HWY_EXPORT(findSetConditions);
HWY_EXPORT(measurePage);
HWY_EXPORT(thisTarget);

void execute(const std::vector<Code::Step>& steps, const Banks& banks, const std::uint32_t* inputs, std::uint32_t count,
             const Upcoming& upcoming) {
    HWY_DYNAMIC_DISPATCH(executeSteps)(steps, banks, inputs, count, upcoming);
}

std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    return HWY_DYNAMIC_DISPATCH(findSetConditions)(conditions, count, indices);
}

Extent measure(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor) {
    return HWY_DYNAMIC_DISPATCH(measurePage)(page, stride, count, anchor);
}

std::int64_t currentTarget() { return HWY_DYNAMIC_DISPATCH(thisTarget)(); }

} // namespace osgParticleLesson::lanes
#endif
