#include "cpu/Lanes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/Lanes.cpp"
#include <hwy/foreach_target.h>

// It must follow foreach_target.h, as highway.h must.
#include "cpu/Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::lanes::HWY_NAMESPACE {

// Every operation here rounds as IEEE 754 says, with no fused or approximate step, so all targets agree to the bit.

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

/// Runs the loops of one run, and returns the loop after them. `arrays` has a bit for each operand that is an array.
/// The others are broadcast for each block. With `single` there is one vector to do, as for a few births.
template <bool single, Op op, bool fused, unsigned int arrays>
HWY_INLINE const Code::Loop* run(const Code::Loop* loop, const Banks& banks, std::size_t count) {
    const std::size_t width = hn::Lanes(Floats());
    do {
        const auto addressOf = [&](std::size_t which) { return banks[loop->banks[which]] + loop->offsets[which]; };
        // The floats from an operand of one block to that of the next.
        const auto strideOf = [&](std::size_t which) -> std::size_t {
            static_assert(Code::Constants == 0 && Code::Shared == 1);
            return (arrays >> which & 1U) != 0 ? blockLanes : std::size_t{loop->banks[which]};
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
    } while (!loop++->isLastOfRun);
    return loop;
}

// One case for each way in which an operation's one, two or three operands can be arrays.
#define OPL_CASE(op, fused, arrays)                                                                                    \
    case Code::variantOf(Op::op, fused, arrays):                                                                       \
        loop = run<single, Op::op, fused, arrays>(loop, banks, count);                                                 \
        break;
#define OPL_ONE(op, fused) OPL_CASE(op, fused, 0) OPL_CASE(op, fused, 1)
#define OPL_TWO(op, fused) OPL_ONE(op, fused) OPL_CASE(op, fused, 2) OPL_CASE(op, fused, 3)
#define OPL_THREE(op, fused)                                                                                           \
    OPL_TWO(op, fused) OPL_CASE(op, fused, 4) OPL_CASE(op, fused, 5) OPL_CASE(op, fused, 6) OPL_CASE(op, fused, 7)

template <bool single>
HWY_NOINLINE void runAll(const std::vector<Code::Loop>& loops, const Banks& given, std::size_t count,
                         Upcoming* upcoming) {
    const Banks banks = given;
    for (const Code::Loop *loop = loops.data(), *const end = loop + loops.size(); loop != end;) {
        const Code::Loop* const first = loop;
        // clang-format off
        switch (loop->variant) {
        OPL_ONE(Attribute, false) OPL_ONE(Abs, false) OPL_ONE(Sqrt, false) OPL_ONE(Floor, false) OPL_ONE(Sine, false)
        OPL_ONE(Exp, false) OPL_ONE(Log, false) OPL_ONE(ToFloat, false) OPL_ONE(ToInt, false) OPL_ONE(Unit, false)
        OPL_TWO(Add, false) OPL_TWO(Subtract, false) OPL_TWO(Multiply, false) OPL_TWO(Divide, false) OPL_TWO(Min, false)
        OPL_TWO(Max, false) OPL_TWO(Less, false) OPL_TWO(LessEqual, false) OPL_TWO(And, false) OPL_TWO(Or, false)
        OPL_TWO(Xor, false) OPL_TWO(IntAdd, false) OPL_TWO(IntEqual, false) OPL_TWO(Hash, false) OPL_TWO(Unit, true)
        OPL_THREE(Add, true) OPL_THREE(Subtract, true) OPL_THREE(Select, false)
        default: HWY_ABORT("a loop has no compiled form");
        }
        // clang-format on

        // This is about as many lines as arrive from memory while a loop runs.
        constexpr std::ptrdiff_t linesPerLoop = 3;
        if (upcoming) upcoming->fetch(linesPerLoop * (loop - first));
    }
}

#undef OPL_CASE
#undef OPL_ONE
#undef OPL_TWO
#undef OPL_THREE

void executeLoops(const std::vector<Code::Loop>& loops, const Banks& banks, std::uint32_t count, Upcoming* upcoming) {
    if (count <= hn::Lanes(Floats())) runAll<true>(loops, banks, count, upcoming);
    else runAll<false>(loops, banks, count, upcoming);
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

HWY_EXPORT(executeLoops);
HWY_EXPORT(findSetConditions);
HWY_EXPORT(lengthsOf);
HWY_EXPORT(thisTarget);

void execute(const std::vector<Code::Loop>& loops, const Banks& banks, std::uint32_t count, Upcoming* upcoming) {
    HWY_DYNAMIC_DISPATCH(executeLoops)(loops, banks, count, upcoming);
}

std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices) {
    return HWY_DYNAMIC_DISPATCH(findSetConditions)(conditions, count, indices);
}

void findLengths(const float* x, const float* y, const float* z, std::size_t count, float* lengths) {
    HWY_DYNAMIC_DISPATCH(lengthsOf)(x, y, z, count, lengths);
}

std::int64_t currentTarget() { return HWY_DYNAMIC_DISPATCH(thisTarget)(); }

} // namespace osgParticleLesson::lanes
#endif
