#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

namespace tests {
namespace {

const std::string drips = "Rate { perSecond 10 }; Lifetime { seconds 600 }; DiscShape { radius 5 }; Mark { }";
const std::string blast = "emitter flash { Burst { count 5 }; Lifetime { seconds 0.5 } }\n"
                          "emitter scorch { Burst { count 1 }; Lifetime { seconds 1e9 }; Size { width 3 }; Mark { } }";

struct MarkedScene : UpdatedScene {
    osg::ref_ptr<ParticleNode> start(Effect* effect, const osg::Vec3d& place = {}) {
        osg::ref_ptr node = new ParticleNode(effect);
        mover = add(node, place);
        return node;
    }

    std::vector<Particle> marks() const { return getMarks(*root, time()); }

    osg::MatrixTransform* mover = nullptr;
};

testing::AssertionResult areSameMarks(const std::vector<Particle>& actual, const std::vector<Particle>& expected) {
    if (actual.size() != expected.size())
        return testing::AssertionFailure() << actual.size() << " marks, not " << expected.size();
    for (std::size_t index = 0; index < actual.size(); ++index)
        if (!isNear(actual[index].position, expected[index].position, 1e-3) ||
            std::abs(actual[index].age - expected[index].age) > 1e-3)
            return testing::AssertionFailure() << "mark " << index << " differs";
    return testing::AssertionSuccess();
}

TEST(Marks, OutliveTheirNodeAndShowFromTheirTimeOfBirth) {
    MarkedScene scene;
    scene.update(10.0);
    osg::observer_ptr<ParticleNode> node = scene.start(parseEffect(blast), {7, 8, 9});
    node->setRemovesItself(true);
    scene.update(10.0);
    scene.play(0.7);
    EXPECT_FALSE(node.valid());
    const std::vector<Particle> later = getMarks(*scene.root, 1e6);
    ASSERT_EQ(later.size(), 1U);
    EXPECT_TRUE(isNear(later[0].position, {7, 8, 9}, 1e-5));
    EXPECT_EQ(later[0].size, 3.0F);
    EXPECT_EQ(getMarks(*scene.root, 10.0).size(), 1U);
    EXPECT_EQ(getMarks(*scene.root, 9.99).size(), 0U);
    clearMarks(*scene.root);
    EXPECT_EQ(scene.marks().size(), 0U);
}

TEST(Marks, AreNotParticlesAndMoveByTheClosedForm) {
    MarkedScene scene;
    const osg::ref_ptr<ParticleNode> node = scene.start(parseEmitter(
        "Burst { count 1 }; Lifetime { seconds 20 }; BoxVelocity { velocity 6 0 0 }; Drag { linear 0.5 }; Mark { }\n"
        "Resize { factor curve(life 0: 10 1: 30) }"));
    scene.update(0.0);
    scene.play(0.1);
    EXPECT_TRUE(node->isFinished());
    EXPECT_EQ(node->getSimulation().getCount(), 0U);
    EXPECT_EQ(node->getSimulation().getEmitterStatuses()[0].count, 1U);
    const std::vector<Particle> marks = getMarks(*scene.root, 5.0);
    ASSERT_EQ(marks.size(), 1U);
    EXPECT_TRUE(isNear(marks[0].position, {12.0 * (1.0 - std::exp(-2.5)), 0.0, 0.0}, 1e-4));
    EXPECT_NEAR(marks[0].size, 1.5, 1e-5);
    EXPECT_EQ(getMarks(*scene.root, 20.1).size(), 0U);
}

TEST(Marks, KeepTheParametersAndTheScaleOfTheirBirth) {
    MarkedScene scene;
    const osg::ref_ptr<ParticleNode> node =
        scene.start(parseEmitter(drips + "; Resize { factor 10*size }", "parameter size 1 range 0 9"));
    scene.update(0.0);
    scene.play(1.0);
    node->setParameter("size", 2.0);
    scene.play(1.0);
    scene.mover->setMatrix(osg::Matrixd::scale(3, 3, 3));
    scene.play(1.0);
    const std::vector<Particle> marks = scene.marks();
    EXPECT_NEAR(marks.front().size, 1.0, 1e-4);
    EXPECT_NEAR(marks[15].size, 2.0, 1e-4);
    EXPECT_NEAR(marks.back().size, 6.0, 1e-4);
}

TEST(Marks, OfAJumpAheadOrOfALateJoinerAreThoseOfTheStraightRun) {
    for (const std::string& text :
         {"emitter a { " + drips + " }", blast,
          std::string("emitter a { Rate { perSecond 9 }; BoxVelocity { velocity random(-4 4) 0 3 }; Acceleration { }\n"
                      "PlaneCollider { response kill }; OnCollision { do emit; target b } }\n"
                      "emitter b { Lifetime { seconds 600 }; Mark { } }")}) {
        const osg::ref_ptr<Effect> effect = parseEffect(text);
        MarkedScene straight;
        straight.start(effect);
        straight.update(0.0);
        straight.play(30.0, {}, 10.0);
        ASSERT_GT(straight.marks().size(), 0U);

        MarkedScene jumped;
        jumped.start(effect);
        jumped.update(0.0);
        MarkedScene joined;
        joined.start(effect)->setStartTime(0.0);
        MarkedScene sought;
        sought.start(effect)->seek(30.0);
        for (MarkedScene* const scene : {&jumped, &joined, &sought}) {
            for (int frame = 0; frame < 3; ++frame) scene->update(30.0);
            EXPECT_TRUE(areSameMarks(scene->marks(), straight.marks())) << text;
        }
    }
}

TEST(Marks, FollowThePausesAndSeeksOfTheirNode) {
    MarkedScene scene;
    const osg::ref_ptr<ParticleNode> node = scene.start(parseEmitter(drips));
    scene.update(0.0);
    scene.play(1.0);
    const std::vector<Particle> early = scene.marks();
    node->setPaused(true);
    scene.play(2.0);
    EXPECT_TRUE(areSameMarks(scene.marks(), early));
    node->seek(5.0);
    EXPECT_NEAR(scene.marks().size(), 50, 1);
    node->seek(1.0);
    EXPECT_TRUE(areSameMarks(scene.marks(), early));
}

TEST(Marks, StayWhenTheirNodeIsPlayedAgainElsewhere) {
    MarkedScene scene;
    const osg::ref_ptr<ParticleNode> node = scene.start(parseEffect(blast));
    scene.update(0.0);
    for (int shot = 1; shot < 4; ++shot) {
        scene.play(1.0);
        moveTo(*scene.mover, {20.0 * shot, 0.0, 0.0});
        if (shot == 2) scene.play(0.1);
        node->seek(0.0);
    }
    scene.play(1.0);
    const std::vector<Particle> marks = scene.marks();
    ASSERT_EQ(marks.size(), 4U);
    for (int shot = 0; shot < 4; ++shot) EXPECT_NEAR(marks[shot].position.x(), 20.0 * shot, 1e-3);
}

TEST(Marks, OfANodeThatAReplayMakesAgainAreNotDoubled) {
    MarkedScene scene;
    const osg::ref_ptr<Effect> effect = parseEffect(blast);
    for (int pass = 0; pass < 3; ++pass) {
        scene.update(0.0);
        for (int shot = 0; shot < (pass == 1 ? 1 : 3); ++shot) {
            scene.start(effect, {0.3 * shot, 0.0, 0.0})->setRemovesItself(true);
            scene.play(1.0);
        }
        EXPECT_EQ(getMarks(*scene.root, 99.0).size(), 3U) << pass;
    }
}

TEST(Marks, OfTheFutureGoWhenAHostDrivesElsewhereAfterAnyStepBack) {
    for (const double driven : {10.0, 100.0}) {
        MarkedScene scene;
        scene.start(parseEmitter("Distance { perMeter 1 }; Lifetime { seconds 600 }; Ribbon { }; Mark { }"));
        scene.update(0.0);
        scene.play(
            driven,
            [&](double time) {
                moveTo(*scene.mover, {time, 0.0, 0.0});
            },
            5.0);
        moveTo(*scene.mover, {2.5, 0.0, 0.0});
        scene.update(2.5);
        EXPECT_NEAR(scene.marks().size(), 2.5, 0.5);
        EXPECT_NEAR(getMarks(*scene.root, driven).size(), driven, 1.0);
        scene.play(3.0, [&](double time) { moveTo(*scene.mover, {2.5, 5.0 * (time - 2.5), 0.0}); });
        const std::vector<Particle> marks = getMarks(*scene.root, driven);
        EXPECT_NEAR(marks.size(), 17.5, 1.5) << driven;
        for (const Particle& mark : marks) EXPECT_LT(mark.position.x(), 3.01) << driven;
    }
}

TEST(Marks, OfAllCopiesShareTheirRoomAndTheOldestFade) {
    MarkedScene scene;
    const osg::ref_ptr<Effect> effect = parseEmitter("capacity 200; " + drips);
    for (int copy = 0; copy < 4; ++copy) scene.start(effect);
    scene.update(0.0);
    scene.play(20.0);
    const std::vector<Particle> marks = scene.marks();
    ASSERT_NEAR(marks.size(), 280, 12);
    for (const Particle& mark : marks)
        EXPECT_NEAR(mark.color.a(), std::clamp((7.0 - mark.age) / 2.0, 0.0, 1.0), 0.15) << mark.age;
    EXPECT_NEAR(getMarks(*scene.root, 500.0).size(), 200, 12);
}

TEST(Marks, OfAnExerciseComeAgainWhenItIsRepeatedAfterAClearing) {
    for (const bool clearsFirst : {true, false}) {
        SCOPED_TRACE(clearsFirst);
        MarkedScene scene;
        scene.start(parseEffect(blast));
        scene.start(presetNode("wheeldust")->getEffect());
        const auto drive = [&](double time) { moveTo(*scene.mover, {0.0, 10.0 * time, 0.0}); };
        scene.update(0.0);
        scene.play(3.0, drive);
        const std::vector<Particle> first = scene.marks();
        scene.play(3.0, drive);
        if (clearsFirst) {
            clearMarks(*scene.root);
            scene.play(0.1, drive);
            scene.update(scene.time() - 0.02);
            EXPECT_LE(scene.marks().size(), 1U) << "a correction of the clock brings none back";
        }
        drive(0.0);
        scene.update(0.0);
        if (!clearsFirst) clearMarks(*scene.root);
        scene.play(3.0, drive);
        EXPECT_GT(first.size(), 20U);
        EXPECT_TRUE(areSameMarks(scene.marks(), first));
    }
}

TEST(Marks, AreFoundAndClearedFromARootThatWasPutAboveTheirOwn) {
    MarkedScene scene;
    scene.start(parseEffect(blast));
    scene.update(0.0);
    scene.play(1.0);
    const osg::ref_ptr<osg::Group> old = std::exchange(scene.root, new osg::Group);
    scene.root->addChild(old);
    scene.play(1.0);
    EXPECT_EQ(scene.marks().size(), 1U);
    clearMarks(*scene.root);
    EXPECT_EQ(getMarks(*old, scene.time()).size(), 0U);
}

TEST(Marks, OfARibbonThatLongLinksWouldBreakAreNotThinnedByQuality) {
    MarkedScene scene;
    const osg::ref_ptr<ParticleNode> node = scene.start(presetNode("wheeldust")->getEffect());
    setQuality(*scene.root, 0.1);
    scene.update(0.0);
    scene.play(3.0, [&](double time) { moveTo(*scene.mover, {0.0, 10.0 * time, 0.0}); });
    EXPECT_NEAR(scene.marks().size(), 21, 1);
}

TEST(Marks, RefuseWhatNeedsStepsAndWarnOfWhatTheyIgnore) {
    const auto diagnose = [](const std::string& field, const Value& value, const char* module) {
        const osg::ref_ptr<Effect> effect = parseEmitter(drips);
        if (module) effect->getEmitters()[0]->addModule(module);
        else effect->getEmitters()[0]->set(field, value);
        return toString(effect->validate());
    };
    for (const char* module : {"PlaneCollider", "OnDeath", "Trails", "Meshes", "Refill", "Wrap", "KillBox"})
        EXPECT_THAT(
            diagnose({}, {}, module),
            HasSubstr(
                "error: Mark: marks lie where they are born and take no steps, so their emitter cannot have this " +
                std::string(module)));
    EXPECT_THAT(diagnose("blend", "opaque", nullptr), HasSubstr("cannot have 'blend opaque'"));
    EXPECT_THAT(diagnose("softness", 1.0, nullptr), HasSubstr("warning: softness: marks do not use it"));
    EXPECT_THAT(diagnose({}, {}, "Light"), HasSubstr("warning: Mark: marks ignore Light"));
}

} // namespace
} // namespace tests
