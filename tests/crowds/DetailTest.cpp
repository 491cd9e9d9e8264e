// What each view chooses to draw, and that cameras change nothing else.

#include "counters/GlCalls.h"
#include "pictures/GlWatch.h"
#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"
#include "workloads/Settle.h"

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Cameras);

const osg::Vec4d black(0.0, 0.0, 0.0, 1.0);

/// A cloud 10 m wide of 20,000 grains, which is thinned from about 30 m in a picture of 100 pixels.
const std::string grains = "capacity 20000; space world; sprite glow; Burst { count 20000 }; Lifetime { seconds 99 }\n"
                           "SphereShape { radius 5 }; Size { width 0.3 }; Color { color 1 1 1 0.05 }\n";

/// The red light round a pixel's corner, with weights that fall to 0 at 8 pixels, so that a step of one changes little.
double lightRound(const osg::Image& image, int x, int y) {
    double sum = 0.0;
    for (int up = -8; up < 8; ++up)
        for (int across = -8; across < 8; ++across)
            sum += image.getColor(x + across, y + up).r() * (1.0 - std::abs(across + 0.5) / 8.0) *
                   (1.0 - std::abs(up + 0.5) / 8.0);
    return sum;
}

TEST_P(Cameras, ChangeNoParticleHitOrLineOfSight) {
    for (const std::string preset : {"smoke", "sparks", "dust"}) {
        const auto resultsFrom = [&](double distance, const Budget& budget, double detail) {
            Hosted host(presetNode(preset), GetParam());
            host.setView({{0, -distance, 5}, {0, 0, 5}, osg::Z_AXIS, 36.0, black});
            setBudget(*host.root, budget);
            setDetail(*host.root->getOrCreateStateSet(), detail);
            for (int frame = 0; frame <= 20; ++frame) host.viewer().frame(frame / 10.0);
            const Simulation& simulation = host.simulation();
            EXPECT_GT(simulation.getCount(), 0U);
            std::vector<std::uint64_t> ids;
            for (const Particle& each : simulation.getParticles()) ids.push_back(each.id);
            std::sort(ids.begin(), ids.end());
            const std::uint64_t hash = GetParam() == Backend::Cpu ? simulation.getHash() : 0;
            const std::uint64_t hits = simulation.getHitCount();
            return std::tuple(ids, hash, hits, findTransmittance(*host.root, {0, -50, 1}, {0, 50, 1}));
        };
        const auto nearby = resultsFrom(50.0, {}, 1.0);
        EXPECT_EQ(resultsFrom(3000.0, {}, 1.0), nearby) << preset;
        EXPECT_EQ(resultsFrom(50.0, {5.0, 100.0}, 0.1), nearby) << preset;
    }
}

TEST_P(Cameras, DrawLessFromAfarAndAsMuchAsSetDetailAsksFor) {
    Hosted host(nodeOf(grains), GetParam());
    host.setView({{0, -100, 0}, {}, osg::Z_AXIS, 36.0, black});
    osg::StateSet& state = *host.root->getOrCreateStateSet();
    EXPECT_EQ(getDetail(state), std::nullopt);
    const auto pixelsAt = [&](double detail) {
        setDetail(state, detail);
        EXPECT_EQ(getDetail(state), detail);
        host.viewer().frame(0.0);
        return countInFrame(host, GL_SAMPLES_PASSED, 0.0);
    };
    const double all = pixelsAt(INFINITY);
    EXPECT_GE(all, 20000.0);
    EXPECT_LT(pixelsAt(1.0), 0.2 * all);
    EXPECT_GT(pixelsAt(8.0), 2.0 * pixelsAt(1.0));
}

TEST(Zoom, OrACutShowsThePictureOfASightThatWatchedAllAlong) {
    const auto pictureAfter = [](double fieldOfView, double distance) {
        Hosted host(presetNode("missile"), Backend::Cpu);
        host.setView({{0, -distance, 0}, {}, osg::Z_AXIS, fieldOfView, {0.2, 0.3, 0.5, 1.0}});
        for (int frame = 0; frame <= 40; ++frame) {
            host.moveTo({15.0 * frame - 500.0, 0, 0});
            if (frame < 40) host.viewer().frame(frame / 20.0);
        }
        host.setView({{0, -2000, 0}, {}, osg::Z_AXIS, 2.0, {0.2, 0.3, 0.5, 1.0}});
        return host.capture(2.0);
    };
    const osg::ref_ptr<osg::Image> watched = pictureAfter(2.0, 2000.0);
    ASSERT_GT(pixelAt(*watched, 50, 50).x(), 0.25);
    EXPECT_EQ(largestDifference(*pictureAfter(60.0, 2000.0), *watched), 0);
    EXPECT_EQ(largestDifference(*pictureAfter(2.0, 90000.0), *watched), 0);
}

TEST_P(Cameras, SeeNoPopAsTheyApproach) {
    Hosted host(nodeOf(grains), GetParam());
    const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA32F_ARB);

    // A detail that is 1% higher stands for an eye that is 1% nearer, and keeps each particle in its pixel.
    host.setView({{0, -100, 0}, {}, osg::Z_AXIS, 20.0, black});
    std::vector<double> last;
    std::vector<double> drawn;
    for (int step = 0; step < 120; ++step) {
        setDetail(*host.root->getOrCreateStateSet(), std::pow(1.01, step));
        drawn.push_back(countInFrame(host, GL_SAMPLES_PASSED, 0.0));
        std::vector<double> lights;
        for (int y = 30; y <= 70; y += 10) lights.push_back(lightRound(*image, 50, y));

        // A grain that is drawn has a light of about 0.5, so one that appeared at once would fail this.
        if (step > 0) ASSERT_THAT(lights, testing::Pointwise(testing::DoubleNear(0.2), last)) << step;
        last = lights;
    }
    EXPECT_GT(last[2], 10.0);
    EXPECT_GT(drawn.back(), 2.0 * drawn.front());
}

TEST(DisplayWall, HasNoSeamBetweenYawedChannelsAtDifferentFrameRates) {
    // The channels meet at the cloud. Each one's picture is sheared so that both show the seam's surroundings alike.
    const auto channel = [](double yaw, int rate) {
        Hosted host(nodeOf(grains + "RadialVelocity { speed 0.2 }; lighting 1; shading volume"), Backend::Cpu);
        setSunlight(*host.root->getOrCreateStateSet(), Sunlight{{1, 0, 1}});
        const osg::Matrixd turn = osg::Matrixd::rotate(osg::DegreesToRadians(yaw), osg::Y_AXIS);
        host.setView({{0, -100, 0}, {}, osg::Z_AXIS, 50.0, black});
        host.viewer().getCamera()->setViewMatrix(host.viewer().getCamera()->getViewMatrix() * turn);
        const double shift = std::tan(osg::DegreesToRadians(-yaw));
        host.viewer().getCamera()->setProjectionMatrixAsFrustum(shift - 0.15, shift + 0.15, -0.15, 0.15, 1.0, 1000.0);
        for (int frame = 0; frame < rate; ++frame) host.viewer().frame(static_cast<double>(frame) / rate);
        return host.capture(1.0);
    };
    const osg::ref_ptr<osg::Image> left = channel(-20.0, 24);
    const osg::ref_ptr<osg::Image> right = channel(20.0, 61);
    const double middle = lightRound(*left, 50, 50);
    EXPECT_GT(middle, 3.0);
    for (int y = 30; y <= 70; y += 5)
        EXPECT_NEAR(lightRound(*left, 50, y), lightRound(*right, 50, y), 0.05 * middle) << y;
}

TEST(Dust, HidesTheTrackBelowIt) {
    Hosted host(
        new ParticleNode(parseEffect(
            "emitter { " + still +
            "PointShape { center 0 0 1 }; Size { width 30 }; Color { color 0 1 0 1 } }\n"
            "emitter { space world; sprite square; Rate { perSecond 10 }; Lifetime { seconds 9 }; Size { width 2 }\n"
            "PointShape { center 0 -9 0 }; BoxVelocity { velocity 0 9 0 }; Color { color 1 0 0 1 }; Ribbon { flat true "
            "} }")),
        Backend::Cpu);
    host.node->advance(2.0);
    host.setView({{0, -30, 6}, {0, 4, 0}, osg::Z_AXIS, 20.0, black});
    EXPECT_TRUE(isNear(host.middle(), {0, 1, 0}, 0.01));
    host.node->getEffect()->getEmitters()[0]->set("enabled", false);
    EXPECT_TRUE(isNear(host.middle(), {1, 0, 0}, 0.01));
}

TEST(DrawCalls, AreSharedByTheInstancesOfEachPrimitive) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    for (const osg::ref_ptr<Effect>& effect : everyPrimitive()) {
        const osg::ref_ptr root = new osg::Group;
        FlatView view(root);
        for (int index = 0; index < 200; ++index) {
            const osg::ref_ptr place =
                new osg::MatrixTransform(osg::Matrixd::translate(0.0, 0.1 * index, 0.04 * index - 4.0));
            place->addChild(new ParticleNode(effect));
            root->addChild(place);
        }
        EXPECT_GT(Light(*view.capture(0.0)).litPixels, 2000);
        glCalls::take();
        view.viewer().frame(0.1);
        EXPECT_EQ(glCalls::take().draws(), 1U) << effect->getEmitters()[0]->getModules().back()->getType();
    }
}

TEST(DrawCalls, OfTheBattleAreAtMostThirty) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    using View = workloads::BattleView;
    const workloads::Workload battle = workloads::makeBattle(View::Cockpit);
    Offscreen view(480, 270);
    view.viewer().setSceneData(battle.root);
    view.viewer().frame(0.0);
    workloads::settle(battle, view, battle.settlingTime, 2.0);
    for (const View each : {View::Cockpit, View::Tower, View::Driver}) {
        view.setView(workloads::makeBattle(each, false).viewAt(battle.settlingTime));
        glCalls::take();
        view.viewer().frame(battle.settlingTime);
        EXPECT_THAT(glCalls::take().draws(), testing::AllOf(testing::Gt(3U), testing::Le(30U)));
    }
}

} // namespace
} // namespace tests
