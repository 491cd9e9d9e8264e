#include "counters/Heap.h"
#include "support/UpdatedScene.h"

namespace tests {
namespace {

/// A fighter on a globe that rolls, climbs and turns all the time, at about 250 m/s.
osg::Matrixd fighterAt(double time) {
    const double heading = 0.2 * time + 0.6 * std::sin(0.23 * time);
    return osg::Matrixd::rotate(1.3 * std::sin(0.9 * time) + 0.4 * std::sin(2.7 * time), osg::Y_AXIS,
                                0.5 * std::sin(0.4 * time), osg::X_AXIS, heading, osg::Z_AXIS) *
           osg::Matrixd::translate(4.1e6 + 1250.0 * std::cos(heading), 8.7e5 + 1250.0 * std::sin(heading),
                                   4.8e6 - 300.0 * std::cos(0.4 * time));
}

TEST(RecordSize, OfAManoeuvringAircraftIsUnderFourMegabytesAnHour) {
    Simulation simulation(parseEmitter("space world; Rate { perSecond 2 }; Lifetime { seconds 5 }"));
    simulation.setHistoryLength(3600.0);
    const std::int64_t before = heap::bytesInUse();
    std::vector<Particle> early;
    for (int frame = 0; frame <= 3600 * 60; ++frame) {
        simulation.setPlacement(fighterAt(frame / 60.0));
        simulation.advanceTo(frame / 60.0);
        if (frame == 600) early = simulation.getParticles();
    }
    const auto bytes = static_cast<double>(heap::bytesInUse() - before);
    RecordProperty("bytes", std::to_string(bytes));
    EXPECT_LT(bytes, 4e6);
    simulation.seek(10.0);
    EXPECT_TRUE(simulation.isExact());
    ASSERT_EQ(simulation.getCount(), 10U);
    for (std::size_t index = 0; index < early.size(); ++index)
        EXPECT_EQ(simulation.getParticles()[index].position, early[index].position);
}

TEST(RecordSize, ByDefaultStopsGrowingAfterAMinute) {
    Simulation simulation(parseEmitter("space world; Rate { perSecond 2*pace }", "parameter pace 1 range 0 2"));
    int frame = 0;
    const auto bytesAfter = [&](int minutes) {
        for (; frame <= minutes * 3600; ++frame) {
            simulation.setPlacement(fighterAt(frame / 60.0));
            simulation.setParameter("pace", 1.0 + std::sin(frame / 90.0));
            simulation.advanceTo(frame / 60.0);
        }
        return static_cast<double>(heap::bytesInUse());
    };
    const double early = bytesAfter(3);
    EXPECT_LT(bytesAfter(20) - early, 30e3);
}

TEST(Checkpoints, StayWithinTheirLimit) {
    Simulation simulation(
        parseEmitter("capacity 2500000; Burst { count 2500000 }; Lifetime { seconds 9 }; RadialVelocity"));
    const std::int64_t before = heap::bytesInUse();
    simulation.advanceTo(1.0);
    const std::int64_t oneCopy = heap::bytesInUse() - before;
    ASSERT_GT(oneCopy, 80e6);
    std::int64_t most = 0;
    for (int frame = 59; frame > 35; --frame) {
        simulation.advanceTo(frame / 60.0);
        most = std::max(most, heap::bytesInUse() - before);
    }
    EXPECT_GT(most, 2 * oneCopy);
    EXPECT_LT(most, 2 * oneCopy + (270 << 20));
}

TEST(Checkpoints, GoOnceTheClockHasLongGoneForwards) {
    UpdatedScene scene;
    scene.add(new ParticleNode(
        parseEmitter("capacity 51000; Rate { perSecond 10000 }; Lifetime { seconds 5 }; RadialVelocity")));
    const std::int64_t empty = heap::bytesInUse();
    scene.play(10.0);
    const std::int64_t steady = heap::bytesInUse() - empty;
    for (int frame = 599; frame > 500; --frame) scene.update(frame / 60.0);
    EXPECT_GT(heap::bytesInUse() - empty, 2 * steady);
    scene.play(30.0);
    EXPECT_LT(heap::bytesInUse() - empty, 3 * steady / 2);
}

} // namespace
} // namespace tests
