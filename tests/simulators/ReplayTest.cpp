#include "pictures/Hosted.h"

#include <osg/AnimationPath>

#include <random>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Replays);

osg::ref_ptr<Effect> missile(const std::string& more = {}) {
    return parseEmitter("capacity 4000; space world; Rate { perSecond 40*throttle }; Distance { perMeter 0.2 }; Burst "
                        "{ count 5; action flare }\n"
                        "Lifetime { seconds random(2 3) }; RadialVelocity { speed 3 }; Drag { linear 1 }\n" +
                            more,
                        "parameter throttle 1 range 0 2");
}

osg::Matrixd arcAt(double time) {
    return osg::Matrixd::rotate(0.2 * time, osg::Y_AXIS) *
           osg::Matrixd::translate(300.0 * time, 0.0, 80.0 * time - 10.0 * time * time);
}

testing::AssertionResult areSame(const std::vector<Particle>& actual, const std::vector<Particle>& expected) {
    if (actual.size() != expected.size())
        return testing::AssertionFailure() << actual.size() << " particles, not " << expected.size();
    for (std::size_t index = 0; index < actual.size(); ++index)
        if (actual[index].id != expected[index].id || !isNear(actual[index].position, expected[index].position, 0.01))
            return testing::AssertionFailure() << "particle " << index << " differs";
    return testing::AssertionSuccess();
}

/// What a host does before the frame of that number, at 50 frames a second.
void command(Hosted& host, int frame) {
    host.mover->setMatrix(arcAt(frame / 50.0));
    host.node->setParameter("throttle", 1.0 + 0.8 * std::sin(frame / 20.0));
    setWind(*host.root, {0.0, frame < 230 ? 2.0 : -9.0, 0.0});
    if (frame % 37 == 0) host.node->trigger("flare");
    if (frame == 240) host.node->stop();
    if (frame == 252) host.node->resume();
}

TEST_P(Replays, AClockThatGoesBackShowsWhatWasThereAndThenPlaysTheRecordOnce) {
    Hosted host(new ParticleNode(missile()), GetParam());
    std::map<int, std::vector<Particle>> seen;
    const auto show = [&](int frame) {
        command(host, frame);
        host.viewer().frame(frame / 50.0);
    };
    for (int frame = 0; frame <= 270; ++frame) {
        show(frame);
        if (frame > 220) seen[frame] = host.particles();
    }
    ASSERT_GT(seen[269].size(), 200U);
    for (const int back : {269, 250, 221}) {
        for (int frame = back; frame <= 270; ++frame) {
            show(frame);
            ASSERT_TRUE(areSame(host.particles(), seen[frame])) << "frame " << frame << " after going back to " << back;
            ASSERT_TRUE(host.node->getSimulation().isExact());
        }
    }
}

/// Plays random commands at random frame rates, and returns the hash at each frame's time.
std::map<double, std::uint64_t> playAtRandom(Simulation& simulation, std::mt19937& random, double until) {
    std::map<double, std::uint64_t> hashes;
    const auto chance = [&] { return std::uniform_real_distribution<>()(random); };
    for (double time = 0.0; time < until; time += 0.002 + 0.1 * chance() * chance()) {
        if (chance() < 0.1) simulation.setParameter("throttle", 2.0 * chance());
        if (chance() < 0.05) simulation.trigger("flare");
        if (chance() < 0.05) simulation.setWind({9.0 * chance(), 0.0, 0.0});
        if (chance() < 0.02) simulation.teleport();
        if (chance() < 0.02) simulation.stop();
        if (chance() < 0.1) simulation.resume();
        if (std::fmod(time, 4.0) < 3.0) simulation.setPlacement(arcAt(time));
        simulation.advanceTo(time);
        hashes[time] = simulation.getHash();
    }
    return hashes;
}

TEST(History, OfAWholeExerciseCanBeScrubbedToTheBit) {
    for (const std::string more : {"", "Refill { count 20 }", "OnTime { seconds 2; do kill }"}) {
        for (unsigned int seed = 0; seed < 4; ++seed) {
            std::mt19937 random(seed);
            const osg::ref_ptr<Effect> effect = missile(more);
            Simulation simulation(effect);
            simulation.setHistoryLength(60.0);
            const std::map<double, std::uint64_t> hashes = playAtRandom(simulation, random, 14.0);
            for (int turn = 0; turn < 12; ++turn) {
                const auto [time, hash] =
                    *std::next(hashes.begin(), static_cast<std::ptrdiff_t>(random() % hashes.size()));
                if (turn % 2 == 0) simulation.seek(time);
                else simulation.advanceTo(time);
                ASSERT_EQ(simulation.getHash(), hash) << more << ", seed " << seed << ", at " << time;
                ASSERT_TRUE(simulation.isExact());
            }
        }
    }
}

TEST(History, ByDefaultCoversOneMinuteAndOwnsUpToTheRest) {
    for (const std::string more : {"", "Refill { count 20 }"}) {
        std::mt19937 random(7);
        Simulation simulation(missile(more));
        const std::map<double, std::uint64_t> hashes = playAtRandom(simulation, random, 88.5);
        const auto [time, hash] = *hashes.upper_bound(hashes.rbegin()->first - 60.0);
        simulation.advanceTo(time);
        EXPECT_EQ(simulation.getHash(), hash) << more;
        EXPECT_TRUE(simulation.isExact());
        simulation.advanceTo(10.0);
        EXPECT_FALSE(simulation.isExact());
    }
    Simulation resting(missile());
    resting.advanceTo(90.0);
    resting.advanceTo(5.0);
    EXPECT_TRUE(resting.isExact());
}

TEST(History, LosesItsFutureToAnotherCommandOrPlace) {
    const auto play = [](Simulation& simulation, int from, int to, const std::function<void(int)>& host) {
        for (int frame = from; frame <= to; ++frame) {
            host(frame);
            simulation.advanceTo(frame / 60.0);
        }
    };
    for (const bool moves : {false, true}) {
        Simulation rewound(missile());
        Simulation straight(missile());
        const auto first = [&](int frame) {
            rewound.setPlacement(arcAt(frame / 60.0));
            if (frame == 110) rewound.trigger("flare");
        };
        const auto second = [&](Simulation& simulation) {
            return [&](int frame) {
                simulation.setPlacement(arcAt(frame / 60.0) *
                                        osg::Matrixd::translate(0, moves ? std::max(frame - 90, 0) : 0, 0));
                if (frame == 95 && !moves) simulation.setParameter("throttle", 0.3);
            };
        };
        play(rewound, 0, 120, first);
        play(rewound, 80, 130, second(rewound));
        play(straight, 0, 130, second(straight));
        EXPECT_TRUE(areSame(rewound.getParticles(), straight.getParticles())) << moves;
    }
}

TEST_P(Replays, AChannelThatJoinsLateIsGivenThePastAndShowsTheSameTrail) {
    const osg::ref_ptr path = new osg::AnimationPath;
    path->setLoopMode(osg::AnimationPath::NO_LOOPING);
    for (int key = 0; key <= 100; ++key)
        path->insert(100.0 + key / 10.0, {arcAt(key / 10.0).getTrans(), arcAt(key / 10.0).getRotate()});
    const auto watch = [&](const std::vector<double>& times) {
        Hosted host(new ParticleNode(missile()), GetParam());
        host.node->setStartTime(100.0);
        host.node->setPlacementFunction(followPath(*path, 100.0));
        host.node->setParameterAt(1.0, "throttle", 1.7);
        host.node->triggerAt(4.2, "flare");
        host.node->stopAt(5.0);
        for (const double time : times) {
            host.mover->setMatrix(arcAt(time));
            host.viewer().frame(100.0 + time);
        }
        EXPECT_TRUE(host.node->getSimulation().isExact());
        return host.particles();
    };
    std::vector<double> steady;
    for (int frame = 0; frame <= 180; ++frame) steady.push_back(frame / 30.0);
    const std::vector<Particle> expected = watch(steady);
    ASSERT_GT(expected.size(), 150U);
    EXPECT_TRUE(areSame(watch({6.0}), expected));
    EXPECT_TRUE(areSame(watch({0.0, 0.1, 6.0}), expected));
    EXPECT_TRUE(areSame(watch({9.0, 2.0, 6.0}), expected));
}

TEST(History, TakesACommandThatComesLate) {
    Simulation late(missile());
    Simulation early(missile());
    early.triggerAt(1.5, "flare");
    for (int frame = 0; frame <= 120; ++frame) {
        if (frame == 100) late.triggerAt(1.5, "flare");
        for (Simulation* each : {&late, &early}) {
            each->setPlacement(arcAt(frame / 60.0));
            each->advanceTo(frame / 60.0);
        }
    }
    EXPECT_EQ(late.getHash(), early.getHash());
    EXPECT_EQ(late.getBornCount(), 80 + 122 + 5);
}

} // namespace
} // namespace tests
