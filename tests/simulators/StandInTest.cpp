#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(StandIns);

/// The second emitter only makes a rebuild too costly for one frame.
osg::ref_ptr<ParticleNode> costlyTrail() {
    return new ParticleNode(parseEffect(
        "emitter a { space world; sorted false; blend additive; Rate { perSecond 100 }; Lifetime { seconds 2 }; "
        "BoxVelocity { velocity 0 0 1.5 }; Size { width 0.3 }; Color { color 0.1 0.1 0.1 1 } }\n"
        "emitter ballast { visible false; capacity 21000; Rate { perSecond 4000 }; Lifetime { seconds 5 } }"));
}

TEST_P(StandIns, ShowTheTrailAtItsEmitterWhileTheRightOneIsRebuilt) {
    Hosted host(costlyTrail(), GetParam());
    host.node->setPlacementFunction([](double time) { return osg::Matrixd::translate(2.0 * time, 0.0, 0.0); });
    const auto pictureAt = [&](double time) {
        host.moveTo({2.0 * time, 0.0, 0.0});
        host.lookAt({2.0 * time, 0.0, 0.0});
        return host.capture(time);
    };
    for (const double time : {0.0, 19.9}) pictureAt(time);
    const Light steady(*pictureAt(20.0));
    ASSERT_GT(steady.litPixels, 100);

    const TestClock::Ticking slowMachine(1.0);
    for (const double time : {19.98, 19.9, 8.0, 40.0}) {
        int frames = 0;
        for (bool isExact = false; !isExact; ++frames) {
            const Light light(*pictureAt(time));
            ASSERT_NEAR(light.total / steady.total, 1.0, 0.1) << time << " s, frame " << frames;
            ASSERT_LT((light.center - steady.center).length(), 2.0) << time << " s, frame " << frames;
            isExact = host.node->getSimulation().isExact();
            ASSERT_LT(frames, 400);
        }
        EXPECT_GT(frames, 1) << time;
        EXPECT_EQ(host.particles().size(), 20200U);
    }
}

TEST(StandIn, AfterASmallStepBackIsThePictureOfThatMoment) {
    const osg::ref_ptr crowd = new osg::Group;
    const osg::ref_ptr<Effect> smoke = presetNode("smoke")->getEffect();
    for (int index = 0; index < 100; ++index) {
        const osg::ref_ptr place =
            new osg::MatrixTransform(osg::Matrixd::scale(0.05, 0.05, 0.05) *
                                     osg::Matrixd::translate(index % 10 - 4.5, 0.0, std::floor(index / 10.0) - 5.0));
        place->addChild(new ParticleNode(smoke));
        crowd->addChild(place);
    }
    FlatView view(crowd);
    for (const double time : {0.0, 19.9}) view.viewer().frame(time);
    const osg::ref_ptr<osg::Image> before = view.capture(20.0);
    view.viewer().frame(20.1);
    const TestClock::Ticking slowMachine(1.0);
    const osg::ref_ptr<osg::Image> again = view.capture(20.0);
    const std::vector<osg::ref_ptr<ParticleNode>> nodes = findParticleNodes(*crowd);
    EXPECT_GT(
        std::count_if(nodes.begin(), nodes.end(), [](const auto& node) { return !node->getSimulation().isExact(); }),
        50);
    EXPECT_LT(summedDifference(*before, *again), 0.03 * Light(*before).total);
}

TEST(Rebuilds, StartWithWhatIsLargestOnTheScreen) {
    const osg::ref_ptr row = new osg::Group;
    const osg::ref_ptr<Effect> effect = costlyTrail()->getEffect();
    std::vector<osg::ref_ptr<ParticleNode>> nodes;
    for (const double distance : {900.0, 30.0, -500.0, 200.0}) {
        const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::translate(0.0, distance, 0.0));
        place->addChild(nodes.emplace_back(new ParticleNode(effect)));
        row->addChild(place);
    }
    Offscreen view(200, 200);
    view.viewer().setSceneData(row);
    view.viewer().getCamera()->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING);
    view.setView({{0, 0, 0}, {0, 1, 0}});
    for (const double time : {0.0, 19.9, 20.0}) view.viewer().frame(time);
    const TestClock::Ticking slowMachine(1.0);
    std::vector<std::size_t> order;
    for (int frame = 0; frame < 200 && order.size() < nodes.size(); ++frame) {
        view.viewer().frame(10.0);
        for (std::size_t index = 0; index < nodes.size(); ++index)
            if (nodes[index]->getSimulation().isExact() && std::count(order.begin(), order.end(), index) == 0)
                order.push_back(index);
    }
    EXPECT_THAT(order, testing::ElementsAre(1, 3, 0, 2));
}

} // namespace
} // namespace tests
