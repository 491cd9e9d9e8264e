#include "pictures/Hosted.h"

#include <osg/PagedLOD>
#include <osgDB/DatabasePager>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace tests {
namespace {

using Model = osgViewer::ViewerBase::ThreadingModel;

class Threading : public testing::TestWithParam<std::tuple<Backend, Model>> {
protected:
    static void start(Hosted& host) {
        host.viewer().setThreadingModel(std::get<1>(GetParam()));
        host.viewer().startThreading();
    }
};

INSTANTIATE_TEST_SUITE_P(, Threading,
                         testing::Combine(testing::Values(Backend::Cpu, Backend::Gpu),
                                          testing::Values(Model::SingleThreaded, Model::CullDrawThreadPerContext,
                                                          Model::DrawThreadPerContext,
                                                          Model::CullThreadPerCameraDrawThreadPerContext)));

/// Holds each draw up until the next frame's steps have been taken, and then measures what it drew.
struct LateDraw : osg::Drawable::DrawCallback {
    /// Lets the draws of all earlier simulation times go on.
    void release(double time) {
        const std::lock_guard lock(mutex);
        steppedTime = time;
        stepped.notify_all();
    }

    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        {
            std::unique_lock lock(mutex);
            stepped.wait(lock, [&] { return steppedTime > info.getState()->getFrameStamp()->getSimulationTime(); });
        }
        drawable->drawImplementation(info);
        const osg::ref_ptr image = new osg::Image;
        image->readPixels(0, 0, 100, 100, GL_RGBA, GL_UNSIGNED_BYTE);
        const std::lock_guard lock(mutex);
        seen.emplace_back(info.getState()->getFrameStamp()->getSimulationTime(), Light(*image));
    }

    mutable std::mutex mutex;
    mutable std::condition_variable stepped;
    double steppedTime = 0.0;
    mutable std::vector<std::pair<double, Light>> seen;
};

TEST_P(Threading, ALateDrawSkipsNoStepAndTearsNoFrame) {
    // All lie on one another, so a frame that mixed two moments would be wider.
    const std::string flock = "capacity 1500; sprite square; Burst { count 1500 }; Lifetime { seconds 9 }; Size { "
                              "width 0.4 }; BoxVelocity { velocity 3 0 0 }";
    Hosted host(nodeOf(flock), std::get<0>(GetParam()));
    const osg::ref_ptr draw = new LateDraw;
    host.node->getChild(0)->asDrawable()->setDrawCallback(draw);
    start(host);
    const Model model = std::get<1>(GetParam());
    const bool drawOverlapsUpdate =
        model == Model::DrawThreadPerContext || model == Model::CullThreadPerCameraDrawThreadPerContext;
    for (int frame = 0; frame <= 7; ++frame) {
        host.viewer().advance(frame * 0.1);
        host.viewer().updateTraversal();
        draw->release(host.node->getSimulation().getTime() + (drawOverlapsUpdate ? -0.05 : 0.05));
        host.viewer().renderingTraversals();
    }
    draw->release(1.0);
    host.viewer().stopThreading();

    const std::lock_guard lock(draw->mutex);
    ASSERT_GE(draw->seen.size(), 7U);
    for (std::size_t frame = 0; frame < draw->seen.size(); ++frame) {
        const auto& [time, light] = draw->seen[frame];
        EXPECT_NEAR(time, 0.1 * static_cast<double>(frame), 1e-9);
        EXPECT_NEAR(light.center.x(), 50.0 + 30.0 * time, 0.01);
        EXPECT_EQ(light.litPixels, 16);
    }
    EXPECT_NEAR(host.particles().at(1499).position.x(), 2.1, 1e-4);
}

TEST_P(Threading, NodesComeFromThePagerAndComeAndGoWhileItDraws) {
    const TemporaryFolder folder;
    const auto [backend, model] = GetParam();
    Hosted host(nodeOf("capacity 100; Rate { perSecond 90 }; RadialVelocity { }"), backend);
    host.node->setSleepsWhileUnseen(true);
    ASSERT_EQ(toString(saveFile(*host.node, folder / "tile.osgb")), "");
    std::vector<osg::ref_ptr<osg::PagedLOD>> tiles;
    for (int tile = 0; tile < 4; ++tile) {
        osg::PagedLOD& paged = *tiles.emplace_back(new osg::PagedLOD);
        paged.setFileName(0, folder / "tile.osgb");
        paged.setRange(0, 0.0F, 1e6F);
        paged.setCenter({});
        paged.setRadius(2.0F);
        host.root->addChild(&paged);
    }
    const auto isLoaded = [](const osg::ref_ptr<osg::PagedLOD>& tile) { return tile->getNumChildren() == 1; };

    start(host);
    for (int frame = 0, framesLoaded = 0; framesLoaded < 12; ++frame) {
        ASSERT_LT(frame, 20000);
        framesLoaded += std::all_of(tiles.begin(), tiles.end(), isLoaded) ? 1 : 0;
        host.mover->addChild(osg::clone(host.node.get()));
        if (frame % 3 == 2) host.mover->removeChildren(1, 3);
        if (frame % 5 == 4) host.node->getEffect()->set("seed", frame);
        host.lookAt({frame % 6 < 3 ? 0.0 : 500.0, 0, 0});
        setWind(*host.root, {frame / 4 % 2 * 1.0, 0, 0});
        host.viewer().frame(frame / 60.0);
    }
    host.viewer().stopThreading();
    for (const osg::ref_ptr<osg::PagedLOD>& tile : tiles)
        EXPECT_GT(findParticleNodes(*tile).at(0)->getSimulation().getCount(), 0U);
}

TEST_P(Threading, ACrowdThatIsSortedTogetherGivesOnePictureInAnyModel) {
    const Backend backend = std::get<0>(GetParam());
    const auto pictureIn = [&](bool isThreaded) {
        Hosted host(
            nodeOf("capacity 200; Rate { perSecond 200 }; RadialVelocity { }; Size { width 0.3 }; Color { color "
                   "random(0 1) 0.5 1 0.5 }",
                   "seedFromPlace true"),
            backend);
        for (int index = 0; index < (backend == Backend::Cpu ? 300 : 3); ++index) {
            const osg::ref_ptr place =
                new osg::MatrixTransform(osg::Matrixd::translate(index % 9 - 4, index % 5, index % 7 - 3));
            place->addChild(osg::clone(host.node.get()));
            host.root->addChild(place);
        }
        host.root->addChild(wallAt(2.0F, {0, 1, 0, 0.3F}));
        struct Capture : osg::Camera::DrawCallback {
            void operator()(osg::RenderInfo& /*info*/) const override {
                image->readPixels(0, 0, 100, 100, GL_RGBA, GL_UNSIGNED_BYTE);
            }
            osg::ref_ptr<osg::Image> image = new osg::Image;
        };
        const osg::ref_ptr capture = new Capture;
        host.viewer().getCamera()->setFinalDrawCallback(capture);
        if (isThreaded) start(host);
        for (const double time : {0.0, 0.21, 0.33, 0.52, 0.71, 0.71, 0.71}) host.viewer().frame(time);
        host.viewer().stopThreading();
        return capture->image;
    };
    const osg::ref_ptr<osg::Image> alone = pictureIn(false);
    EXPECT_GT(Light(*alone).litPixels, 9000);
    EXPECT_EQ(largestDifference(*pictureIn(true), *alone), 0);
}

TEST(Workers, AFullPoolOnFourThreadsLosesNoSlot) {
    Simulation::setMaxThreads(4);
    const auto expectFull = [](const std::string& size, int steps) {
        Hosted host(nodeOf("capacity " + size + "; Rate { perSecond 4e6 }; Lifetime { seconds random(0.1 0.5) }"),
                    Backend::Cpu);
        host.lookAt({1000, 0, 0});
        host.viewer().frame(0.0);
        for (int step = 10; step <= steps; step += 10) {
            host.viewer().frame(step / 60.0);
            ASSERT_EQ(std::to_string(host.node->getSimulation().getCount()), size);
        }
        std::set<std::uint64_t> ids;
        for (const Particle& particle : host.particles()) ids.insert(particle.id);
        EXPECT_EQ(std::to_string(ids.size()), size);
    };
#ifndef __SANITIZE_THREAD__
    expectFull("10000", 18000);
#endif

    // Only a pool as large as this is spread over the threads.
    expectFull("50000", 200);
    Simulation::setMaxThreads(0);
}

} // namespace

} // namespace tests
