// A node below several parents.

#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/Lights.h>

#include <osg/LOD>
#include <osg/Switch>
#include <osgDB/ReadFile>
#include <osgDB/Registry>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(SharedNodes);

const std::string trail =
    "space world; sprite square; Rate { perSecond 60 }; Lifetime { seconds 5 }; Size { width 0.5 }";
const std::string oneShot = "space world; sprite square; Burst { count 1 }; Lifetime { seconds 1 }; Size { width 0.5 }";

/// Whether the particles block a line of sight along Y through that point.
bool hasParticlesAt(osg::Node& root, double x, double z = 0.0) {
    return findTransmittance(root, {x, -10, z}, {x, 10, z}) < 0.5;
}

TEST_P(SharedNodes, LeaveATrailOnlyBehindTheParentThatMoves) {
    Hosted view(nodeOf(trail), GetParam());
    const osg::ref_ptr parked = new osg::MatrixTransform(osg::Matrixd::translate(3, 0, -2));
    parked->addChild(view.node);
    view.root->addChild(parked);
    osg::ref_ptr<osg::Image> picture;
    for (int frame = 0; frame <= 30; ++frame) {
        view.moveTo({-3 + 0.2 * frame, 0, 2});
        picture = view.capture(frame / 30.0);
    }
    for (int x = 20; x <= 80; x += 10) {
        EXPECT_GT(pixelAt(*picture, x, 70).x(), 0.9) << x;
        EXPECT_EQ(pixelAt(*picture, x, 30).x() > 0.9, x == 80) << x;
        EXPECT_TRUE(hasParticlesAt(*view.root, (x - 50) / 10.0, 2)) << x;
        EXPECT_EQ(hasParticlesAt(*view.root, (x - 50) / 10.0, -2), x == 80) << x;
    }
}

TEST(SharedNode, GivesALightForEachParentThatIsSwitchedOn) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> fire = presetNode("fire");
    const osg::ref_ptr chooser = new osg::Switch;
    scene.root->addChild(chooser);
    for (int index = 0; index < 50; ++index) {
        const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::translate(100.0 * index, 0, 0));
        place->addChild(fire);
        chooser->addChild(place);
    }
    scene.play(1.0);
    const std::vector<EffectLight> lights = findLights(*scene.root, {-100, 0, 0}, 100);
    std::set<long> places;
    std::set<float> flickers;
    for (const EffectLight& light : lights) places.insert(std::lround(light.position.x() / 100.0));
    for (const EffectLight& light : lights) flickers.insert(light.color.x());
    EXPECT_EQ(lights.size(), 50U);
    EXPECT_EQ(places.size(), 50U);
    EXPECT_EQ(flickers.size(), 50U);

    chooser->setValue(0, false);
    scene.play(0.1);
    EXPECT_EQ(findLights(*scene.root, {}, 100).size(), 49U);
    EXPECT_NEAR(findLights(*scene.root, {}, 1).at(0).position.x(), 100.0, 2.0);
}

TEST(SharedNode, StartsOnEachPathWhenThatIsAddedAndFinishesWithTheLast) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> node = nodeOf(oneShot);
    int finishes = 0;
    node->setFinishedCallback([&](ParticleNode&) { ++finishes; });
    node->setRemovesItself(true);
    scene.add(node, {10, 0, 0});
    scene.play(0.6);
    scene.add(node, {20, 0, 0});
    scene.play(0.2);
    EXPECT_TRUE(hasParticlesAt(*scene.root, 10) && hasParticlesAt(*scene.root, 20));
    scene.play(0.5);
    EXPECT_FALSE(hasParticlesAt(*scene.root, 10));
    EXPECT_TRUE(hasParticlesAt(*scene.root, 20));
    EXPECT_FALSE(node->isFinished());
    EXPECT_EQ(finishes, 0);
    scene.play(0.5);
    EXPECT_EQ(finishes, 1);
    EXPECT_EQ(node->getNumParents(), 0U);
}

TEST(SharedNode, ThatIsOneChildTwiceOrComesFromTheObjectCachePlaysEachTime) {
    const osg::ref_ptr options = new osgDB::Options;
    options->setObjectCacheHint(osgDB::Options::CACHE_ALL);
    for (const bool hasOwnTransform : {true, false}) {
        UpdatedScene scene;
        for (int index = 0; index < 3; ++index) {
            const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(dataPath("effects/explosion.osgt"), options);
            const osg::Vec3d place(hasOwnTransform ? 500.0 * index : 0.0, 0, 0);
            if (hasOwnTransform) scene.add(node, place);
            else scene.root->addChild(node);
            scene.play(0.25, {}, 20.0);
            const std::vector<EffectLight> lights = findLights(*scene.root, place, 1);
            ASSERT_EQ(lights.size(), 1U) << index;
            EXPECT_TRUE(isNear(lights[0].position, place, 20.0));
            EXPECT_GT(lights[0].color.x(), 1.0F) << index;
            scene.play(index == 0 ? 4.0 : 20.0, {}, 5.0);
        }
        osgDB::Registry::instance()->clearObjectCache();
    }
}

TEST(SharedNode, KeepsItsOtherInstancesWhilePathsComeAndGo) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> node = nodeOf(trail);
    osg::MatrixTransform* const oldest = scene.add(node, {0, 0, 0});
    scene.play(0.5);
    osg::MatrixTransform* const driver = scene.add(node, {0, 0, 10});
    scene.play(1.0, [&](double time) { moveTo(*driver, {10 * (time - 0.5), 0, 10}); });
    scene.root->removeChild(oldest);
    scene.play(0.1);
    EXPECT_NEAR(node->getSimulation().getTime(), 1.1, 0.02);

    // A new transform often has the address of one that has just gone.
    for (int index = 0; index < 20; ++index) {
        osg::MatrixTransform* const visitor = scene.add(node, {5.0 * index, 0, 20});
        scene.play(0.05);
        EXPECT_TRUE(hasParticlesAt(*scene.root, 5.0 * index, 20));
        EXPECT_FALSE(hasParticlesAt(*scene.root, 5.0 * index - 5.0, 20)) << index;
        scene.root->removeChild(visitor);
        scene.play(0.05);
    }
    EXPECT_TRUE(hasParticlesAt(*scene.root, 5, 10));
    EXPECT_FALSE(hasParticlesAt(*scene.root, 0, 0));
}

TEST(SharedNode, KeepsItsInstanceWhenItChangesParentsOrIsMasked) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> node = nodeOf(trail);
    osg::MatrixTransform* const rail = scene.add(node);
    scene.update(0.0);
    scene.play(1.0);
    scene.root->removeChild(rail);
    osg::MatrixTransform* const flier = scene.add(node, {2, 0, 0});
    scene.play(1.0);
    EXPECT_NEAR(node->getSimulation().getTime(), 2.0, 1e-9);
    EXPECT_TRUE(hasParticlesAt(*scene.root, 0) && hasParticlesAt(*scene.root, 2));

    scene.add(node, {50, 0, 0});
    flier->setNodeMask(0);
    scene.play(1.0);
    flier->setNodeMask(~0U);
    scene.play(0.1);
    EXPECT_NEAR(node->getSimulation().getTime(), 3.1, 1e-9);
}

TEST(SharedNode, HasOneInstanceBelowAnLodOrAMirror) {
    const auto lightsOf = [](const std::function<void(osg::Group&, osg::Node&)>& build) {
        UpdatedScene scene;
        const osg::ref_ptr<ParticleNode> fire = presetNode("fire");
        build(*scene.root, *fire);
        scene.play(0.5);
        return findLights(*scene.root, {}, 10).size();
    };
    EXPECT_EQ(1U, lightsOf([](osg::Group& root, osg::Node& fire) {
                  const osg::ref_ptr lod = new osg::LOD;
                  for (const float from : {0.0F, 100.0F}) {
                      const osg::ref_ptr model = new osg::Group;
                      model->addChild(&fire);
                      lod->addChild(model, from, from + 100.0F);
                  }
                  root.addChild(lod);
              }));
    EXPECT_EQ(1U, lightsOf([](osg::Group& root, osg::Node& fire) {
                  const osg::ref_ptr world = new osg::MatrixTransform(osg::Matrixd::translate(0, 0, 5));
                  const osg::ref_ptr reflection = new osg::Camera;
                  const osg::ref_ptr mirror = new osg::MatrixTransform(osg::Matrixd::scale(1, 1, -1));
                  world->addChild(&fire);
                  mirror->addChild(world);
                  reflection->addChild(mirror);
                  root.addChild(reflection);
                  root.addChild(world);
              }));
}

TEST(SharedNode, HandsCommandsToAllAndALaterInstanceOnlyTheSettings) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> node =
        nodeOf("sprite square; Burst { action go; count 1 }; Lifetime { seconds 9 }; PointShape { center 0 0 height }",
               "parameter height 0 range 0 9");
    scene.add(node, {0, 0, 0});
    scene.add(node, {10, 0, 0});
    scene.play(0.1);
    node->setParameter("height", 3.0);
    node->trigger("go");
    scene.play(0.1);
    scene.add(node, {20, 0, 0});
    scene.play(0.1);
    EXPECT_TRUE(hasParticlesAt(*scene.root, 0, 3) && hasParticlesAt(*scene.root, 10, 3));
    EXPECT_FALSE(hasParticlesAt(*scene.root, 20, 3));
    node->trigger("go");
    scene.play(0.1);
    EXPECT_TRUE(hasParticlesAt(*scene.root, 20, 3));

    node->stop();
    scene.add(node, {30, 0, 0});
    scene.play(0.1);
    node->trigger("go");
    scene.play(0.1);
    EXPECT_FALSE(hasParticlesAt(*scene.root, 30, 3));
}

TEST(SharedNode, GivesItsFirstInstanceJustItsSeedAndEachOtherItsOwn) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> fire = presetNode("fire");
    fire->setSeed(7);
    for (const double x : {0.0, 100.0, 200.0}) scene.add(fire, {x, 0, 0});
    scene.update(0.0);
    scene.play(1.0);
    Simulation alone(fire->getEffect());
    alone.setSeed(7);
    alone.advanceTo(1.0);
    EXPECT_EQ(fire->getSimulation().getHash(), alone.getHash());
    std::set<float> flickers;
    for (const EffectLight& light : findLights(*scene.root, {}, 10)) flickers.insert(light.color.x());
    EXPECT_EQ(flickers.size(), 3U);

    fire->setPlacementFunction([](double) { return osg::Matrixd::translate(0, 50, 0); });
    scene.play(0.5);
    ASSERT_EQ(findLights(*scene.root, {}, 10).size(), 1U);
}

TEST(UpdateCallbacks, OfTheHostsRunAndLeaveTheEffectPlaying) {
    struct Counter : osg::NodeCallback {
        void operator()(osg::Node* /*node*/, osg::NodeVisitor* /*visitor*/) override { ++calls; }
        int calls = 0;
    };
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> fire = presetNode("fire");
    const osg::ref_ptr counter = new Counter;
    fire->setUpdateCallback(counter);
    scene.add(fire);
    scene.update(0.0);
    scene.play(1.0);
    EXPECT_EQ(counter->calls, 61);
    EXPECT_NEAR(fire->getSimulation().getTime(), 1.0, 1e-9);
    EXPECT_GT(fire->getSimulation().getCount(), 20U);
    fire->setUpdateCallback(nullptr);
    scene.play(1.0);
    EXPECT_NEAR(fire->getSimulation().getTime(), 2.0, 1e-9);
}

} // namespace
} // namespace tests
