#include "pictures/Pictures.h"

#include <osg/MatrixTransform>
#include <osgDB/ReadFile>
#include <osgUtil/Optimizer>

namespace tests {
namespace {

const std::string stream = "sprite square; Rate { perSecond 100 }; Lifetime { seconds 100 }; BoxShape\n";

TEST(Node, StartsWhenItIsFirstUpdatedAndObeysItsClock) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(stream);
    FlatView view(node);
    const auto countAt = [&](double time) {
        view.viewer().frame(time);
        return node->getSimulation().getCount();
    };
    EXPECT_EQ(countAt(500.0), 0U);
    EXPECT_EQ(countAt(501.0), 100U);
    node->setSpeed(2.0);
    EXPECT_EQ(countAt(502.0), 300U);
    node->setPaused(true);
    EXPECT_EQ(countAt(600.0), 300U);
    node->seek(0.5);
    node->setPaused(false);
    EXPECT_EQ(countAt(700.0), 50U);
    EXPECT_EQ(countAt(701.0), 250U);
    EXPECT_EQ(countAt(700.5), 150U);
}

TEST(Node, KeepsTimeWhileUnseen) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(stream);
    FlatView view(node, Profile::Compatibility, {1000, 0, 0});
    for (int frame = 0; frame <= 30; ++frame) view.viewer().frame(frame / 30.0);
    EXPECT_EQ(node->getSimulation().getHash(), hashAt(node->getEffect(), 1.0));
}

TEST(Node, FollowsEditsAndKeepsItsTimeAndParameters) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(stream + "Color { color red 0 0 1 }", "parameter red 1 range 0 1");
    node->setParameter("red", 0.4);
    node->seek(5.0);
    FlatView view(node);
    EXPECT_TRUE(isNear(pixelAt(*view.capture(0.0), 50, 50), {0.4, 0, 0}, 0.01));
    node->getEffect()->getEmitters()[0]->getModules().back()->set("color", *Value::parse("0 red 0 1"));
    EXPECT_TRUE(isNear(pixelAt(*view.capture(0.0), 50, 50), {0, 0.4, 0}, 0.01));
    EXPECT_EQ(node->getSimulation().getCount(), 500U);
    node->setEffect(nullptr);
    EXPECT_EQ(Light(*view.capture(0.1)).litPixels, 0);
}

TEST(Node, KeepsItsParametersWhileTheEffectIsBroken) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(stream, "parameter k 1 range 0 5");
    node->setParameter("k", 3.0);
    for (const double step : {0.0, 0.01}) {
        node->getEffect()->set("step", step);
        node->advance(0.0);
    }
    EXPECT_EQ(node->getParameter("k"), 3.0);
}

TEST(Node, ASlowOrWaveringClockLosesNeitherTrailsNorActions) {
    const osg::ref_ptr<ParticleNode> trail = nodeOf("space world; Rate { perSecond 100 }; Lifetime { seconds 0.3 }");
    const osg::ref_ptr<ParticleNode> kept =
        nodeOf("Burst; Lifetime { seconds 0.3 }; Lifetime { seconds 60; action keep }");
    const osg::ref_ptr vehicle = new osg::MatrixTransform;
    vehicle->addChild(trail);
    vehicle->addChild(kept);
    FlatView view(vehicle);
    kept->trigger("keep");
    for (const double time : {0.0, 0.1, 1.0, 0.999}) {
        vehicle->setMatrix(osg::Matrixd::translate(300.0 * time, 0, 0));
        view.viewer().frame(time);
    }
    EXPECT_NEAR(trail->getSimulation().getParticles().front().position.x(), 211.5, 0.01);
    EXPECT_EQ(kept->getSimulation().getCount(), 100U);
}

TEST(Node, StartsAgainIfTheClockIsPutBackBeforeItsStart) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(stream);
    FlatView view(node);
    for (const double time : {100.0, 105.0, 0.0, 1.0}) view.viewer().frame(time);
    EXPECT_EQ(node->getSimulation().getCount(), 100U);
}

TEST(Node, HasABoundBeforeAnyBirth) {
    const osg::BoundingSphere bound = osgDB::readRefNodeFile(dataPath("bench/fountain-100k.osgt"))->getBound();
    EXPECT_TRUE(bound.contains({4, 0, 4}));
    EXPECT_LT(bound.radius(), 15.0);
}

TEST(Node, ACloneRunsOnItsOwn) {
    const osg::ref_ptr<ParticleNode> original = nodeOf(stream);
    original->setSeed(5);
    for (const unsigned int depth : {osg::CopyOp::SHALLOW_COPY, osg::CopyOp::DEEP_COPY_ALL}) {
        const osg::ref_ptr copy = osg::clone(original.get(), depth);
        FlatView view(copy);
        view.capture(0.0);
        EXPECT_GT(Light(*view.capture(1.0)).litPixels, 20);
        EXPECT_EQ(copy->getNumChildren(), 1U);
        EXPECT_EQ(copy->getSimulation().getSeed(), 5U);
        EXPECT_EQ(original->getSimulation().getCount(), 0U);
    }
}

TEST(Node, TheOptimizerChangesNoPixel) {
    const auto picture = [](bool optimized) {
        const osg::ref_ptr scene = new osg::Group;
        const osg::ref_ptr moved = new osg::MatrixTransform(osg::Matrixd::translate(2, 0, 1));
        moved->setDataVariance(osg::Object::STATIC);
        moved->addChild(
            new ParticleNode(parseEffect("emitter { Burst; BoxShape }\nemitter { Burst; SphereShape { radius 2 } }")));
        scene->addChild(moved);
        if (optimized) osgUtil::Optimizer().optimize(scene);
        return FlatView(scene).capture(0.0);
    };
    EXPECT_NEAR(Light(*picture(true)).center.x(), 70.0, 2.0);
    EXPECT_EQ(largestDifference(*picture(true), *picture(false)), 0);
}

TEST(Node, OutlivesAContextThatClosesWhileItIsOutOfTheScene) {
    const osg::ref_ptr<ParticleNode> node = nodeOf("sprite square; Burst { count 1 }; Size { width 2 }");
    for (int context = 0; context < 3; ++context) {
        FlatView view(node);
        EXPECT_EQ(Light(*view.capture(0.0)).litPixels, 400);
        view.viewer().setSceneData(new osg::Group);
    }
}

} // namespace
} // namespace tests
