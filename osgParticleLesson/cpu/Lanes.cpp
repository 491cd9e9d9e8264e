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

/// An operand in a loop. A shared value stays on its one vector, because its mask clears the index.
struct Cursor {
    const float* start;
    std::size_t mask;

    HWY_INLINE Cursor(const Code::Operand& operand, const Banks& banks)
        : start(banks[operand.bank] + operand.offset), mask(operand.bank < Code::Scratch ? 0 : ~std::size_t{0}) {}
    HWY_INLINE V at(std::size_t index) const { return hn::LoadU(Floats(), start + (index & mask)); }
};

template <Op op, Code::Fusion fusion = Code::Fusion::None>
HWY_INLINE void loop(const Code::Step& step, const Banks& banks, std::size_t count) {
    const Cursor a(step.operands[0], banks);
    const Cursor b(step.operands[1], banks);
    const Cursor c(step.operands[2], banks);
    float* const result = banks[step.result.bank] + step.result.offset;
    std::size_t index = 0;
    do {
        hn::StoreU(apply<op, fusion>(a.at(index), b.at(index), c.at(index)), Floats(), result + index);
        index += hn::Lanes(Floats());
    } while (index < count);
}

void executeSteps(const std::vector<Code::Step>& steps, const Banks& banks, const std::uint32_t* inputs,
                  std::uint32_t count) {
    for (const Code::Step& step : steps) {
        const bool fused = step.fusion != Code::Fusion::None;
        switch (step.op) {
        case Op::Constant: break;
        case Op::Input:
            hn::StoreU(asFloats(hn::Set(Uints(), inputs[step.operands[0].offset])), Floats(),
                       banks[Code::Shared] + step.result.offset);
            break;
        case Op::Attribute: loop<Op::Attribute>(step, banks, count); break;
        case Op::Add:
            fused ? loop<Op::Add, Code::Fusion::MultiplyAdd>(step, banks, count) : loop<Op::Add>(step, banks, count);
            break;
        case Op::Subtract: loop<Op::Subtract>(step, banks, count); break;
        case Op::Multiply: loop<Op::Multiply>(step, banks, count); break;
        case Op::Divide: loop<Op::Divide>(step, banks, count); break;
        case Op::Min: loop<Op::Min>(step, banks, count); break;
        case Op::Max: loop<Op::Max>(step, banks, count); break;
        case Op::Abs: loop<Op::Abs>(step, banks, count); break;
        case Op::Sqrt: loop<Op::Sqrt>(step, banks, count); break;
        case Op::Floor: loop<Op::Floor>(step, banks, count); break;
        case Op::Sine: loop<Op::Sine>(step, banks, count); break;
        case Op::Exp: loop<Op::Exp>(step, banks, count); break;
        case Op::Less: loop<Op::Less>(step, banks, count); break;
        case Op::LessEqual: loop<Op::LessEqual>(step, banks, count); break;
        case Op::And: loop<Op::And>(step, banks, count); break;
        case Op::Or: loop<Op::Or>(step, banks, count); break;
        case Op::Xor: loop<Op::Xor>(step, banks, count); break;
        case Op::Select: loop<Op::Select>(step, banks, count); break;
        case Op::IntAdd: loop<Op::IntAdd>(step, banks, count); break;
        case Op::IntEqual: loop<Op::IntEqual>(step, banks, count); break;
        case Op::ToFloat: loop<Op::ToFloat>(step, banks, count); break;
        case Op::ToInt: loop<Op::ToInt>(step, banks, count); break;
        case Op::Hash: loop<Op::Hash>(step, banks, count); break;
        case Op::Unit:
            fused ? loop<Op::Unit, Code::Fusion::HashUnit>(step, banks, count) : loop<Op::Unit>(step, banks, count);
            break;
        }
    }
}

std::uint32_t findSetConditions(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    const auto width = static_cast<std::uint32_t>(hn::Lanes(Floats()));
    std::uint32_t found = 0;
    for (std::uint32_t first = 0; first < count; first += width) {
        if (hn::AllFalse(Floats(), hn::MaskFromVec(hn::LoadU(Floats(), conditions + first)))) continue;
        for (std::uint32_t index = first; index < std::min(first + width, count); ++index) {
            indices[found] = static_cast<std::uint16_t>(index);
            found += bitsOf(conditions[index]) & 1U;
        }
    }
    return found;
}

/// Lanes past `count` repeat the first particle.
HWY_INLINE V loadLiving(const float* column, std::size_t index, std::size_t count) {
    const V values = hn::LoadU(Floats(), column + index);
    return index + hn::Lanes(Floats()) <= count
               ? values
               : hn::IfThenElse(hn::FirstN(Floats(), count - index), values, splat(column[0]));
}

Extent measurePage(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor) {
    Extent extent;
    V fastest = splat(0.0F);
    U largestBits = hn::Zero(Uints());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        V low = splat(std::numeric_limits<float>::max());
        V high = hn::Neg(low);
        for (std::size_t index = 0; index < count; index += hn::Lanes(Floats())) {
            V position = loadLiving(page + (attribute::Position + axis) * stride, index, count);
            if (anchor)
                position =
                    hn::Add(position, hn::Sub(loadLiving(page + (attribute::Anchor + axis) * stride, index, count),
                                              splat(anchor[axis])));
            const V speed = hn::Abs(loadLiving(page + (attribute::Velocity + axis) * stride, index, count));
            low = hn::Min(low, position);
            high = hn::Max(high, position);
            fastest = hn::Max(fastest, speed);
            // As integers, the bits of NaN lie above those of every number, which a float maximum would lose.
            largestBits = hn::Max(largestBits, bits(hn::Add(hn::Abs(position), speed)));
        }
        extent.low[axis] = hn::GetLane(hn::MinOfLanes(Floats(), low));
        extent.high[axis] = hn::GetLane(hn::MaxOfLanes(Floats(), high));
    }
    extent.speed = hn::GetLane(hn::MaxOfLanes(Floats(), fastest));
    extent.finite = hn::GetLane(hn::MaxOfLanes(Uints(), largestBits)) < bitsOf(farthest);
    return extent;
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

void execute(const std::vector<Code::Step>& steps, const Banks& banks, const std::uint32_t* inputs,
             std::uint32_t count) {
    HWY_DYNAMIC_DISPATCH(executeSteps)(steps, banks, inputs, count);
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
