#include "pictures/GlWatch.h"
#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

#include <array>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Budgets);

const std::string plume = "capacity 1100; sprite square; blend additive; Rate { perSecond 200 }; Lifetime { seconds 5 "
                          "}; SphereShape { radius 1 }; Size { width 0.3 }; Color { color 1 1 1 0.004 }\n";

TEST_P(Budgets, HoldAtOnceByThinningTheLeastImportantFirstAndChangeNoParticle) {
    const osg::ref_ptr<Effect> effect = parseEmitter(plume, "prewarm 6");
    const osg::ref_ptr root = new osg::Group;
    FlatView view(root);
    std::vector<osg::ref_ptr<ParticleNode>> nodes;
    std::vector<osg::ref_ptr<GlWatch>> watches;
    for (const double scale : {2.0, 0.5, 0.5, 0.5}) {
        const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::scale(scale, scale, scale));
        place->addChild(nodes.emplace_back(
            new ParticleNode(nodes.size() == 3 ? parseEmitter(plume + "essential true", "prewarm 6") : effect)));
        nodes.back()->setBackend(GetParam());
        root->addChild(place);
    }
    nodes[2]->setPriority(10.0);
    setDetail(*root->getOrCreateStateSet(), INFINITY);
    int frame = 0;
    for (; frame < 6; ++frame) view.viewer().frame(frame / 60.0);

    // Sprites that are thinned away are not rasterised, on either back end. Each of the others covers like pixels.
    const auto pixelsOfEach = [&] {
        view.viewer().frame(frame++ / 60.0);
        std::vector<double> pixels;
        pixels.reserve(watches.size());
        for (const osg::ref_ptr<GlWatch>& watch : watches) pixels.push_back(watch->last);
        return pixels;
    };
    for (const osg::ref_ptr<ParticleNode>& node : nodes)
        watches.emplace_back(new GlWatch(GL_SAMPLES_PASSED))->attachTo(*node);
    const std::vector<double> whole = pixelsOfEach();
    const auto sharesAre = [&](double ofTheSmall, double tolerance) {
        const std::vector<double> pixels = pixelsOfEach();
        for (std::size_t index = 0; index < 4; ++index)
            EXPECT_NEAR(pixels[index] / whole[index], index == 1 ? ofTheSmall : 1.0, index == 1 ? tolerance : 0.05)
                << index;
    };
    setBudget(*root, {3500.0, 0.0});
    for (int each = 0; each < 3; ++each) sharesAre(0.3, 0.2);
    for (const osg::ref_ptr<ParticleNode>& node : nodes) {
        node->readBack(*view.viewer().getCamera()->getGraphicsContext());
        EXPECT_EQ(node->getSimulation().getCount(), 1000U);
    }
    setBudget(*root, {});
    sharesAre(1.0, 0.05);
}

TEST_P(Budgets, OfPixelsHoldAndKeepTheLight) {
    Hosted host(nodeOf(plume + "Resize { factor 5 }", "prewarm 6"), GetParam());
    const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA32F_ARB);
    const auto light = [&] {
        double sum = 0.0;
        for (int index = 0; index < 10000; ++index)
            sum += reinterpret_cast<const osg::Vec4f*>(image->data())[index].r();
        return sum;
    };
    setDetail(*host.root->getOrCreateStateSet(), INFINITY);
    host.viewer().frame(0.0);
    ASSERT_NEAR(countInFrame(host, GL_SAMPLES_PASSED, 0.0), 1000 * 15 * 15, 9000);
    const double whole = light();
    setBudget(*host.root, {0.0, 60000.0});
    for (int frame = 1; frame < 30; ++frame) {
        const double pixels = countInFrame(host, GL_SAMPLES_PASSED, frame / 60.0);

        // The GPU's particles are measured from a sample, which the first frames lack.
        if (frame > (GetParam() == Backend::Gpu ? 3 : 0))
            EXPECT_THAT(pixels, testing::AllOf(testing::Gt(40000), testing::Le(60000))) << frame;
        EXPECT_NEAR(light(), whole, 0.05 * whole) << frame;
    }
}

/// Presets in a perspective view along +Y, from 2 m up.
class PresetsUnderABudget : public testing::Test, public Offscreen {
protected:
    PresetsUnderABudget() : Offscreen(320, 180) {
        viewer().setSceneData(root);
        setView({{0, 0, 2}, {0, 100, 10}, osg::Z_AXIS, 36.0, {0.5, 0.63, 0.8, 1.0}});
    }

    void add(const std::string& preset, const osg::Vec3d& place, double speed) {
        const osg::ref_ptr<ParticleNode> node = presetNode(preset);
        node->setPlacementFunction(
            [=](double time) { return osg::Matrixd::translate(place + osg::Vec3d(0, speed * (time - 14.0), 0)); });
        node->advance(14.0);
        node->setPaused(true);
        root->addChild(node);
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;
};

TEST_F(PresetsUnderABudget, TakeNoneOfItWhileNoCameraSeesThem) {
    for (int index = 0; index < 30; ++index) add("smoke", {3.0 * index, index == 0 ? 60.0 : -200.0, 0.0}, 0.0);
    const osg::ref_ptr<osg::Image> whole = capture(0.0);
    setBudget(*root, {400.0, 0.0});
    EXPECT_EQ(largestDifference(*capture(0.0), *whole), 0);
}

TEST_F(PresetsUnderABudget, KeepWhatIsNearAndCountTheirTracksToo) {
    setDetail(*root->getOrCreateStateSet(), INFINITY);
    const osg::ref_ptr<osg::Image> empty = capture(0.0);
    for (int index = 0; index < 60; ++index) add("wheeldust", {4.0, 30.0 + 30.0 * index, 0.0}, 12.0);
    for (int index = 0; index < 12; ++index) add("smoke", {-10.0 - 20.0 * index, 60.0 + 200.0 * index, 0.0}, 0.0);
    const double all = countInFrame(*this, GL_PRIMITIVES_GENERATED, 0.0) / 2.0;
    const osg::ref_ptr<osg::Image> whole = capture(0.0);
    const double allowed = std::round(all / 5.0);
    setBudget(*root, {allowed, 0.0});
    EXPECT_THAT(countInFrame(*this, GL_PRIMITIVES_GENERATED, 0.0) / 2.0,
                testing::AllOf(testing::Gt(0.7 * allowed), testing::Le(allowed)));
    EXPECT_LT(summedDifference(*capture(0.0), *whole), 0.05 * summedDifference(*empty, *whole));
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
            const osg::ref_ptr<osg::Image> full = host.capture(0.0);
            ASSERT_TRUE(setResolutionDivisor(*host.root->getOrCreateStateSet(), divisor));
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
