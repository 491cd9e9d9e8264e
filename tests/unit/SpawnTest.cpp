#include "support/Effects.h"

namespace tests {
namespace {

TEST(Rate, BirthsAreEvenlySpacedWithinSteps) {
    const std::vector<Particle> particles = particlesAt(parseEmitter("Rate { perSecond 1000 }"), 0.5);
    ASSERT_EQ(particles.size(), 500U);
    for (const Particle& particle : particles)
        EXPECT_NEAR(particle.age, 0.5 - (static_cast<double>(particle.id) + 0.5) / 1000.0, 1e-6);
}

TEST(Rate, FollowsItsCurve) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("Rate { perSecond curve(time 1: 0  2: 100) }; Lifetime { seconds 9 }");
    EXPECT_EQ(particlesAt(effect, 1.0).size(), 0U);
    EXPECT_EQ(particlesAt(effect, 1.8).size(), 32U);
    EXPECT_EQ(particlesAt(effect, 3.0).size(), 150U);
}

TEST(Rate, AParameterChangesOnlyTheFuture) {
    Simulation simulation(
        parseEmitter("Rate { perSecond 100*flow }; Lifetime { seconds 9 }", "parameter flow 1 range 0 5"));
    simulation.advanceTo(1.0);
    EXPECT_TRUE(simulation.setParameter("flow", 99.0));
    EXPECT_EQ(simulation.getParameter("flow"), 5.0);
    EXPECT_FALSE(simulation.setParameter("flow", std::nan("")));
    EXPECT_FALSE(simulation.setParameter("other", 1.0));
    simulation.advanceTo(2.0);
    simulation.setParameter("flow", 0.0);
    simulation.advanceTo(3.0);
    EXPECT_EQ(simulation.getCount(), 600U);
    EXPECT_EQ(simulation.getParticles().back().id, 599U);
}

TEST(Burst, ComesAtItsExactTimes) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 10; time 0.205; cycles 3; interval 0.1 }");
    EXPECT_EQ(particlesAt(effect, 0.2).size(), 0U);
    const std::vector<Particle> particles = particlesAt(effect, 0.9);
    ASSERT_EQ(particles.size(), 30U);
    EXPECT_NEAR(particles.front().age, 0.695, 1e-6);
    EXPECT_NEAR(particles.back().age, 0.495, 1e-6);
    EXPECT_EQ(particlesAt(parseEmitter("Burst { count 1; cycles 0; interval 0.005 }"), 0.1).size(), 21U);
}

TEST(Burst, WaitsForItsAction) {
    Simulation simulation(parseEmitter("Burst { count 7; action boom }"));
    simulation.advanceTo(1.0);
    EXPECT_EQ(simulation.getCount(), 0U);
    EXPECT_FALSE(simulation.trigger("other"));
    simulation.trigger("boom");
    simulation.trigger("boom");
    simulation.advanceTo(1.5);
    EXPECT_EQ(simulation.getCount(), 14U);
    EXPECT_EQ(simulation.getParticles().back().id, 13U);
}

TEST(Refill, KeepsEverySlotAliveBesideAStream) {
    Simulation simulation(
        parseEmitter("Refill { count 700 }; Rate { perSecond 600 }; Lifetime { seconds random(0.02 0.3) }"));
    for (int step = 0; step < 120; ++step) {
        simulation.advanceTo(step / 60.0);
        std::set<std::uint32_t> slots;
        for (const Particle& particle : simulation.getParticles())
            if (particle.id >> 56U == 0) slots.insert(static_cast<std::uint32_t>(particle.id));
        ASSERT_EQ(slots.size(), 700U);
    }
}

TEST(Capacity, IsNeverExceeded) {
    Simulation simulation(parseEmitter("capacity 300; Rate { perSecond 1e9 }; Lifetime { seconds random(0.05 0.2) }"));
    for (int step = 1; step < 60; ++step) {
        simulation.advanceTo(step / 60.0);
        ASSERT_EQ(simulation.getCount(), 300U);
    }
}

TEST(Enabled, MutedPartsDoNothing) {
    EXPECT_TRUE(particlesAt(parseEmitter("enabled false; Burst"), 0.1).empty());
    EXPECT_EQ(particlesAt(parseEmitter("Burst; Acceleration { enabled false }"), 0.5)[0].position, osg::Vec3d());
}

TEST(Rate, FollowsItsScheduleOfRuns) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("Rate { delay 1; duration 0.5; pause 1.5; cycles 3 }; Lifetime { seconds 20 }");
    for (const auto& [time, count] :
         std::map<double, std::size_t>{{1.0, 0}, {1.25, 25}, {3.0, 50}, {3.1, 60}, {10.0, 150}})
        EXPECT_EQ(particlesAt(effect, time).size(), count) << time;
}

class RandomRuns : public testing::Test {
protected:
    RandomRuns() { simulation.seek(100.0); }

    const osg::ref_ptr<Effect> effect =
        parseEmitter("Rate { duration 0.1; durationSpread 0.2; pause 0.2; pauseSpread 0.8; cycles 0 }");
    Simulation simulation{effect};
};

TEST_F(RandomRuns, KeepTheirAverage) { EXPECT_NEAR(simulation.getBornCount(), 2500, 400); }

TEST_F(RandomRuns, SeekExactly) { EXPECT_EQ(simulation.getHash(), hashAt(effect, 100.0)); }

} // namespace
} // namespace tests
