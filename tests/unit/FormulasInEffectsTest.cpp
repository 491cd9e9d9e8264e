#include "kernel/CompiledEffect.h"
#include "support/Effects.h"
#include "support/UpdatedScene.h"

#include <osg/CoordinateSystemNode>

namespace tests {
namespace {

const std::string oneLasting = "Burst { count 1 }; Lifetime { seconds 10 }; Size { width 1 }\n";

std::string problemsOf(const std::string& body) {
    const TemporaryFolder folder;
    return toString(loadFile(folder.write("a.osgt", effectFile(body))).diagnostics);
}

TEST(Formulas, EachFunctionGivesItsClosedFormInAKernelAndOnTheHost) {
    const double p = 0.7;
    for (const auto& [text, expected] : std::map<std::string, double>{{"2*p*q", 4.2},
                                                                      {"1-p", 0.3},
                                                                      {"-p^2", -0.49},
                                                                      {"q^p", std::pow(3.0, p)},
                                                                      {"pow(p -2)", 1.0 / 0.49},
                                                                      {"log(q*100)", std::log(300.0)},
                                                                      {"log(p)", std::log(p)},
                                                                      {"exp(p)", std::exp(p)},
                                                                      {"sqrt(q)", std::sqrt(3.0)},
                                                                      {"sin(q)", std::sin(3.0)},
                                                                      {"cos(p*pi)", std::cos(p * osg::PI)},
                                                                      {"tan(p)", std::tan(p)},
                                                                      {"asin(p)", std::asin(p)},
                                                                      {"acos(-p)", std::acos(-p)},
                                                                      {"atan(q)", std::atan(3.0)},
                                                                      {"degrees(atan2(-q -q))", -135.0},
                                                                      {"radians(q)", osg::PI / 60.0},
                                                                      {"mod(-p 2)", 1.3},
                                                                      {"fract(q*p)", 0.1},
                                                                      {"floor(-p)+ceil(p)*2+round(p)*4", 5.0},
                                                                      {"sign(-p)+sign(zero)", -1.0},
                                                                      {"min(q 2 p)+max(p q)", 3.7},
                                                                      {"clamp(q 0 1)", 1.0},
                                                                      {"mix(10 20 p)", 17.0},
                                                                      {"step(1 q)", 1.0},
                                                                      {"smoothstep(0 1 p)", 0.784},
                                                                      {"length(q 4)", 5.0},
                                                                      {"(p<q)+(p>=q)*2+(q==3)*4+(p!=p)*8", 5.0},
                                                                      {"(p&&zero)+(p||zero)*2+!zero*4", 6.0},
                                                                      {"if(zero 1 q)", 3.0},
                                                                      {"curve(p*2 0: 0  2: q)", 2.1},
                                                                      {"curve(p smooth 0: 0  1: 1)", 0.784},
                                                                      {"curve(q smooth 0: 0  2: 2  4: 4  6: 6)", 3.0},
                                                                      {"q/zero", 0.0},
                                                                      {"zero/zero", 0.0},
                                                                      {"sqrt(-p)", 0.0},
                                                                      {"log(zero)", std::log(1e-18)},
                                                                      {"(-p)^p", 0.0},
                                                                      {"zero^zero", 1.0},
                                                                      {"tan(zero+pi/2)", 0.0},
                                                                      {"min(1/mix(1000 0.00001 min(q 1)) 50)", 50.0},
                                                                      {"sign(1/((1e9+1+q)-1e9))", 1.0},
                                                                      {"mod(p zero)", 0.0},
                                                                      {"min(exp(q*1e9)*1e18 7)", 7.0}}) {
        const osg::ref_ptr<Effect> effect =
            parseEmitter(oneLasting + "PointShape { center clamp(" + text + " -1000 1000) 0 0 }",
                         "parameter p 0.7 range -1 1; parameter q 3 range 0 9; parameter zero 0 range -1 1");
        EXPECT_NEAR(particlesAt(effect, 0.1).at(0).position.x(), expected, 3e-6 * (1.0 + std::abs(expected))) << text;
        const Formula formula(Value::parse(text)->numbers.at(0), {effect->getParameters()});
        EXPECT_NEAR(formula.evaluate(std::vector{p, 3.0, 0.0}), expected, 1e-6 * (1.0 + std::abs(expected))) << text;
    }
}

TEST(Formulas, ReadTheParticleAndItsEmitter) {
    const auto sizeBy = [](const std::string& formula, const std::string& space) {
        Simulation simulation(
            parseEmitter("space " + space +
                         "; origin 1 0 0; Burst { count 1 }; Lifetime { seconds 8 }; Size { width 2 }\n"
                         "PointShape { center 0 0 5 }; BoxVelocity { velocity 3 0 4 }; Resize { factor " +
                         formula + "/2 }"));
        simulation.setPlacementFunction([](double time) { return osg::Matrixd::translate(0.0, 30.0 * time, 100.0); });
        simulation.advanceTo(2.0);
        return simulation.getParticles().at(0).size;
    };
    for (const char* space : {"local", "world"})
        for (const auto& [formula, expected] : std::map<std::string, double>{{"age", 2.0},
                                                                             {"life", 0.25},
                                                                             {"lifetime", 8.0},
                                                                             {"time", 2.0},
                                                                             {"speed", 5.0},
                                                                             {"size", 2.0},
                                                                             {"position.x", 6.0},
                                                                             {"velocity.z", 4.0},
                                                                             {"height", 113.0},
                                                                             {"emitter.height", 100.0},
                                                                             {"emitter.speed", 30.0},
                                                                             {"(distance+1)", 1.0}})
            EXPECT_NEAR(sizeBy(formula, space), expected, 2e-3) << formula << " in " << space;
}

TEST(Formulas, HeightIsAboveTheGlobe) {
    UpdatedScene scene;
    const osg::ref_ptr node = new ParticleNode(
        parseEmitter("space world; Burst { count 1 }; PointShape { center 0 0 7 }; Size { width min(height 5000) }"));
    osg::Matrixd placement;
    osg::ref_ptr(new osg::EllipsoidModel)->computeLocalToWorldTransformFromLatLongHeight(0.8, 0.3, 1200.0, placement);
    scene.add(node)->setMatrix(placement);
    scene.play(0.5);
    EXPECT_NEAR(node->getSimulation().getParticles().at(0).size, 1207.0, 0.1);
}

TEST(Formulas, AParameterHidesAnInputButNotItsFullNameOrACurvesAxis) {
    const auto sizeBy = [](const std::string& formula) {
        return particlesAt(
                   parseEmitter(oneLasting + "BoxVelocity { velocity 0 0 5 }; Resize { factor " + formula + " }",
                                "parameter speed 2 range 0 9"),
                   1.0)
            .at(0)
            .size;
    };
    EXPECT_FLOAT_EQ(sizeBy("speed"), 2.0F);
    EXPECT_FLOAT_EQ(sizeBy("particle.speed"), 5.0F);
    EXPECT_FLOAT_EQ(sizeBy("curve(speed 0: 0  10: 10)"), 5.0F);
}

TEST(Formulas, EachRandomIsADrawOfItsOwn) {
    const auto particlesOf = [](const std::string& width) {
        return particlesAt(parseEmitter("Burst { count 3000 }; Size { width " + width + " }",
                                        "parameter p 2 range 0 3; parameter q 6 range 3 9"),
                           0.1);
    };
    expectUniform(particlesOf("random(p q)"), [](const Particle& each) { return (each.size - 2.0) / 4.0; });
    expectUniform(particlesOf("random(0 1)*random(0 1)"),
                  [](const Particle& each) { return each.size * (1.0 - std::log(each.size)); });
}

TEST(Formulas, NoiseIsSmoothAndFillsItsRange) {
    const Formula noise(Value::parse("noise(time 0.3*time -time)")->numbers[0], {});
    Interval seen;
    for (int index = 0; index < 30000; ++index) {
        seen = hull(seen, noise.evaluate({}, index * 0.01));
        ASSERT_NEAR(noise.evaluate({}, index * 0.01), noise.evaluate({}, (index + 1) * 0.01), 0.07);
    }
    EXPECT_LT(seen.low, -0.8);
    EXPECT_GT(seen.high, 0.8);
}

TEST(Formulas, CostWhatAModuleWouldByHand) {
    const auto lengthOf = [](const std::string& factor) {
        return CompiledEffect(*parseEmitter(oneLasting + "Resize { factor " + factor + " }", "parameter p 1 range 1 2"))
            .emitters.at(0)
            .render.code.size();
    };
    // Two constants, a division and a subtraction, with no guard.
    EXPECT_EQ(lengthOf("7-5/p"), lengthOf("p") + 4);
}

TEST(Formulas, AnErrorHasItsLineColumnAndCause) {
    const auto problemOf = [](const std::string& module) {
        return problemsOf("parameter flow 1 range 0 4\nemitter {\n" + module + "\n}");
    };
    EXPECT_THAT(problemOf("Resize { factor (1 +\n   2*flwo) }"),
                testing::ContainsRegex(":11: error: .*did you mean 'flow'.*column 6"));
    EXPECT_THAT(problemOf("Resize { factor (1 + sqrt(2)\n * ) }"),
                testing::ContainsRegex(":11: error: factor: expected a number.*column 4"));
    EXPECT_THAT(problemOf("Size{width 1+age}"),
                testing::ContainsRegex("'age' cannot be used here: .*at birth.*column 14"));
    EXPECT_THAT(problemOf("Drag { linear distance }"), HasSubstr("cameras never change the simulation"));
    EXPECT_THAT(problemOf("Rate { perSecond emitter.speed }"), HasSubstr("births are planned before"));
    EXPECT_THAT(problemOf("Rate { perSecond 9+sin(time*flow) }"), HasSubstr("a * f(time) + b"));
    EXPECT_THAT(problemOf("capacity 10*flow"), HasSubstr("takes plain numbers only"));
    EXPECT_THAT(problemOf("Size { width 1-flow }"), HasSubstr("it can reach -3"));
    EXPECT_THAT(problemOf("Set { value flow }"), HasSubstr("has the name of a parameter"));
    EXPECT_THAT(problemOf("Set { value heat }; Size { width parent.heat }"),
                HasSubstr("no emitter that has that value emits into it"));
    EXPECT_THAT(problemOf("Size { width 2*m }; Set { value m; to 2 }"), HasSubstr("warning: Size: it reads 'm' as 0"));
    EXPECT_EQ(problemOf("Resize { factor 1-age }; Rate { perSecond 9*exp(-time)*flow*(1+sin(time))/(1+time)+flow }"),
              "");
}

TEST(Formulas, ComeBackFromEachEncoding) {
    const osg::ref_ptr<Effect> effect = parseEmitter(
        oneLasting + "Resize { factor if(age<1&&!(life>0.5)||age>=9 2 curve(age smooth 0: 1  9: random(2 3))) }");
    const TemporaryFolder folder;
    for (const char* name : {"a.osgt", "a.osgb", "a.osgx"}) {
        ASSERT_EQ(toString(saveFile(*effect, folder / name)), "");
        EXPECT_EQ(loadEffect(folder / name)->getEmitters()[0]->getModules()[3]->get("factor"),
                  effect->getEmitters()[0]->getModules()[3]->get("factor"));
    }
}

TEST(Formulas, ARateIsIntegratedAndASeekGivesTheSameParticles) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("Rate { perSecond 100*flow*(1+sin(time))+10 }", "parameter flow 2 range 0 4");
    Simulation simulation(effect);
    for (const double time : {1.0, 7.3, 100.0}) {
        simulation.advanceTo(time);
        EXPECT_NEAR(simulation.getBornCount(), 210.0 * time + 200.0 * (1.0 - std::cos(time)), 1.0);
    }
    Simulation sought(effect);
    sought.seek(100.0);
    EXPECT_EQ(sought.getHash(), simulation.getHash());
    sought.seek(1e7);
    EXPECT_GT(sought.getCount(), 9U);
    EXPECT_LT(sought.getCount(), 411U);

    Simulation ending(parseEmitter("Rate { perSecond if(time<0.5 100 -5) }"));
    ending.advanceTo(2.0);
    EXPECT_EQ(ending.getBornCount(), 50U);
    EXPECT_TRUE(ending.isFinished());
}

TEST(Formulas, TimesAndTheSizeOfEddiesTakeParameters) {
    const auto hashWith = [](const std::string& p) {
        Simulation simulation(parseEmitter("Burst { count 5; time " + p + "/2; interval " + p +
                                               "/4; cycles 3 }; Lifetime { seconds 9 }\n"
                                               "Rate { delay " +
                                               p + "/4; duration " + p + "/8; pause " + p +
                                               "; cycles 0 }; SphereShape\n"
                                               "Turbulence { size " +
                                               p + " }; OnTime { seconds " + p + "*2; do stop }",
                                           "parameter p 1 range 0.5 2"));
        simulation.setParameter("p", 2.0);
        simulation.seek(5.0);
        return std::pair(simulation.getBornCount(), simulation.getHash());
    };
    EXPECT_EQ(hashWith("p"), hashWith("2"));
    EXPECT_EQ(hashWith("p").first, 65U);

    // Half the size at half the distance is the same field.
    const auto pushAt = [](double size) {
        const osg::ref_ptr<Effect> effect = parseEmitter(
            oneLasting + "PointShape { center 0.3*p 0.1*p 0 }; Turbulence { size p }", "parameter p 1 range 0.5 2");
        Simulation simulation(effect);
        simulation.setParameter("p", size);
        simulation.seek(0.05);
        return osg::Vec3d(simulation.getParticles().at(0).velocity);
    };
    EXPECT_TRUE(isNear(pushAt(1.0), pushAt(2.0), 0.05 * pushAt(2.0).length()));
}

TEST(Values, AreSetAtBirthAndByATriggerAndPassToChildren) {
    const osg::ref_ptr<Effect> effect = parseEffect(R"(
        emitter shells { Burst { count 20 }; Set { value mass; to random(1 2) }; Lifetime { seconds 1 }; Size { width mass }; PointShape { center mass 0 0 }
          Set heavier { value mass; to mass+10*age; enabled false }; OnAge { seconds 0.499; do apply; target heavier }
          Tint { color 1 1 1 mass/100 }; OnDeath { do emit; target stars } }
        emitter stars { Lifetime { seconds parent.mass }; Size { width parent.mass } })");
    for (const Particle& shell : particlesAt(effect, 0.25)) EXPECT_NEAR(shell.color.a() * 100.0, shell.size, 1e-4);
    for (const Particle& shell : particlesAt(effect, 0.75))
        EXPECT_NEAR(shell.color.a() * 100.0, shell.size + 5.0, 1e-3);
    const std::vector<Particle> stars = particlesAt(effect, 6.0);
    ASSERT_EQ(stars.size(), 20U);
    for (const Particle& star : stars) EXPECT_NEAR(star.size, star.position.x() + 5.0, 1e-3);
    Simulation sought(effect);
    sought.seek(6.0);
    EXPECT_EQ(sought.getCount(), 20U);
}

TEST(Formulas, ABoundFollowsASizeThatGrowsWithSpeedOrTime) {
    for (const std::string factor : {"1+speed", "1+time", "1+2*sqrt(age)", "2+noise(time position.x)", "1+bulk"}) {
        UpdatedScene scene;
        const osg::ref_ptr node =
            new ParticleNode(parseEmitter("Rate; Lifetime { seconds 2 }; Size { width 1 }; Set { value bulk; to "
                                          "random(0 9) }; Acceleration; Resize { factor " +
                                          factor + " }"));
        scene.add(node);
        scene.play(6.0, [&](double) {
            const osg::BoundingSphere& bound = node->getBound();
            for (const Particle& each : node->getSimulation().getParticles())
                ASSERT_LE((each.position - bound.center()).length() + each.size / 2, bound.radius()) << factor;
        });
        EXPECT_LT(node->getBound().radius(), 100.0) << factor;
        EXPECT_EQ(toString(node->getDiagnostics()), "");
    }
    EXPECT_EQ(toString(Simulation(parseEmitter("Rate; Size { width 1+time }")).getDiagnostics()), "");
    EXPECT_THAT(toString(Simulation(parseEmitter("Rate; Size { width emitter.speed }")).getDiagnostics()),
                HasSubstr("no upper limit"));
}

TEST(ADisabledSet, HasItsNameChecked) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("Set s { value q; enabled false }; OnBirth { do apply; target s }");
    effect->getEmitters()[0]->getModules()[0]->set("value", "x");
    EXPECT_THAT(toString(effect->validate()), HasSubstr("'x' cannot name a value"));
}

TEST(Conflicts, KnowWhatFadeRateSetsAndFanVelocityReads) {
    const auto warningsOf = [](const std::string& modules) {
        return toString(
            loadFile(TemporaryFolder().write("a.osgt", effectFile("emitter { Rate; " + modules + " }"))).diagnostics);
    };
    EXPECT_THAT(warningsOf("Lifetime; FadeRate"), HasSubstr("FadeRate"));
    EXPECT_EQ(warningsOf("DiscShape; FanVelocity; PointShape"), "");
}

} // namespace
} // namespace tests
