#include "pictures/Hosted.h"

#include <array>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Budgets);

const std::string plume = "capacity 1100; sprite square; blend additive; Rate { perSecond 200 }; Lifetime { seconds 5 "
                          "}; SphereShape { radius 1 }; Size { width 0.3 }; Color { color 1 1 1 0.004 }\n";

TEST_P(Budgets, HoldWithinFramesByThinningTheLeastImportantFirstAndGiveBack) {
    const osg::ref_ptr<Effect> effect = parseEmitter(plume, "prewarm 6");
    const osg::ref_ptr root = new osg::Group;
    FlatView view(root);
    std::vector<osg::ref_ptr<ParticleNode>> nodes;
    for (const double scale : {2.0, 0.5, 0.5, 0.5}) {
        const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::scale(scale, scale, scale));
        place->addChild(nodes.emplace_back(
            new ParticleNode(nodes.size() == 3 ? parseEmitter(plume + "essential true", "prewarm 6") : effect)));
        nodes.back()->setBackend(GetParam());
        root->addChild(place);
    }
    nodes[2]->setPriority(10.0);
    int frame = 0;
    const auto countsAfter = [&](int frames) {
        for (const int end = frame + frames; frame < end; ++frame) view.viewer().frame(frame / 60.0);
        std::vector<double> counts;
        for (const osg::ref_ptr<ParticleNode>& node : nodes) {
            node->readBack(*view.viewer().getCamera()->getGraphicsContext());
            counts.push_back(static_cast<double>(node->getSimulation().getCount()));
        }
        return counts;
    };
    countsAfter(3);
    setBudget(*root, {3500.0, 0.0});
    for (const int frames : {12, 40, 120}) {
        const std::vector<double> counts = countsAfter(frames);
        EXPECT_THAT(counts, testing::ElementsAre(1000, testing::AllOf(testing::Gt(120), testing::Le(500)), 1000, 1000))
            << frames;
    }
    setBudget(*root, {});
    EXPECT_THAT(countsAfter(310), testing::Each(1000));
}

TEST_P(Budgets, OfPixelsHoldWithNoPopping) {
    Hosted host(nodeOf(plume + "Resize { factor 5 }", "prewarm 6"), GetParam());
    const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA32F_ARB);
    const auto pixelsAt = [&](int frame) {
        host.viewer().frame(frame / 60.0);
        double sum = 0.0;
        for (int index = 0; index < 10000; ++index)
            sum += reinterpret_cast<const osg::Vec4f*>(image->data())[index].r() / 0.004;
        return sum;
    };
    const double whole = pixelsAt(0);
    ASSERT_NEAR(whole, 1000 * 15 * 15, 9000);
    setBudget(*host.root, {0.0, 60000.0});
    double last = whole;
    for (int frame = 1; frame < 60; ++frame) {
        const double now = pixelsAt(frame);
        EXPECT_LT(std::abs(now - last), 0.15 * whole) << frame;
        if (frame > 12) EXPECT_THAT(now, testing::AllOf(testing::Gt(40000), testing::Le(60000))) << frame;
        last = now;
    }
}

TEST(Quality, ReachesSubEmittersOnceAndSparesSomeCopiesOfASingleParticle) {
    const auto countsAt = [](const std::string& parent, int copies) {
        const osg::ref_ptr<Effect> effect = parseEffect(parent + "\nemitter child { Lifetime { seconds 9 } }");
        const osg::ref_ptr root = new osg::Group;
        for (int copy = 0; copy < copies; ++copy) {
            const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::translate(copy, 0, 0));
            place->addChild(new ParticleNode(effect));
            root->addChild(place);
        }
        setQuality(*root, 0.3);
        FlatView view(root);
        for (const double time : {0.0, 0.75}) view.viewer().frame(time);
        std::array<int, 2> counts{};
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*root))
            for (const Particle& each : node->getSimulation().getParticles()) ++counts.at(each.emitter);
        return counts;
    };
    EXPECT_EQ(countsAt("emitter { Burst { count 1 }; OnBirth { do emit; target child; count 1000 } }", 1),
              (std::array{1, 300}));
    EXPECT_EQ(countsAt("emitter { Burst { count 100 }; OnBirth { do emit; target child; count 10 } }", 1),
              (std::array{30, 300}));
    EXPECT_NEAR(countsAt("emitter { Burst { count 1 } }", 200)[0], 60, 20);
    EXPECT_EQ(countsAt("emitter { essential true; Burst { count 1 } }", 20)[0], 20);
}

TEST_P(Budgets, ALowerResolutionLooksTheSameAndHasNoHaloAtAWallsEdge) {
    for (const std::string form :
         {"sorted true", "sorted true; softness 2", "sorted false; capacity 3000; Burst { count 2100; time 9 }"}) {
        for (const unsigned int divisor : {2, 4}) {
            Hosted host(nodeOf((form.find("capacity") == std::string::npos ? "capacity 40; " : "") + form +
                               "; sprite glow; Burst { count 40 }; SphereShape { radius 3 }; Size { width 9 }; Color { "
                               "color 1 0.6 0.2 0.3 }"),
                        GetParam());
            const osg::ref_ptr wall = new osg::MatrixTransform(osg::Matrixd::rotate(0.3, osg::Y_AXIS));
            wall->addChild(wallAt(-10.0F, {0, 0, 1, 1}, 1.73F));
            host.root->addChild(wall);
            setCopiesSceneDepth(*host.root->getOrCreateStateSet(), true);
            const osg::ref_ptr<osg::Image> full = host.capture(0.0);
            ASSERT_TRUE(setResolutionDivisor(*host.root->getStateSet(), divisor));
            host.capture(0.0);
            const osg::ref_ptr<osg::Image> reduced = host.capture(0.0);
            EXPECT_GT(largestDifference(*full, *reduced), 0) << form;
            int unlike = 0;
            for (int index = 0; index < 10000; ++index)
                unlike +=
                    isNear(pixelAt(*full, index % 100, index / 100), pixelAt(*reduced, index % 100, index / 100), 0.1)
                        ? 0
                        : 1;
            EXPECT_LE(unlike, divisor == 2 ? 2 : 12) << form << ", 1/" << divisor;
        }
    }
    EXPECT_FALSE(setResolutionDivisor(*osg::ref_ptr(new osg::StateSet), 3));
}

} // namespace
} // namespace tests
