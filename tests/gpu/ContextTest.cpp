#include "gpu/GpuRun.h"
#include "pictures/GlWatch.h"

#include <osg/ContextData>
#include <osgDB/ReadFile>

namespace tests {
namespace {

class Host : public testing::TestWithParam<Driver> {
protected:
    static osg::ref_ptr<ParticleNode> spray(int rate = 100) {
        return nodeOf("capacity " + std::to_string(rate) + "; Rate { perSecond " + std::to_string(rate) +
                      " }; sorted false; ConeVelocity { speed 4 }; Acceleration");
    }

    /// Live buffers, textures and programs.
    static int countObjects(osg::GraphicsContext& context) {
        context.makeCurrent();
        const osg::GLExtensions& gl = *context.getState()->get<osg::GLExtensions>();
        int count = 0;
        for (GLuint name = 1; name < 500; ++name)
            count += gl.glIsBuffer(name) + glIsTexture(name) + gl.glIsProgram(name);
        context.releaseContext();
        return count;
    }
};

TEST_P(Host, AStepIsOnePassHoweverManyParticlesAndCameras) {
    if (GetParam().hasCompute) GTEST_SKIP() << "crowdTests counts its calls";
    for (const int count : {100, 20000}) {
        const osg::ref_ptr<ParticleNode> node = spray(count);
        const osg::ref_ptr scene = new osg::Group;
        scene->addChild(node);
        const osg::ref_ptr second = new osg::Camera;
        second->addChild(node);
        scene->addChild(second);
        GpuRun run(scene, GetParam());
        const osg::ref_ptr watch = new GlWatch(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
        watch->attachTo(*node);
        for (int frame = 1; frame <= 10; ++frame) run.viewer().frame(frame / 60.0);
        EXPECT_EQ(watch->written, 10U * count);
    }
}

TEST_P(Host, CollisionsAndStopsLeaveGlAsItWas) {
    GpuRun run(osgDB::readRefNodeFile(dataPath("scenes/splash.osgt")), GetParam());
    const osg::ref_ptr watch = new GlWatch(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    watch->attachTo(*run.node);
    run.viewer().frame(4.0);
    EXPECT_EQ(watch->written > 0, !GetParam().hasCompute);
    EXPECT_GT(run.at(4.0).getHitCount(), 0U);
}

TEST_P(Host, ItKeepsTimeWhileCulled) {
    GpuRun run(spray(), GetParam());
    run.setView({{0, 0, -1e4}, {0, 0, -2e4}, {0, 1, 0}});
    const osg::ref_ptr watch = new GlWatch(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    watch->attachTo(*run.node);
    for (int frame = 1; frame <= 30; ++frame) run.viewer().frame(frame / 30.0);
    EXPECT_EQ(watch->written, GetParam().hasCompute ? 0 : 60U * 100U);
    expectTwins(run.at(1.0).getParticles(), particlesAt(run.node->getEffect(), 1.0));
}

TEST_P(Host, EachContextHoldsTheSameStateAndALateOrLostOneSeeks) {
    GpuRun run(spray(), GetParam());
    for (int frame = 1; frame <= 40; ++frame) run.viewer().frame(frame / 4.0);
    const std::uint64_t hash = run.at(10.0).getHash();
    expectTwins(run.node->getSimulation().getParticles(), particlesAt(run.node->getEffect(), 10.0));

    Offscreen late(8, 8, GetParam().profile);
    if (!GetParam().hasCompute) withoutCompute(late);
    ASSERT_TRUE(run.node->readBack(*late.viewer().getCamera()->getGraphicsContext()));
    EXPECT_EQ(run.node->getSimulation().getHash(), hash);

    run.node->releaseGLObjects(run.context().getState());
    osg::discardAllGLObjects(run.context().getState()->getContextID());
    EXPECT_EQ(run.at(10.0).getHash(), hash);
}

TEST_P(Host, ANodeThatWasLongUndrawnRemembersItsActionsAndCrowdingGivesAWarning) {
    GpuRun run(nodeOf("sorted false; capacity 150; Burst { count 100; action go }; Lifetime { seconds 9 }"),
               GetParam());
    run.viewer().getCamera()->setCullMask(0);
    for (int frame = 1; frame <= 100; ++frame) {
        if (frame == 70) run.node->trigger("go");
        run.viewer().frame(frame / 5.0);
    }
    EXPECT_EQ(run.at(20.0).getCount(), 100U);
    EXPECT_EQ(toString(run.node->getDiagnostics()), "");
    run.node->trigger("go");
    EXPECT_EQ(run.at(20.1).getCount(), 150U);
    EXPECT_EQ(toString(run.node->getDiagnostics()).find("the GPU may have dropped some") == std::string::npos,
              GetParam().hasCompute);
}

TEST_P(Host, NodesShareProgramsAndTakeTheirObjectsWithThem) {
    const osg::ref_ptr scene = new osg::Group;
    scene->addChild(spray());
    GpuRun run(scene, GetParam());
    run.at(0.5);
    const int withOne = countObjects(run.context());
    for (int round = 0; round < 3; ++round) {
        scene->addChild(osg::clone(run.node.get()));
        run.viewer().frame(0.5);
        // Two sets of slots, two stop flags and the tables are each a buffer and a texture. Compute shaders have one
        // such pair, and buffers for the control and the step.
        EXPECT_EQ(countObjects(run.context()), withOne + (GetParam().hasCompute ? 4 : 10));
        scene->removeChildren(1, 1);
        for (int frame = 0; frame < 4; ++frame) run.viewer().frame(0.5);
        EXPECT_EQ(countObjects(run.context()), withOne);
    }
}

TEST_P(Host, SwitchingKeepsTheTimeAndADrawThreadWorks) {
    GpuRun run(spray(), GetParam(), ParticleNode::Backend::Cpu);
    run.at(1.0);
    run.node->setBackend(ParticleNode::Backend::Gpu);
    run.viewer().setThreadingModel(osgViewer::Viewer::DrawThreadPerContext);
    run.viewer().startThreading();
    for (int frame = 60; frame <= 120; ++frame) run.viewer().frame(frame / 60.0);
    run.viewer().setThreadingModel(osgViewer::Viewer::SingleThreaded);
    expectTwins(run.at(2.0).getParticles(), particlesAt(run.node->getEffect(), 2.0));
}

TEST(Feedback, WhatCannotRunIsAnErrorForGpuAndGoesToTheCpuForAuto) {
    const std::string crowded = "capacity 100; sorted false; Rate { perSecond 100*flow }";
    GpuRun forced(nodeOf(crowded, "parameter flow 1 range 0 9"), withFeedback);
    EXPECT_EQ(toString(forced.node->getDiagnostics()), "");
    forced.node->setParameter("flow", 3.0);
    EXPECT_EQ(Light(*forced.capture(0.5)).litPixels, 0);
    EXPECT_THAT(toString(forced.node->getDiagnostics()),
                HasSubstr("error: it cannot run on the GPU: emitter 1 needs a capacity of 300"));

    GpuRun automatic(nodeOf(crowded, "parameter flow 3 range 0 9"), withFeedback, ParticleNode::Backend::Auto);
    EXPECT_EQ(automatic.at(0.5).getCount(), 100U);
    EXPECT_FALSE(automatic.node->isOnGpu());
    EXPECT_EQ(toString(automatic.node->getDiagnostics()), "");
}

INSTANTIATE_TEST_SUITE_P(Drivers, Host,
                         testing::Values(withFeedback, Driver{Profile::Compatibility, false},
                                         Driver{Profile::Core, true}),
                         testing::PrintToStringParamName());

TEST(Backend, IsSavedWithTheNode) {
    const TemporaryFolder folder;
    for (const ParticleNode::Backend backend : {ParticleNode::Backend::Gpu, ParticleNode::Backend::Auto}) {
        const osg::ref_ptr<ParticleNode> node = nodeOf("Rate");
        node->setBackend(backend);
        ASSERT_EQ(toString(saveFile(*node, folder / "node.osgt")), "");
        const osg::ref_ptr<ParticleNode> read = osgDB::readRefFile<ParticleNode>(folder / "node.osgt");
        EXPECT_EQ(read->getBackend(), backend);
        EXPECT_EQ(read->getNumChildren(), node->getNumChildren());
    }
}

} // namespace
} // namespace tests
