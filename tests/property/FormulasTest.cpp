#include "formula/Formula.h"
#include "support/Effects.h"
#include "support/FormulaMaker.h"

namespace tests {
namespace {

TEST(AnyFormula, ReadsBackAndIsFiniteAndWithinItsRange) {
    const FormulaScope scope{{{"p", 0.0, -2.0, 2.0, ""}, {"q", 0.0, 0.0, 1e9, ""}}};
    FormulaMaker maker(1, {"p", "q"});
    for (int trial = 0; trial < 3000; ++trial) {
        const std::string text = maker.make(1 + trial % 4);
        const Value value = Value::parse(text).value_or("refused");
        ASSERT_EQ(Value::parse(value.toString()), value) << text;
        const Formula formula(value.numbers.at(0), scope);
        ASSERT_FALSE(formula.error()) << text;
        ASSERT_LE(formula.range().magnitude(), 1e18) << text;
        for (const std::vector<double>& values :
             {std::vector{0.0, 0.0}, {-2.0, 1e9}, {2.0, 1e-20}, {0.3, 0.7}, {-1.0, 1.0}}) {
            const double result = formula.evaluate(values);
            const Interval range = formula.rangeFor(values);
            const double rounding = 1e-9 * (1.0 + formula.range().magnitude());
            ASSERT_GE(result, range.low - rounding) << text;
            ASSERT_LE(result, range.high + rounding) << text;
        }
    }
}

TEST(AnyFormula, KeepsAParticlesSizeFiniteAndWithinItsField) {
    FormulaMaker maker(
        2, {"p", "age", "life", "speed", "position.x", "velocity.z", "height", "time", "random(-1 1)", "pixels"});
    int played = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const std::string text = maker.make(3);
        const osg::ref_ptr<Effect> effect = parseEmitter(
            "Rate { perSecond 40 }; Size { width 1 }; SphereShape; RadialVelocity", "parameter p 0 range -1 1");
        effect->getEmitters()[0]->addModule("Resize", {{"factor", *Value::parse(text)}});
        if (hasErrors(effect->validate())) continue;
        ++played;
        const std::vector<Particle> particles = particlesAt(effect, 0.5);
        ASSERT_EQ(particles.size(), 20U) << text;
        for (const Particle& each : particles)
            ASSERT_TRUE(each.size > -1e-3F && each.size <= 1.001e6F) << text << " gives " << each.size;
    }
    EXPECT_GT(played, 100);
}

TEST(AnyText, IsRefusedWithACauseOrReadsBack) {
    FormulaMaker maker(3, {"p", "aim.xyz", "gradient(life 0: 1 p 0 1)", "a ? b : c"});
    std::mt19937 random(4);
    const std::string letters = " ()+-*/^<=!&|?:,.e1p\n\xFF";
    for (int trial = 0; trial < 10000; ++trial) {
        std::string text = maker.make(2);
        for (int change = 0; change < trial % 4; ++change)
            text.replace(random() % text.size(), random() % 2, 1, letters[random() % letters.size()]);
        std::string error;
        const std::optional<Value> value = Value::parse(text, &error);
        if (value) ASSERT_EQ(Value::parse(value->toString()), value) << text;
        else ASSERT_THAT(error, HasSubstr("(column ")) << text;
    }
}

} // namespace
} // namespace tests
