#include "support/Effects.h"

namespace tests {
namespace {

TEST(Notation, ReadsEverySource) {
    const Value value =
        *Value::parse("-1.5e2 random(8 12)*speed integer(-32 27) + shift 0.1/slow gain curve(time 0:1 2: -3)*2");
    ASSERT_EQ(value.numbers.size(), 6U);
    EXPECT_EQ(value.numbers[0], Scalar(-150.0));
    EXPECT_EQ(value.numbers[1].high, 12.0);
    EXPECT_EQ(value.numbers[1].factor, "speed");
    EXPECT_EQ(value.numbers[2].source, Scalar::Source::Integer);
    EXPECT_EQ(value.numbers[2].offset, "shift");
    EXPECT_TRUE(value.numbers[3].divides);
    EXPECT_EQ(value.numbers[4], Scalar::parameter("gain"));
    EXPECT_EQ(value.numbers[5].points, (std::vector<osg::Vec2d>{{0, 1}, {2, -3}}));
    EXPECT_EQ(value.numbers[5].scale, 2.0);
    EXPECT_EQ(Value::parse(value.toString()), value);
}

TEST(Notation, AGradientIsFourCurves) {
    const std::string text = "gradient(life  0: 1 0.8 0.3 1  1: 0.2 0.4 1 0)*glow";
    const Value value = *Value::parse(text);
    ASSERT_EQ(value.numbers.size(), 4U);
    EXPECT_EQ(value.numbers[1].points, (std::vector<osg::Vec2d>{{0, 0.8}, {1, 0.4}}));
    EXPECT_EQ(value.numbers[3].factor, "glow");
    EXPECT_EQ(value.toString(), text);
}

TEST(Notation, NamesTheCauseOfEachMistake) {
    const std::map<std::string, std::string> mistakes{{"1,5", "comma"},
                                                      {"nan", "not a finite"},
                                                      {"-inf", "not a finite"},
                                                      {"1e999", "not a finite"},
                                                      {"3m", "'3m'"},
                                                      {"", "missing"},
                                                      {"random(1", "expected a number"},
                                                      {"randm(1 2)", "did you mean 'random'"},
                                                      {"curve(7 0:1)", "life, time, speed or a parameter"},
                                                      {"curve(life 0 1)", "':'"},
                                                      {"a*b", "one parameter only"},
                                                      {"1-2", "space is missing"},
                                                      {"aim.x5", "unknown component"},
                                                      {"1*1e300*1e300", "not a finite"},
                                                      {"1 + 2", "expected a name"}};
    for (const auto& [text, cause] : mistakes) {
        std::string error;
        EXPECT_FALSE(Value::parse(text, &error)) << text;
        EXPECT_THAT(error, HasSubstr(cause)) << text;
    }
}

TEST(Validation, AnEffectWithAnErrorRunsNothingUntilItIsMended) {
    const osg::ref_ptr effect = new Effect;
    Module* rate = effect->addEmitter()->addModule("Rate", {{"perSecond", std::nan("")}});
    EXPECT_THAT(toString(effect->validate()), HasSubstr("Rate, perSecond: 'nan' is not a finite number"));
    EXPECT_TRUE(particlesAt(effect, 1.0).empty());
    rate->set("perSecond", 10);
    EXPECT_TRUE(effect->validate().empty());
    EXPECT_EQ(particlesAt(effect, 0.5).size(), 5U);
}

TEST(Validation, EveryModuleIsValidByDefault) {
    for (const ModuleInfo* type : Module::getTypes()) {
        const osg::ref_ptr effect = new Effect;
        effect->addEmitter()->addModule(type->name);
        EXPECT_FALSE(hasErrors(effect->validate())) << toString(effect->validate());
    }
}

TEST(Validation, EveryModuleIsDescribed) {
    for (const ModuleInfo* type : Module::getTypes()) {
        EXPECT_FALSE(type->help.empty());
        for (const PropertyInfo& info : type->properties)
            EXPECT_FALSE(info.help.empty()) << type->name << " " << info.name;
    }
}

/// Copies an effect of 10 births a second, and then doubles the rate of the original.
osg::ref_ptr<Effect> copyBeforeAnEdit(const osg::CopyOp& depth) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate { perSecond 10 }");
    osg::ref_ptr copy = osg::clone(effect.get(), depth);
    effect->getEmitters()[0]->getModules()[0]->set("perSecond", 20);
    return copy;
}

TEST(Copies, ADeepCopyIsIndependent) {
    EXPECT_EQ(particlesAt(copyBeforeAnEdit(osg::CopyOp::DEEP_COPY_ALL), 0.5).size(), 5U);
}

TEST(Copies, AShallowCopySharesItsModules) {
    EXPECT_EQ(particlesAt(copyBeforeAnEdit(osg::CopyOp::SHALLOW_COPY), 0.5).size(), 10U);
}

} // namespace
} // namespace tests
