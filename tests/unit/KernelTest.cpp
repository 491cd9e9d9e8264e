#include "cpu/Interpreter.h"
#include "kernel/Intrinsics.h"
#include "kernel/Ranges.h"
#include "support/Effects.h"

#include <hwy/targets.h>

#include <array>

namespace tests {
namespace {

/// Runs a function of one number on every instruction set, expects the same bits from each, and returns them.
std::vector<float> evaluateEverywhere(const std::function<Float(Float)>& function,
                                      const std::vector<float>& arguments) {
    const Builder builder;
    const Code code(builder.finish({{0, function(load(Op::Attribute, 0)).index}}), {1});
    const Inputs inputs;
    std::vector<float> first;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        std::vector<float> results = arguments;
        Interpreter interpreter(code);
        std::copy(results.begin(), results.end(), interpreter.column(0));
        const lanes::Segment all{nullptr, 0, 0, 0, launchLanes, &inputs, 0, 0};
        interpreter.run({&all, 1});
        std::copy_n(interpreter.column(0), launchLanes, results.begin());
        if (first.empty()) first = results;
        EXPECT_TRUE(std::equal(first.begin(), first.end(), results.begin(), [](float a, float b) {
            return bitsOf(a) == bitsOf(b);
        })) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
    return first;
}

std::vector<float> pageFrom(float low, float high) {
    std::vector<float> values(launchLanes);
    for (std::uint32_t index = 0; index < launchLanes; ++index)
        values[index] = low + (high - low) * static_cast<float>(index) / (launchLanes - 1);
    return values;
}

TEST(Kernel, SineMatchesTheLibrary) {
    const std::vector<float> turns = pageFrom(-3.0F, 3.0F);
    const std::vector<float> sines = evaluateEverywhere(sinTurns, turns);
    for (std::uint32_t index = 0; index < launchLanes; ++index)
        EXPECT_NEAR(sines[index], std::sin(2.0 * osg::PI * turns[index]), 4e-7);
}

TEST(Kernel, ExponentialMatchesTheLibrary) {
    const std::vector<float> powers = pageFrom(-80.0F, 80.0F);
    const std::vector<float> exponentials = evaluateEverywhere([](Float x) { return exp(x); }, powers);
    for (std::uint32_t index = 0; index < launchLanes; ++index)
        EXPECT_NEAR(exponentials[index] / std::exp(static_cast<double>(powers[index])), 1.0, 4e-7);
}

TEST(Kernel, ConditionsAndIntegersMatchPlainCode) {
    const std::vector<float> values = pageFrom(-20.0F, 20.0F);
    const std::vector<float> results = evaluateEverywhere(
        [](Float x) {
            const Boolean odd = (toUint(abs(x)) & 1U) == 1U;
            return select(odd & !(x >= 7.0), floor(x), unit(hash(toUint(abs(x)), 5U))) +
                   max(x, 3.0) / sqrt(abs(x) + 1.0);
        },
        values);
    for (std::uint32_t index = 0; index < launchLanes; ++index) {
        const float x = values[index];
        const auto whole = static_cast<std::uint32_t>(std::abs(x));
        const float chosen =
            whole % 2 == 1 && x < 7.0F ? std::floor(x) : static_cast<float>(hashMix(whole + 5) >> 8U) / 16777216.0F;
        EXPECT_EQ(results[index], chosen + std::max(x, 3.0F) / std::sqrt(std::abs(x) + 1.0F)) << x;
    }
}

TEST(Kernel, ColumnsCanBeExchangedInPlace) {
    const Builder builder;
    const Float a = load(Op::Attribute, 0);
    const Float b = load(Op::Attribute, 1);
    const Float c = load(Op::Attribute, 2);
    const Float twice = c * 2.0;
    const Code code(builder.finish({{0, b.index}, {1, a.index}, {2, twice.index}, {3, (twice + c).index}}), {4});
    Interpreter interpreter(code);
    for (int column = 0; column < 3; ++column) *interpreter.column(column) = static_cast<float>(column + 1);
    const Inputs inputs;
    const lanes::Segment one{nullptr, 0, 0, 0, 1, &inputs, 0, 0};
    interpreter.run({&one, 1});
    EXPECT_THAT(
        (std::array{*interpreter.column(0), *interpreter.column(1), *interpreter.column(2), *interpreter.column(3)}),
        testing::ElementsAre(2, 1, 6, 9));
}

TEST(Kernel, NeedlessWorkIsLeftOut) {
    const Builder builder;
    const Float x = load(Op::Attribute, 0);
    sqrt(x);
    const Float result = select(Float(1.0) < 2.0, x * (Float(3.0) - 2.0) + x * 0.0, exp(x));
    EXPECT_EQ(builder.finish({{0, result.index}}).code.size(), 1U);
}

TEST(Kernel, RangesHoldEveryResult) {
    const Builder builder;
    const Float x = load(Op::Attribute, 0);
    std::vector<Interval> slots(2);
    findOutputRanges(builder.finish({{0, (clamp(x, 0.0, 1.0) * -2.0 + 5.0).index}, {1, (1.0 / x).index}}), {},
                     {Interval(-4.0, 9.0)}, slots);
    EXPECT_EQ(slots[0].low, 3.0);
    EXPECT_EQ(slots[0].high, 5.0);
    EXPECT_TRUE(slots[1].contains(1e300));
}

} // namespace
} // namespace tests
