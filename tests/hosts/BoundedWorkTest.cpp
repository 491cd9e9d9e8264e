#include "pictures/Hosted.h"

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(BoundedWork);

TEST_P(BoundedWork, AnActionJustBeforeAnEditOrAChangeOfBackEndActsOnce) {
    for (const bool edits : {false, true}) {
        for (const int framesBetween : {0, 1}) {
            Hosted host(nodeOf("sorted false; Burst { count 7; action go }; Lifetime { seconds 9 }"), GetParam());
            for (const double time : {0.0, 1.0}) host.viewer().frame(time);
            host.node->trigger("go");
            if (framesBetween > 0) host.viewer().frame(1.05);
            if (edits) host.node->getEffect()->getEmitters()[0]->addModule("Drag");
            else host.node->setBackend(GetParam() == Backend::Cpu ? Backend::Gpu : Backend::Cpu);
            for (const double time : {1.1, 1.2}) host.viewer().frame(time);
            EXPECT_EQ(host.particles().size(), 7U) << edits << framesBetween;
        }
    }
}

TEST_P(BoundedWork, ASmallEffectIsCaughtUpAtOnceEvenAfterTheFrameHasRunOutOfTime) {
    const std::string plume = "sorted false; Rate { perSecond 20 }; Lifetime { seconds 3 }";
    Hosted host(nodeOf(plume), GetParam());
    host.viewer().frame(0.0);
    const TestClock::Ticking verySlowMachine(1.0);
    host.viewer().frame(10.0);
    EXPECT_TRUE(host.node->getSimulation().isExact());
    EXPECT_EQ(host.particles().size(), 60U);
}

const std::string costlyPlume =
    "visible false; capacity 41000; Rate { perSecond 1000 }; Lifetime { seconds 10 }; ConeVelocity; Drag";

TEST(ClockJumps, ACostlyOneEndsExactAfterSeveralFrames) {
    Hosted host(nodeOf(costlyPlume), Backend::Cpu);
    host.viewer().frame(0.0);
    const TestClock::Ticking slowMachine(0.005);
    double time = 90.0;
    int frames = 1;
    for (host.viewer().frame(time); !host.node->getSimulation().isExact() && frames < 100; ++frames)
        host.viewer().frame(time += 1.0 / 60.0);
    EXPECT_GT(frames, 3);
    EXPECT_LT(frames, 30);
    Simulation sought(host.node->getEffect());
    sought.seek(time);
    EXPECT_TRUE(sought.isExact());
    EXPECT_EQ(host.node->getSimulation().getHash(), sought.getHash());
}

TEST(ClockJumps, ACostlyOneTakesOneFrameOnAMachineThatIsFastEnough) {
    Hosted host(nodeOf(costlyPlume), Backend::Cpu);
    for (const double time : {0.0, 90.0}) host.viewer().frame(time);
    EXPECT_TRUE(host.node->getSimulation().isExact());
}

TEST(MemoryLimit, DropsBirthsWithAWarningAndCountsTrails) {
    const auto countWithin = [](const std::string& modules, std::size_t bytes) {
        Simulation simulation(parseEmitter("capacity 100000; Burst { count 100000 }; RadialVelocity; " + modules));
        simulation.setMemoryLimit(bytes);
        simulation.advanceTo(0.1);
        EXPECT_EQ(toString(simulation.getDiagnostics()).find("memory limit") != std::string::npos,
                  simulation.getCount() < 100000);
        return static_cast<double>(simulation.getCount());
    };
    EXPECT_EQ(countWithin("", 1U << 30U), 100000.0);
    // Nine columns of four bytes, three times over.
    EXPECT_NEAR(countWithin("", 1U << 20U), (1U << 20U) / 108.0, 300.0);
    EXPECT_LT(countWithin("Trails { points 64 }", 1U << 20U), (1U << 20U) / (3.0 * 64.0 * 12.0));
}

} // namespace
} // namespace tests
