#include "base/Parallel.h"
#include "cpu/Lanes.h"
#include "support/Effects.h"

#include <hwy/targets.h>

#include <set>

namespace tests {
namespace {

osg::ref_ptr<Effect> busyEffect(int count) {
    return parseEmitter("capacity 200000; space world; Refill { count " + std::to_string(count) +
                        R"( }; Rate { perSecond 30000 }
        SphereShape; ConeVelocity { speed random(1 9) }; Lifetime { seconds random(0.05 0.4) }
        Palette { colors 1 0 0 1  0 1 0 1 }; Drag { linear random(0 40) }; Acceleration)");
}

TEST(Determinism, AnyNumberOfThreadsGivesOneHash) {
    const osg::ref_ptr<Effect> effect = busyEffect(100000);
    std::set<std::uint64_t> hashes;
    for (const unsigned int threads : {1U, 2U, 8U}) {
        Simulation::setMaxThreads(threads);
        // With more threads than cores, some join late.
        for (int run = 0; run < 300 && parallel::threadsSeen() < threads; ++run) hashes.insert(hashAt(effect, 0.25));
        EXPECT_GE(parallel::threadsSeen(), threads);
        EXPECT_TRUE(threads > 1 || parallel::threadsSeen() == 1);
    }
    Simulation::setMaxThreads(0);
    EXPECT_EQ(hashes.size(), 1U);
}

TEST(Determinism, EveryInstructionSetGivesOneHash) {
    const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
    if (targets.size() < 2) GTEST_SKIP() << "this build has loops for one instruction set of this processor";
    for (const osg::ref_ptr<Effect>& effect : {busyEffect(999), loadEffect(dataPath("effects/lesson19.osgt"))}) {
        std::set<std::uint64_t> hashes;
        for (const std::int64_t target : targets) {
            hwy::SetSupportedTargetsForTest(target);
            hashes.insert(hashAt(effect, 0.5));
            EXPECT_EQ(lanes::currentTarget(), target) << hwy::TargetName(target);
        }
        hwy::SetSupportedTargetsForTest(0);
        EXPECT_EQ(hashes.size(), 1U);
    }
}

TEST(Determinism, TheFrameRateChangesNothing) {
    const osg::ref_ptr<Effect> effect = busyEffect(500);
    for (const int framesPerSecond : {7, 144}) {
        Simulation simulation(effect);
        for (int frame = 0; frame <= framesPerSecond; ++frame)
            simulation.advanceTo(static_cast<double>(frame) / framesPerSecond);
        EXPECT_EQ(simulation.getHash(), hashAt(effect, 1.0));
    }
}

std::vector<Particle> bornOfTwinEmitters(std::uint32_t seed) {
    const osg::ref_ptr<Effect> effect =
        parseEffect("emitter { Burst { count 1 }; BoxShape }\nemitter { Burst { count 1 }; BoxShape }");
    return particlesAt(effect, 0.0, seed);
}

TEST(Determinism, EachEmitterHasItsOwnNumbers) {
    const std::vector<Particle> particles = bornOfTwinEmitters(0);
    EXPECT_NE(particles[0].position, particles[1].position);
}

TEST(Determinism, EachSeedHasItsOwnNumbers) {
    EXPECT_NE(bornOfTwinEmitters(0)[0].position, bornOfTwinEmitters(1)[0].position);
}

TEST(Seek, GivesTheStateOfAStraightRun) {
    for (const char* name : {"bench/fountain-100.osgt", "effects/lesson19.osgt"}) {
        const osg::ref_ptr<Effect> effect = loadEffect(dataPath(name));
        Simulation straight(effect);
        straight.advanceTo(7.0);
        Simulation sought(effect);
        for (const double time : {10.0, 2.0, 7.0}) sought.seek(time);
        EXPECT_EQ(sought.getHash(), straight.getHash()) << name;
        EXPECT_EQ(sought.getBornCount(), straight.getBornCount()) << name;
        EXPECT_TRUE(sought.isExact());
    }
}

TEST(Seek, ParticlesThatOutliveTheBudgetLeapToWhereTheyAre) {
    Simulation simulation(parseEmitter(
        "Burst { count 5000; time 100 }; Lifetime { seconds 1e9 }; BoxVelocity { velocity 6 0 0 }; Drag { linear 2 }"));
    simulation.seek(5000.0);
    EXPECT_FALSE(simulation.isExact());
    ASSERT_EQ(simulation.getCount(), 5000U);
    EXPECT_NEAR(simulation.getParticles()[0].age, 4900.0, 0.01);
    EXPECT_TRUE(isNear(simulation.getParticles()[0].position, {3, 0, 0}, 1e-4));
}

TEST(Seek, AFarSeekIsExactOnlyIfThePastIsForgotten) {
    Simulation fountain(loadEffect(dataPath("bench/fountain-100.osgt")));
    Simulation lesson(loadEffect(dataPath("effects/lesson19.osgt")));
    fountain.seek(30 * 86400.0);
    lesson.seek(30 * 86400.0);
    EXPECT_TRUE(fountain.isExact());
    EXPECT_EQ(fountain.getCount(), 100U);
    EXPECT_FALSE(lesson.isExact());
    EXPECT_EQ(lesson.getCount(), 1000U);
}

} // namespace
} // namespace tests
