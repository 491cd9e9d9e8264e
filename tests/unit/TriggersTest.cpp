#include "support/Effects.h"

#include <algorithm>

namespace tests {

namespace {

/// One particle that is thrown along X from 5 m up, at a step that is too long to hide any rounding to it.
std::string thrown(const std::string& triggers, const std::string& child = {}) {
    return "step 0.25\nemitter parent { Burst { count 1 }; Lifetime { seconds 1.9 }; PointShape { center 0 0 5 }\n"
           "BoxVelocity { velocity 3 0 0 }; Acceleration { acceleration 0 0 -2 }; Color { color 1 0.5 0.25 1 }\n" +
           triggers + "}\nemitter child { Lifetime { seconds 100 }\n" + child + "}";
}

osg::Vec3d thrownAt(double time) { return {3.0 * time, 0.0, 5.0 - time * time}; }

std::vector<Particle> ofEmitter(std::vector<Particle> particles, unsigned int emitter) {
    particles.erase(std::remove_if(particles.begin(), particles.end(),
                                   [&](const Particle& each) { return each.emitter != emitter; }),
                    particles.end());
    return particles;
}

TEST(SubEmitters, StartAtTheExactTimeAndPlaceOfEachKindOfEvent) {
    const std::map<std::string, double> moments{{"OnBirth {", 0.0}, {"OnDeath {", 1.9}, {"OnAge { seconds 0.6;", 0.6}};
    for (const auto& [trigger, moment] : moments) {
        const std::vector<Particle> children =
            ofEmitter(particlesAt(parseEffect(thrown(trigger + " do emit; target child; count 3 }")), 3.0), 1);
        ASSERT_EQ(children.size(), 3U) << trigger;
        EXPECT_NEAR(children[2].age, 3.0 - moment, 1e-5) << trigger;
        EXPECT_TRUE(isNear(children[2].position, thrownAt(moment), 1e-5)) << trigger;
    }
}

TEST(SubEmitters, StartWhereAStraightFlightCrossesAPlaneOrHits) {
    for (const char* trigger :
         {"OnPosition { center 0 0 0; do emit; target child }", "PlaneCollider; OnCollision { do emit; target child }",
          "PlaneCollider { response kill }; OnDeath { do emit; target child }"}) {
        const std::vector<Particle> children =
            ofEmitter(particlesAt(parseEffect(std::string("step 0.25\nemitter { Burst { count 1 }; PointShape { center "
                                                          "0 0 6 }; BoxVelocity { velocity 5 0 -10 }\n") +
                                              trigger + "}\nemitter child { Lifetime { seconds 9 } }"),
                                  2.0),
                      1);
        ASSERT_EQ(children.size(), 1U) << trigger;
        EXPECT_NEAR(children[0].age, 1.4, 1e-3) << trigger;
        EXPECT_TRUE(isNear(children[0].position, {3, 0, 0}, 2e-3)) << trigger;
    }
}

Particle inheritingChild() {
    return particlesAt(
               parseEffect(thrown(
                   "Tint { color 1 1 0.5 1 }; OnDeath { do emit; target child; inheritVelocity 0.5; inheritColor 1 }",
                   "BoxVelocity { velocity 0 1 0 }; Color { color 0.5 1 1 1 }")),
               3.0)
        .at(0);
}

TEST(SubEmitters, InheritVelocity) {
    const Particle child = inheritingChild();
    EXPECT_TRUE(isNear(child.velocity, {1.5, 1.0, -1.9}, 1e-5));
    EXPECT_TRUE(isNear(child.position, thrownAt(1.9) + osg::Vec3d(child.velocity) * 1.1, 1e-4));
}

TEST(SubEmitters, InheritTheColourAsItIsDrawn) {
    EXPECT_EQ(inheritingChild().color, osg::Vec4(0.5F, 0.5F, 0.125F, 1.0F));
}

TEST(SubEmitters, OnTheWayLeavesThemEvenlyOnTheCurvedPath) {
    const std::vector<Particle> children =
        particlesAt(parseEffect(thrown("OnTheWay { perSecond 20; do emit; target child }")), 3.0);
    ASSERT_EQ(children.size(), 38U);
    for (std::size_t index = 0; index < children.size(); ++index) {
        const double moment = (static_cast<double>(index) + 0.5) / 20.0;
        EXPECT_NEAR(children[index].age, 3.0 - moment, 1e-4);
        EXPECT_TRUE(isNear(children[index].position, thrownAt(moment), 0.011)) << index;
    }
}

TEST(SubEmitters, CrossBetweenSpaces) {
    Simulation simulation(parseEffect(thrown("OnDeath { do emit; target child }", "space world")));
    simulation.setPlacement(osg::Matrixd::translate(6378137, 0, 0));
    simulation.advanceTo(3.0);
    EXPECT_TRUE(isNear(simulation.getParticles().at(0).position, thrownAt(1.9) + osg::Vec3d(6378137, 0, 0), 1e-4));
}

TEST(SubEmitters, SeekExactly) {
    const osg::ref_ptr<Effect> fireworks = loadEffect(dataPath("effects/fireworks.osgt"));
    Simulation sought(fireworks);
    sought.seek(12.0);
    EXPECT_TRUE(sought.isExact());
    EXPECT_EQ(sought.getHash(), hashAt(fireworks, 12.0));
}

osg::ref_ptr<Effect> dividingCells() {
    return parseEffect(
        "emitter cells { capacity 500; Burst { count 1 }; Lifetime { seconds 0.05 }\n"
        "OnBirth { do emit; target cells; count 1000000 }; OnDeath { do emit; target cells; count 9 } }");
}

TEST(SubEmitters, ACycleIsBoundedByCapacity) {
    Simulation simulation(dividingCells());
    std::size_t most = 0;
    for (int step = 1; step <= 60; ++step) {
        simulation.advanceTo(step / 60.0);
        most = std::max(most, simulation.getCount());
    }
    EXPECT_EQ(most, 500U);
}

TEST(SubEmitters, ACycleEndsOnlyAfterAStop) {
    Simulation simulation(dividingCells());
    simulation.advanceTo(1.0);
    EXPECT_FALSE(simulation.isFinished());
    simulation.stop();
    simulation.advanceTo(1.2);
    EXPECT_TRUE(simulation.isFinished());
}

std::vector<Particle> inMidFlight(const std::string& triggers) {
    return particlesAt(parseEffect(thrown(triggers)), 1.5);
}

TEST(Triggers, KillRemovesTheParticle) {
    EXPECT_EQ(inMidFlight("OnSpeed { when above; speed 4 }").size(), 0U);
    EXPECT_EQ(inMidFlight("OnSpeed { when above; speed 4.5 }").size(), 1U);
}

TEST(Triggers, FreezeHoldsTheParticleWhereItIs) {
    EXPECT_TRUE(isNear(inMidFlight("OnAge { seconds 0.6; do freeze }").at(0).position, thrownAt(0.6), 1e-5));
}

TEST(Triggers, ApplyRunsABirthModuleOnTheParticle) {
    EXPECT_EQ(inMidFlight("Size big { width 7; enabled false }; OnAge { do apply; target big }").at(0).size, 7.0F);
}

TEST(Triggers, ApplyRunsAnUpdateModuleForOneStep) {
    EXPECT_NEAR(inMidFlight("Acceleration kick { acceleration 0 8 0; enabled false }; OnAge { do apply; target kick }")
                    .at(0)
                    .velocity.y(),
                2.0, 1e-5);
}

TEST(Triggers, ChanceIsTheSameAtAnyStep) {
    for (const char* step : {"step 0.01", "step 0.25"})
        EXPECT_NEAR(
            particlesAt(parseEmitter("Burst { count 10000 }; Lifetime { seconds 9 }; OnChance { perSecond 0.7 }", step),
                        2.0)
                .size(),
            10000.0 * std::exp(-1.4), 150.0);
}

using EmitterCounts = std::vector<std::size_t>;

EmitterCounts countsAt2(const std::string& trigger) {
    const std::vector<Particle> all = particlesAt(
        parseEffect("step 0.1\nemitter first { capacity 150; Rate stream { }; Lifetime { seconds 9 }\n" + trigger +
                    "}\nemitter second { enabled false; Rate { perSecond 10 }; Lifetime { seconds 9 } }\nemitter "
                    "third { Lifetime { seconds 9 } }"),
        2.0);
    return std::vector{ofEmitter(all, 0).size(), ofEmitter(all, 1).size(), ofEmitter(all, 2).size()};
}

TEST(Triggers, OfAnEmitterSwitchTheirTarget) {
    EXPECT_EQ(countsAt2("OnTime { seconds 0.5; do enable; target second }"), (EmitterCounts{150, 15, 0}));
    EXPECT_EQ(countsAt2("OnCount { births 30; do disable; target stream }"), (EmitterCounts{30, 0, 0}));
}

TEST(Triggers, OfAnEmitterStopItsBirths) {
    EXPECT_EQ(countsAt2("OnTime { seconds 1; do stop }"), (EmitterCounts{100, 0, 0}));
}

TEST(Triggers, OfAnEmitterEndIt) { EXPECT_EQ(countsAt2("OnTime { seconds 1; do end }"), (EmitterCounts{0, 0, 0})); }

TEST(Triggers, OfAnEmitterKillItsParticles) {
    EXPECT_EQ(countsAt2("OnTime { seconds 1.5; do kill }"), (EmitterCounts{50, 0, 0}));
}

TEST(Triggers, OfAnEmitterEmitFromTheirTarget) {
    EXPECT_EQ(countsAt2("OnPool { state full; do emit; target third; count 4 }"), (EmitterCounts{150, 0, 4}));
    EXPECT_EQ(countsAt2("OnTime { seconds 0.25; interval 0.5; do emit; target third }"), (EmitterCounts{150, 0, 4}));
}

TEST(Triggers, AnEmptyPoolStartsItsEmitterAgain) {
    Simulation simulation(parseEffect(
        "step 0.1\nemitter puff { Burst { count 5 }; Lifetime { seconds 0.95 }; OnPool { do enable; target puff } }"));
    simulation.advanceTo(3.5);
    EXPECT_EQ(simulation.getBornCount(), 20U);
    EXPECT_FALSE(simulation.isFinished());
}

TEST(Triggers, AnUnknownTargetIsAnError) {
    const LoadResult loaded = loadFile(
        TemporaryFolder().write("e.osgt", effectFile("emitter sparks {\nOnDeath { do emit; target spark } }")));
    EXPECT_THAT(toString(loaded.diagnostics), testing::AllOf(HasSubstr("e.osgt:9: error"), HasSubstr("'sparks'")));
}

TEST(Triggers, FieldsThatWouldDoNothingAreReported) {
    const auto messages = [](const std::string& trigger) {
        return toString(loadFile(TemporaryFolder().write("e.osgt", effectFile(thrown(trigger)))).diagnostics);
    };
    EXPECT_EQ(messages("OnDeath { target child }"), "");
    EXPECT_THAT(messages("OnAge { target child }"), HasSubstr("'do kill' does not use its target"));
    EXPECT_THAT(messages("OnAge { interval 0.1; do emit; target child }"), HasSubstr("needs 'once false'"));
}

TEST(Triggers, ARenamedTargetIsAnEdit) {
    const osg::ref_ptr<Effect> effect = parseEffect(thrown("OnDeath { target child }"));
    EXPECT_FALSE(hasErrors(Simulation(effect).getDiagnostics()));
    effect->getEmitters()[1]->setName("other");
    EXPECT_TRUE(hasErrors(Simulation(effect).getDiagnostics()));
}

} // namespace

} // namespace tests
