#include "pictures/Hosted.h"

#include <osgDB/ReadFile>

#include <iostream>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Clocks);

const std::string spray = "capacity 400; sorted false; Rate { perSecond 200 }; Lifetime { seconds random(1 2) }; "
                          "ConeVelocity { speed 4 }; Wander { }; Drag { }; Wind { }\n";

void playFrames(Hosted& host, double from, double to, double rate) {
    for (int frame = 0; from + frame / rate < to; ++frame) host.viewer().frame(from + frame / rate);
    host.viewer().frame(to);
}

TEST_P(Clocks, PausesSeeksAndJumpsAllAgreeWithAStraightRun) {
    Hosted host(nodeOf(spray), GetParam());
    playFrames(host, 0.0, 7.0, 10.0);
    const std::uint64_t straight = host.simulation().getHash();

    for (const double time : {10.0, 2.0, 7.0}) host.viewer().frame(time);
    EXPECT_EQ(host.simulation().getHash(), straight);

    host.node->setPaused(true);
    for (int frame = 0; frame < 300; ++frame) host.viewer().frame(7.0 + frame / 60.0);
    EXPECT_EQ(host.simulation().getHash(), straight);

    for (const double time : {10.0, 2.0, 7.0}) {
        host.node->seek(time);
        host.viewer().frame(20.0 + time);
        EXPECT_EQ(host.simulation().getHash() == straight, time == 7.0);
    }
}

TEST_P(Clocks, ThirtyDaysOnAreAsExactAsTheFirstMinute) {
    Hosted host(nodeOf("capacity 200; Rate { perSecond 70 }; Burst { count 3; cycles 0; interval 0.5 }; BoxVelocity { "
                       "velocity 1 0 0 }; Acceleration { }"),
                GetParam());
    const auto shapeAt = [&](double time) {
        host.viewer().frame(0.0);
        playFrames(host, time - 0.5, time, 144.0);
        std::vector<Particle> particles = host.particles();
        EXPECT_TRUE(host.simulation().isExact());
        return std::pair(particles, host.capture(time + 0.007));
    };
    const auto [early, earlyPicture] = shapeAt(30.0);
    const auto [late, latePicture] = shapeAt(30.0 * 86400.0);
    ASSERT_EQ(late.size(), early.size());
    for (std::size_t index = 0; index < late.size(); ++index)
        EXPECT_TRUE(isNear(late[index].position, early[index].position, 1e-5));
    EXPECT_LE(largestDifference(*earlyPicture, *latePicture), 1);
}

TEST_P(Clocks, TwoProcessesWithOneStartTimeShowTheSame) {
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    const auto watch = [&](double joins, double rate) {
        Hosted host(nodeOf(spray), GetParam());
        host.node->setStartTime(1000.0);
        if (joins < 1000.0) {
            EXPECT_EQ(Light(*host.capture(joins)).litPixels, 0);
        }
        playFrames(host, joins, 1006.004, rate);
        const Light light(*host.capture(1006.004));
        EXPECT_GT(light.litPixels, 100);
        return "hash " + std::to_string(host.simulation().getHash()) + " light " + std::to_string(light.total) + ";";
    };
    const std::string here = watch(999.0, 7.0);
    const auto joinLate = [&] {
        std::cerr << watch(1005.8, 144.0) << std::flush;
        std::_Exit(0);
    };
    EXPECT_EXIT(joinLate(), testing::ExitedWithCode(0), HasSubstr(here));
}

TEST_P(Clocks, PrewarmStartsItInFullFlow) {
    Hosted cold(nodeOf(spray), GetParam());
    cold.node->seek(3600.0);
    playFrames(cold, 0.0, 0.5, 10.0);
    Hosted warm(nodeOf(spray, "prewarm 3600"), GetParam());
    EXPECT_GT(Light(*warm.capture(0.0)).litPixels, 100);
    playFrames(warm, 0.0, 0.5, 10.0);
    EXPECT_EQ(warm.simulation().getTime(), 0.5);
    EXPECT_EQ(warm.simulation().getHash(), cold.simulation().getHash());
}

TEST_P(Clocks, AStopLetsTheLivingDieOutAndOutlastsAJump) {
    Hosted host(nodeOf("capacity 300; Rate { perSecond 100 }; Refill { count 20 }"), GetParam());
    playFrames(host, 0.0, 2.2, 10.0);
    host.node->stop();
    playFrames(host, 2.2, 2.7, 10.0);
    EXPECT_EQ(host.simulation().getCount(), 70U);
    EXPECT_FALSE(host.node->isFinished());
    host.viewer().frame(3.4);
    EXPECT_TRUE(host.node->isFinished());
    host.node->resume();
    host.viewer().frame(3.6);
    EXPECT_EQ(host.simulation().getCount(), 40U);

    host.node->stop();
    host.viewer().frame(3600.0);
    EXPECT_TRUE(host.node->isFinished());
    EXPECT_EQ(host.simulation().getCount(), 0U);
    host.viewer().frame(1.5);
    EXPECT_FALSE(host.simulation().isStopped());
    EXPECT_EQ(host.simulation().getCount(), 120U);
}

TEST_P(Clocks, OneShotsTellOfTheirEndOnceAndRemoveThemselves) {
    Hosted host(nodeOf("capacity 9; Burst { count 3; time 0.5; cycles 2; interval 2 }"), GetParam());
    std::vector<double> ends;
    host.node->setFinishedCallback([&](ParticleNode& node) { ends.push_back(node.getSimulation().getTime()); });
    const osg::ref_ptr hostsOwn = new osg::NodeCallback;
    host.root->setUpdateCallback(hostsOwn);
    for (int copy = 0; copy < 20; ++copy) {
        const osg::ref_ptr shot = new ParticleNode(host.node->getEffect());
        shot->setRemovesItself(true);
        host.mover->addChild(shot);
        host.root->addChild(shot);
    }
    playFrames(host, 0.0, 3.4, 10.0);
    EXPECT_EQ(host.mover->getNumChildren(), 21U);
    playFrames(host, 3.4, 5.0, 10.0);
    EXPECT_THAT(ends, testing::ElementsAre(testing::DoubleNear(3.55, 0.06)));
    EXPECT_EQ(host.mover->getNumChildren() + host.root->getNumChildren(), 2U);
    EXPECT_EQ(host.root->getUpdateCallback(), hostsOwn);
    EXPECT_EQ(hostsOwn->getNestedCallback(), nullptr);
}

TEST_P(Clocks, ASleeperWakesIntoTheRightPictureAtOnce) {
    const auto glance = [&](bool sleeps) {
        Hosted host(nodeOf(spray), GetParam());
        host.node->setSleepsWhileUnseen(sleeps);
        playFrames(host, 0.0, 1.0, 10.0);
        host.lookAt({1000, 0, 0});
        playFrames(host, 1.0, 9.0, 10.0);
        EXPECT_EQ(host.node->getSimulation().getTime() < 2.0, sleeps);
        host.lookAt({});
        return host.capture(9.1);
    };
    const osg::ref_ptr<osg::Image> woken = glance(true);
    EXPECT_GT(Light(*woken).litPixels, 100);
    EXPECT_EQ(largestDifference(*woken, *glance(false)), 0);
}

TEST(Clock, AnEffectTooHeavyForRealTimeTakesFourStepsAFrame) {
    const osg::ref_ptr<ParticleNode> node =
        nodeOf("capacity 20000; Burst { count 20000 }; Lifetime { seconds 1e8 }; Wander { }", "step 0.001");
    node->setSpeed(1e4);
    Hosted host(node, Backend::Cpu);
    host.lookAt({1e6, 0, 0});

    // Each step stands for a tenth of a microsecond of the viewer's time, so a millisecond is far too slow.
    const TestClock::Ticking slowMachine(0.001);
    const auto frameAt = [&](double time) {
        host.viewer().advance(time);
        host.viewer().getFrameStamp()->setReferenceTime(time);
        const double before = node->getSimulation().getTime();
        host.viewer().updateTraversal();
        return (node->getSimulation().getTime() - before) / 0.001;
    };
    frameAt(0.0);
    EXPECT_NEAR(frameAt(1e-6), 10.0, 1e-6);
    EXPECT_NEAR(frameAt(3e-6), 20.0, 1e-6);
    for (const double time : {1.0, 5.0, 60.0}) EXPECT_NEAR(frameAt(time), 4.0, 1e-6);
}

TEST(Clock, ItsSettingsAreSavedAndCloned) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(spray);
    node->setStartTime(-12.5);
    node->setRemovesItself(true);
    node->setSleepsWhileUnseen(true);
    setWind(*node, {0, 0, 9});
    const TemporaryFolder folder;
    ASSERT_EQ(toString(saveFile(*node, folder / "node.osgt")), "");
    for (const osg::ref_ptr<ParticleNode>& copy :
         {osg::ref_ptr(osg::clone(node.get())), osgDB::readRefFile<ParticleNode>(folder / "node.osgt")}) {
        ASSERT_TRUE(copy);
        EXPECT_EQ(copy->getStartTime(), -12.5);
        EXPECT_TRUE(copy->getRemovesItself() && copy->getSleepsWhileUnseen());
        Hosted host(copy, Backend::Cpu);
        host.viewer().frame(0.0);
        EXPECT_GT(momentsOf(host.particles()).mean.z(), 3.5);
    }
}

} // namespace

} // namespace tests
