// Nothing is linked or uploaded in the middle of an exercise.

#include "counters/GlCalls.h"
#include "pictures/Hosted.h"
#include "support/Presets.h"
#include "workloads/Workload.h"

#include <osgUtil/GLObjectsVisitor>
#include <osgUtil/IncrementalCompileOperation>

namespace tests {
namespace {

struct FirstUse : testing::Test {
    void SetUp() override {
        if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    }

    /// The links and the uploads of textures since the last call.
    static std::pair<std::uint64_t, std::uint64_t> takeStalls() {
        const glCalls::Counts calls = glCalls::take();
        return {calls.startingWith("glLinkProgram"), calls.startingWith("glTexImage") +
                                                         calls.startingWith("glTexSubImage") +
                                                         calls.startingWith("glTexStorage")};
    }

    static std::vector<osg::ref_ptr<Effect>> effectsBelow(osg::Node& root) {
        std::vector<osg::ref_ptr<Effect>> effects;
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(root)) effects.emplace_back(node->getEffect());
        return effects;
    }

    static constexpr std::pair<std::uint64_t, std::uint64_t> none{0, 0};
};

TEST_F(FirstUse, APanAcrossAllPresetsWithLogarithmicDepthLinksNothingAfterThePreparation) {
    const osg::ref_ptr row = new osg::Group;
    for (const std::string& name : presetNames) {
        const osg::ref_ptr place =
            new osg::MatrixTransform(osg::Matrixd::translate(30.0 * row->getNumChildren(), 0.0, 0.0));
        place->addChild(workloads::loadPreset(name));
        row->addChild(place);
    }
    const osg::ref_ptr root = new osg::Group;
    root->addChild(wallAt(20.0F, {0.3F, 0.3F, 0.3F, 1.0F}));
    setShaderHook(*root->getOrCreateStateSet(), logarithmicDepth(1e6));
    Offscreen view(64, 48);
    view.viewer().setSceneData(root);
    view.setView({{0.0, -60.0, 5.0}, {}});
    view.viewer().frame(0.0);
    const osg::ref_ptr<osg::Image> before = view.capture(0.0);
    takeStalls();
    prepareEffects(*root, effectsBelow(*row));
    EXPECT_EQ(largestDifference(*view.capture(0.0), *before), 0);
    EXPECT_GT(takeStalls().first, 2U);

    root->addChild(row);
    for (int frame = 0; frame < 70; ++frame) {
        view.setView({{15.0 * frame, -60.0, 5.0}, {15.0 * frame, 0.0, 0.0}});
        if (frame % 2 == 0 && frame / 2 < static_cast<int>(presetNames.size()))
            findParticleNodes(*row->getChild(frame / 2)).at(0)->seek(0.0);
        view.viewer().frame(frame / 30.0);
    }
    EXPECT_EQ(takeStalls(), none);
}

TEST_F(FirstUse, ThePreparedBattleLinksAndUploadsNothing) {
    const workloads::Workload battle = workloads::makeBattle(workloads::BattleView::Driver);
    Offscreen view(96, 54);
    view.setView(battle.viewAt(0.0));
    std::vector<osg::ref_ptr<Effect>> effects;
    for (const char* const name :
         {"wheeldust", "tailpipe", "fire", "smoke", "contrail", "missile", "impactearth", "explosion", "rain"})
        effects.emplace_back(workloads::loadPreset(name)->getEffect());

    // The viewer's own compiling of a new scene is left out, as for effects that come later.
    const osg::ref_ptr root = new osg::Group;
    view.viewer().setSceneData(root);
    view.viewer().frame(0.0);
    root->addChild(battle.root);
    prepareEffects(*battle.root, effects);
    view.viewer().frame(0.0);
    takeStalls();
    for (int frame = 1; frame <= 12; ++frame) {
        view.setView(battle.viewAt(frame));
        view.viewer().frame(frame);
    }
    EXPECT_EQ(takeStalls(), none);
}

TEST_F(FirstUse, ASecondExplosionOnTheGpuLinksNothingAndAPreparedOneNeither) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("sorted true; softness 1; Burst { count 30 }; Lifetime { seconds 0.05 }; ConeVelocity { }");
    for (const bool isPrepared : {false, true}) {
        const osg::ref_ptr root = new osg::Group;
        root->addChild(wallAt(9.0F, {0.3F, 0.3F, 0.3F, 1.0F}));
        FlatView view(root);
        if (isPrepared) prepareEffects(*root, {effect}, Backend::Gpu);
        view.viewer().frame(0.0);
        for (int shot = 0; shot < 2; ++shot) {
            takeStalls();
            osg::ref_ptr node = new ParticleNode(effect);
            node->setBackend(Backend::Gpu);
            root->addChild(node);
            for (int frame = 1; frame <= 12; ++frame) {
                if (frame == 6) root->removeChild(std::exchange(node, nullptr));
                view.viewer().frame((12 * shot + frame) / 60.0);
            }
            EXPECT_EQ(takeStalls().first, shot == 0 && !isPrepared ? 3U : 0U) << isPrepared << shot;
        }
    }
}

TEST_F(FirstUse, OsgsOwnCompilingReachesWhatIsDrawn) {
    for (const bool isIncremental : {false, true}) {
        const osg::ref_ptr root = new osg::Group;
        setShaderHook(*root->getOrCreateStateSet(), logarithmicDepth(1e6));
        root->addChild(wallAt(9.0F, {0.3F, 0.3F, 0.3F, 1.0F}));
        FlatView view(root);
        view.viewer().frame(0.0);
        const osg::ref_ptr tile = new osg::Group;
        for (const char* const name : {"fire", "missile", "explosion"}) tile->addChild(workloads::loadPreset(name));
        osg::GraphicsContext& context = *view.viewer().getCamera()->getGraphicsContext();
        if (isIncremental) {
            const osg::ref_ptr operation = new osgUtil::IncrementalCompileOperation;
            view.viewer().setIncrementalCompileOperation(operation);
            operation->add(tile);
            for (int frame = 0; frame < 200 && !operation->getToCompile().empty(); ++frame) view.viewer().frame(0.0);
        } else {
            context.makeCurrent();
            osgUtil::GLObjectsVisitor visitor;
            visitor.setState(context.getState());
            tile->accept(visitor);
            context.releaseContext();
        }
        EXPECT_GT(takeStalls().first, 2U);
        root->addChild(tile);
        for (int frame = 0; frame < 4; ++frame) view.viewer().frame(0.2 * frame);
        const glCalls::Counts calls = glCalls::take();
        EXPECT_GT(calls.draws(), 3U);
        EXPECT_EQ(calls.startingWith("glLinkProgram") + calls.startingWith("glTexSubImage") +
                      calls.startingWith("glTexImage3D"),
                  0U)
            << isIncremental;
    }
}

} // namespace
} // namespace tests
