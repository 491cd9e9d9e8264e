#include "support/Effects.h"

namespace tests {
namespace {

TEST(Notation, ReadsEveryFormOfTheEarlierVersions) {
    const Value value = *Value::parse(
        "-1.5e2 random (8 12)*speed integer(-32 27) + shift 0.1 / slow gain curve(time 0:1 2: -3)*2 1 +p -2");
    const auto named = Scalar::parameter;
    EXPECT_EQ(value, Value({-150.0, Scalar::random(8, 12) * named("speed"), Scalar::integer(-32, 27) + named("shift"),
                            0.1 / named("slow"), named("gain"),
                            Scalar::curve(Scalar::Axis::Time, {{0, 1}, {2, -3}}) * 2.0, 1.0 + named("p"), -2.0}));
    EXPECT_EQ(Value::parse(value.toString()), value);
}

TEST(Notation, PrintsWhatItReads) {
    for (const std::string text : {"2*p*q",
                                   "1-p",
                                   "random(p q)",
                                   "curve(life  0: 1  1: 0)*random(1 2)",
                                   "(a+b)*c",
                                   "a-(b-c)",
                                   "a/(b*c)",
                                   "-a^2",
                                   "(-a)^2",
                                   "a^b^c",
                                   "(a^b)^c",
                                   "(-2)^a",
                                   "(-0)^a",
                                   "a*-2",
                                   "a<b&&!(c==d)||e",
                                   "if(a>=1 -b 2)",
                                   "0 -a 1-a",
                                   "curve(speed  0: 1  9: p)",
                                   "curve((speed)  0: 1)",
                                   "curve(age*2 smooth  -1: 0  1: -p  2: 1)",
                                   "gradient(life  0: 1 0.8 0.3 1  1: 0.2 0.4 1 0)*glow",
                                   "mix(gradient(heat smooth  0: 0 0 0 1  1: 4 2 1 p) tint.rgba q)"})
        EXPECT_EQ(Value::parse(text).value_or("refused").toString(), text);
}

TEST(Notation, HasOtherSpellings) {
    for (const auto& [text, usual] :
         std::map<std::string, std::string>{{"(0.5 + 2*sqrt(age))", "0.5+2*sqrt(age)"},
                                            {"(a -b)", "a-b"},
                                            {"min(a, b,1)", "min(a b 1)"},
                                            {"clamp(p,0,1)", "clamp(p 0 1)"},
                                            {"parent.xyz parent.gray", "parent.x parent.y parent.z parent.gray"},
                                            {"(a > 1 ? b : c ? 1 : 2)", "if(a>1 b if(c 1 2))"},
                                            {"aim.xyz*2+1", "aim.x*2+1 aim.y*2+1 aim.z*2+1"},
                                            {"2*3 1-2 1/0", "6 -1 0"},
                                            {"random()", "random(0 1)"}})
        EXPECT_EQ(Value::parse(text).value_or("refused").toString(), usual);
}

TEST(Notation, NamesTheCauseAndTheColumnOfEachMistake) {
    const std::map<std::string, std::string> mistakes{{"1,5", "comma"},
                                                      {"random(1,5 2,5)", "decimals with a point"},
                                                      {"lerp(1 2 p)", "write mix("},
                                                      {"nan", "not a finite"},
                                                      {"-inf", "not a finite"},
                                                      {"1e999", "not a finite"},
                                                      {"2*3m", "'3m' is not a finite number (column 3)"},
                                                      {"", "missing"},
                                                      {"random(1", "expected a number"},
                                                      {"randm(1 2)", "did you mean 'random'"},
                                                      {"1+sqrt(1 2)", "'sqrt' takes 1 number, not 2 (column 3)"},
                                                      {"curve(0: 1  1: 0)", "starts with what it runs over"},
                                                      {"curve(life 0 1)", "':'"},
                                                      {"gradient(life 0: 1 1 1  1: 0 0 0)", "needs 4 numbers"},
                                                      {"(a b)", "expected an operator or ')', found 'b)' (column 4)"},
                                                      {"2(a)", "missing before '('"},
                                                      {"a*", "expected a number at the end"},
                                                      {"aim.xyz*tint.rgba", "3 components, and another 4"},
                                                      {std::string(100000, '('), "allowed: 64 levels"},
                                                      {std::string(100000, '-'), "allowed: 64 levels"}};
    for (const auto& [text, cause] : mistakes) {
        std::string error;
        EXPECT_FALSE(Value::parse(text, &error)) << text;
        EXPECT_THAT(error, HasSubstr(cause)) << text.substr(0, 80);
    }
    std::string sum = "a";
    for (int term = 0; term < 100000; ++term) sum += "+a";
    std::string error;
    EXPECT_FALSE(Value::parse(sum, &error));
    EXPECT_THAT(error, HasSubstr("allowed: 500 terms"));
}

} // namespace
} // namespace tests
