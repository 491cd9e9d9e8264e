#include "sim/replay/Player.h"
#include "sim/replay/PlayerOwner.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/Surroundings.h>
#include <osgParticleLesson/internal/WorkCounts.h>

#include <osg/Geometry>

#include <map>

namespace tests {
namespace {

/// One node on a transform, which remembers the hash of each frame.
class Recorded : public UpdatedScene {
public:
    Recorded(const osg::ref_ptr<ParticleNode>& shown, double history) : node(shown), mover(add(shown)) {
        node->setHistoryLength(history);
    }

    const Simulation& simulation() const { return node->getSimulation(); }

    void record(int first, int last, const std::function<void(int)>& host = {}) {
        for (int frame = first; frame <= last; ++frame) {
            if (host) host(frame);
            update(frame / 60.0);
            _hashes[frame] = simulation().getHash();
        }
    }

    testing::AssertionResult showsAgain(int frame) {
        update(frame / 60.0);
        if (!simulation().isExact()) return testing::AssertionFailure() << "frame " << frame << " is not exact";
        if (simulation().getHash() == _hashes.at(frame)) return testing::AssertionSuccess();
        return testing::AssertionFailure()
               << "frame " << frame << " differs, with " << simulation().getCount() << " particles";
    }

    osg::ref_ptr<ParticleNode> node;
    osg::MatrixTransform* mover;

private:
    std::map<int, std::uint64_t> _hashes;
};

osg::ref_ptr<ParticleNode> trailNode() {
    return new ParticleNode(parseEmitter("space world; Rate { perSecond 60 }; Lifetime { seconds 5 }"));
}

double lengthAlongX(const Simulation& simulation) {
    osg::BoundingBoxd box;
    for (const Particle& each : simulation.getParticles()) box.expandBy(each.position);
    return box.xMax() - box.xMin();
}

TEST(Records, HoldSpeedsAndPauses) {
    Recorded scene(presetNode("smoke"), 100.0);
    scene.record(0, 900, [&](int frame) {
        if (frame == 402) scene.node->setSpeed(0.5);
        if (frame == 600 || frame == 700) scene.node->setPaused(frame == 600);
    });
    ASSERT_TRUE(scene.showsAgain(200));
    EXPECT_NEAR(scene.simulation().getTime(), 200 / 60.0, 1e-9);
    EXPECT_EQ(scene.node->getSpeed(), 1.0);
    for (const int frame : {650, 401, 500, 899, 701, 3, 900}) {
        EXPECT_TRUE(scene.showsAgain(frame));
        EXPECT_EQ(scene.node->isPaused(), frame == 650);
    }
}

TEST(Records, OfSpeedsAndPausesOutlastAHostThatRestoresThemAsItScrubs) {
    for (const std::optional<double> start : {std::optional<double>(), std::optional(1.0)}) {
        Recorded scene(presetNode("smoke"), 100.0);
        scene.node->setStartTime(start);
        double last = 0.0;
        const auto restore = [&](int frame) {
            scene.node->setSpeed(frame >= 100 && frame < 200 ? 0.5 : 1.0);
            scene.node->setPaused(frame >= 240 && frame < 420);
            scene.node->setParameter("intensity", 1.0 + 0.1 * std::floor(frame / 50.0));
        };
        scene.record(0, 600, [&](int frame) {
            EXPECT_GE(scene.simulation().getTime(), std::exchange(last, scene.simulation().getTime()));
            restore(frame);
        });
        std::vector<int> frames{70, 360, 540, 150};
        for (int frame = 599; frame > 60; --frame) frames.push_back(frame);
        for (int frame = 60; frame <= 600; ++frame) frames.push_back(frame);
        for (const int frame : frames) {
            restore(frame);
            ASSERT_TRUE(scene.showsAgain(frame));
        }
    }
}

TEST(Records, OutlastWhatChangedWhileTheEffectWasFinishedOrHadYetToStart) {
    Recorded scene(presetNode("tailpipe"), 0.0);
    scene.node->setStartTime(2.0);
    const auto drive = [&](int frame) {
        moveTo(*scene.mover, {0.1 * frame, 0.0, 0.0});
        setWind(*scene.root, {std::floor(frame / 45.0), 0.0, 0.0});
    };
    scene.record(0, 1800, [&](int frame) {
        drive(frame);
        if (frame == 200 || frame == 1100) scene.node->stop();
        if (frame == 900) scene.node->resume();
    });
    ASSERT_TRUE(scene.node->isFinished());
    ASSERT_TRUE(scene.showsAgain(1000));
    for (int frame = 10; frame < 1150; ++frame) {
        drive(frame);
        ASSERT_TRUE(scene.showsAgain(frame));
    }
    EXPECT_GT(scene.simulation().getCount(), 10U);
}

TEST(Records, ThatLackSomethingAreNotCalledExact) {
    const std::vector<std::function<void(Recorded&)>> changes{
        [](Recorded& scene) { scene.node->getEffect()->set("description", "edited"); },
        [](Recorded& scene) { scene.node->setSpawnsOnly(true); },
        [](Recorded& scene) { static_cast<osg::MatrixTransform&>(*scene.root->getChild(1)).setMatrix({}); }};
    for (const auto& change : changes) {
        Recorded scene(presetNode("sparks"), 100.0);
        setScenery(*scene.mover,
                   scene.add(osg::createTexturedQuadGeometry({-50, -50, 0}, {100, 0, 0}, {0, 100, 0}), {0, 0, -1}));
        scene.record(0, 600, [&](int frame) {
            moveTo(*scene.mover, {0.01 * frame, 0.0, 0.0});
            if (frame == 500) change(scene);
        });
        scene.update(1.0);
        scene.play(6.0, [&](double) { ASSERT_FALSE(scene.simulation().isExact()); });
    }
}

TEST(Records, HoldAStop) {
    for (const double history : {0.0, 100.0}) {
        Recorded scene(presetNode("fire"), history);
        scene.record(0, 660, [&](int frame) {
            if (frame == 600) scene.node->stop();
        });
        ASSERT_TRUE(scene.showsAgain(300));
        EXPECT_FALSE(scene.simulation().isStopped());
        scene.play(25.0);
        EXPECT_TRUE(scene.node->isFinished());
    }
}

TEST(Records, HoldWindThatIsGivenATime) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 1 }; Lifetime { seconds 9 }; Drag { linear 2 }");
    Simulation late(effect);
    late.advanceTo(2.0);
    late.setWindAt(1.0, {3.0, 0.0, 0.0});
    EXPECT_FALSE(late.isExact());
    late.advanceTo(2.0);
    EXPECT_TRUE(late.isExact());
    EXPECT_TRUE(isNear(late.getParticles()[0].velocity, {3.0 * (1.0 - std::exp(-2.0)), 0.0, 0.0}, 1e-3));
}

TEST(Records, OfAnEffectThatHasFinishedKeepItsInputs) {
    for (const char* name : {"impactearth", "flares"}) {
        Recorded scene(presetNode(name), 100.0);
        scene.record(0, 1500, [&](int frame) {
            moveTo(*scene.mover, {std::min(0.5 * frame, 100.0), 0.0, frame > 1400 ? 70.0 : 0.0});
            scene.node->setParameter("size", frame < 30 ? 1.0 : frame < 1450 ? 1.5 : 0.5);
            setWind(*scene.root, {0.0, std::floor(frame / 100.0), 0.0});
            if (frame == 200) scene.node->stop();
        });
        ASSERT_TRUE(scene.node->isFinished()) << name;
        for (const int frame : {90, 1500, 20, 1200, 150}) EXPECT_TRUE(scene.showsAgain(frame)) << name;
        EXPECT_GT(scene.simulation().getCount(), 0U);
    }
}

TEST(OneShots, WaitForTheirOwnMoment) {
    Recorded scene(presetNode("explosion"), 0.0);
    scene.record(6000, 6030);
    scene.update(50.0);
    scene.play(
        49.0, [&](double) { ASSERT_EQ(scene.simulation().getTime(), 0.0); }, 5.0);
    EXPECT_TRUE(scene.showsAgain(6030));
    EXPECT_GT(scene.simulation().getCount(), 50U);
}

TEST(OneShots, ThatRemoveThemselvesStayUntilTheirHistoryHasRunOut) {
    Recorded scene(presetNode("explosion"), 30.0);
    scene.node->setRemovesItself(true);
    int end = 0;
    for (; !scene.node->isFinished(); ++end) scene.record(end, end);
    scene.record(end, end + 1700);
    EXPECT_TRUE(scene.showsAgain(60));
    scene.play((end + 1700) / 60.0);
    EXPECT_EQ(scene.node->getNumParents(), 1U);
    scene.play(1.0);
    EXPECT_EQ(scene.node->getNumParents(), 0U);
}

TEST(EndlessEffects, WithNoHistoryGoOnWhenTheClockIsReset) {
    Recorded scene(trailNode(), 0.0);
    scene.record(6000, 6300);
    scene.update(0.0);
    scene.play(2.0);
    EXPECT_EQ(scene.simulation().getCount(), 120U);
}

TEST(Trails, GoBackOneMinuteByDefaultAndAreContinuedBeyondThat) {
    Recorded scene(trailNode(), 0.0);
    const auto fly = [&](int frame) { moveTo(*scene.mover, {frame * 2.0, 0.0, 0.0}); };
    scene.record(0, 9000, fly);
    for (const int frame : {8400, 5401}) {
        fly(frame);
        EXPECT_TRUE(scene.showsAgain(frame));
    }
    fly(1200);
    scene.update(20.0);
    EXPECT_FALSE(scene.simulation().isExact());
    EXPECT_NEAR(lengthAlongX(scene.simulation()), 598.0, 0.1);
    EXPECT_NEAR(momentsOf(scene.simulation().getParticles()).mean.x(), 2100.0, 0.1);
}

osg::Vec3d turnAt(double frame) { return {900.0 * std::cos(frame / 200.0), 900.0 * std::sin(frame / 200.0), 0.0}; }

TEST(Replaying, ErasesNothingForPositionsThatAreRoundedOrAFrameLate) {
    const std::vector<std::function<osg::Vec3d(int)>> paths{
        [](int frame) { return turnAt(frame) + osg::Vec3d(0.02, 0.0, 0.0); },
        [](int frame) { return turnAt(frame - 1); },
        [](int frame) {
            return osg::Vec3d(osg::Vec3f(turnAt(frame) + osg::Vec3d(4e6, 0, 0))) - osg::Vec3d(4e6, 0, 0);
        }};
    for (const auto& path : paths) {
        Recorded scene(presetNode("impactearth"), 100.0);
        scene.node->setSpawnsOnly(true);
        scene.record(0, 600, [&](int frame) {
            moveTo(*scene.mover, turnAt(frame));
            if (frame % 20 == 0) scene.node->spawn({{0.0, 0.0, -1.0}});
        });
        for (int frame = 195; frame < 225; ++frame) {
            moveTo(*scene.mover, path(frame));
            if (frame % 20 == 1) scene.node->spawn({{0.01, 0.0, -1.0}});
            EXPECT_TRUE(scene.showsAgain(frame));
        }
        EXPECT_TRUE(scene.showsAgain(590));
    }
}

/// Spawns ten times a second, once the update has reached the node.
struct Gun : osg::NodeCallback {
    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        for (; shots <= 10.0 * visitor->getFrameStamp()->getSimulationTime(); ++shots)
            static_cast<ParticleNode*>(node)->spawn({{5.0 * shots, 0.0, 0.0}});
        traverse(node, visitor);
    }

    int shots = 0;
};

TEST(Replaying, ErasesNothingForACommandThatCameJustBeforeTheClockWentBack) {
    for (const bool isInUpdate : {true, false}) {
        Recorded scene(presetNode("impactearth"), isInUpdate ? 0.0 : 100.0);
        scene.node->setSpawnsOnly(true);
        scene.node->addUpdateCallback(new Gun);
        scene.record(0, isInUpdate ? 600 : 603);
        const std::uint64_t bornOfEach = scene.simulation().getBornCount() / (isInUpdate ? 100 : 101);
        if (!isInUpdate) scene.node->spawn({{0.0, 50.0, 0.0}});
        for (const int frame : {120, 500, 600}) EXPECT_TRUE(scene.showsAgain(frame));
        const std::uint64_t before = scene.simulation().getBornCount();
        scene.play(5.0 / 60.0);
        EXPECT_NEAR(static_cast<double>(scene.simulation().getBornCount() - before) / static_cast<double>(bornOfEach),
                    isInUpdate ? 1.0 : 2.0, 0.4);
    }
}

std::uint64_t launchesOf(const std::function<void()>& work) { return internal::countWork(work).kernelLaunches; }

TEST(Replaying, GoesBackAsFarAsTheLivesThatItsParametersHaveGiven) {
    const auto launchesOfASeek = [](double longest) {
        Recorded scene(new ParticleNode(parseEmitter("Rate { perSecond 20 }; Lifetime { seconds span }; RadialVelocity",
                                                     "parameter span 1 range 1 600")),
                       100.0);
        scene.record(0, 3000, [&](int frame) { scene.node->setParameter("span", frame / 100 == 15 ? longest : 1.5); });
        return launchesOf([&] { EXPECT_TRUE(scene.showsAgain(2000)) << longest; });
    };
    EXPECT_LT(5 * launchesOfASeek(2.0), launchesOfASeek(20.0));
}

TEST(Replaying, BackwardsTakesAFewStepsForEachFrame) {
    Recorded scene(presetNode("missile"), 100.0);
    const auto fly = [&](int frame) { moveTo(*scene.mover, turnAt(frame)); };
    scene.record(0, 2400, fly);
    const std::uint64_t forwards = launchesOf([&] { scene.record(2401, 3600, fly); });
    const std::uint64_t backwards = launchesOf([&] {
        for (int frame = 3599; frame >= 2400; --frame) {
            fly(frame);
            ASSERT_TRUE(scene.showsAgain(frame));
        }
    });
    EXPECT_LT(backwards, 9 * forwards);
}

TEST(LateSpawns, ArePlayedAloneAndGiveThePunctualResult) {
    const osg::ref_ptr<Effect> effect = loadEffect(dataPath("effects/impactearth.osgt"));
    const auto play = [&](int delay) {
        Simulation simulation(effect);
        simulation.setSpawnsOnly(true);
        const std::uint64_t launches = launchesOf([&] {
            for (int frame = 1; frame <= 306; ++frame) {
                for (int shot = 0; shot < 3 && frame > delay && frame - delay <= 300; ++shot)
                    simulation.spawnAt((frame - delay - 1) / 60.0, {{1.0 * shot, 0.1 * (frame - delay), 0.0}});
                simulation.advanceTo(frame / 60.0);
            }
        });
        EXPECT_TRUE(simulation.isExact());
        return std::pair(simulation.getHash(), launches);
    };
    const auto [hash, launches] = play(0);
    const auto [lateHash, lateLaunches] = play(6);
    EXPECT_EQ(lateHash, hash);
    EXPECT_LT(lateLaunches, 3 * launches);
}

TEST(ManyCommands, AreSuppliedAndRepeatedInAnyOrder) {
    constexpr int count = 20000;
    const auto pointOf = [](int index) {
        return SpawnPoint{{3.0 * (index % 150), 3.0 * std::floor(index / 150.0), 0.0}};
    };
    const osg::ref_ptr<Effect> effect = parseEmitter("capacity 1; Burst { count 1 }; Lifetime { seconds 9 }");
    for (const bool areTimed : {false, true}) {
        std::vector<std::uint64_t> hashes;
        Simulation repeated(effect);
        repeated.setHistoryLength(100.0);
        for (const int stride : {1, 7919, count - 1}) {
            Simulation fresh(effect);
            for (Simulation* const each : {&fresh, &repeated}) {
                each->setSpawnsOnly(true);
                each->advanceTo(0.5);
                for (int turn = 0; turn < count; ++turn) {
                    const int index = turn * stride % count;
                    if (areTimed) each->spawnAt(1.0 * index / count, pointOf(index));
                    else each->spawn(pointOf(index));
                }
                for (const double time : {0.52, 1.1}) each->advanceTo(time);
                EXPECT_EQ(each->getCount(), count);
                hashes.push_back(each->getHash());
            }
        }
        EXPECT_THAT(hashes, testing::Each(hashes[0])) << areTimed;
    }
}

TEST(ARecordWithNoChanges, ForgetsTheJumpsThatAreOlderThanItsHistory) {
    Simulation simulation(parseEmitter("Rate"));
    simulation.setHistoryLength(100.0);
    for (int jump = 1; jump <= 30; ++jump) {
        simulation.seek(10.0 * jump);
        simulation.advanceTo(10.0 * jump + 1.0);
    }
    const StepRanges& unread = PlayerOwner::of(simulation).player().record().unread;
    EXPECT_FALSE(unread.find(-1, 60 * 180L));
    EXPECT_TRUE(unread.find(60 * 205L, 60 * 206L));
}

} // namespace
} // namespace tests
