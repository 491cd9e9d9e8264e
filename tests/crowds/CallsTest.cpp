#include "counters/GlCalls.h"
#include "counters/Heap.h"
#include "pictures/Hosted.h"

#include <osgParticleLesson/Statistics.h>

#include <osg/Material>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgUtil/Statistics>
#include <osgViewer/ViewerEventHandlers>

namespace tests {
namespace {

/// A thousand things in a grid that the camera sees whole, each below a transform that moves.
class Crowd : public Offscreen {
public:
    explicit Crowd(const std::function<osg::ref_ptr<osg::Node>()>& make) : Offscreen(64, 48) {
        for (int index = 0; index < 1000; ++index) {
            root->addChild(movers.emplace_back(new osg::MatrixTransform));
            movers.back()->addChild(make());
        }
        viewer().setSceneData(root);
        viewer().getCamera()->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING);
        setView({{0, -200, 100}, {0, 40, 0}});
        play(1);
    }

    void play(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            for (int index = 0; index < 1000; ++index) {
                const int row = index / 40;
                movers[index]->setMatrix(
                    osg::Matrixd::translate(4.0 * (index % 40 - 20) + std::sin(time), 4.0 * row, 0.0));
            }
            viewer().frame(time);
            time += 1.0 / 71.0;
        }
    }

    void advance(double seconds) {
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*root)) node->advance(seconds);
    }

    glCalls::Counts callsOfAFrame() {
        glCalls::take();
        play(1);
        return glCalls::take();
    }

    std::size_t alive() {
        std::size_t count = 0;
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*root))
            count += node->getSimulation().getCount();
        return count;
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;
    std::vector<osg::ref_ptr<osg::MatrixTransform>> movers;
    double time = 0.0;
};

class Calls : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    }

    static osg::ref_ptr<osg::Node> load() { return osgDB::readRefNodeFile(dataPath(GetParam())); }
};

INSTANTIATE_TEST_SUITE_P(, Calls, testing::Values("bench/fountain-100.osgt", "effects/fire.osgt"),
                         [](const auto& info) { return info.index == 0 ? "Fountain" : "Fire"; });

TEST_P(Calls, AThousandEffectsOnVehiclesAreOneDrawAndAskGlNothing) {
    Crowd crowd(load);
    for (const osg::ref_ptr<osg::MatrixTransform>& vehicle : crowd.movers) {
        osg::StateSet& own = *vehicle->getOrCreateStateSet();
        own.setAttribute(new osg::Material);
        own.setMode(GL_CULL_FACE, osg::StateAttribute::ON);
        own.addUniform(new osg::Uniform("paint", 1.0F));
    }
    crowd.advance(5.0);
    crowd.play(12);
    ASSERT_GT(crowd.alive(), 85000U);
    const glCalls::Counts calls = crowd.callsOfAFrame();
    EXPECT_EQ(calls.draws(), 1U);
    EXPECT_LT(calls.all(), 200U);

    // OSG itself checks for errors and reads GL's clock in each frame.
    Crowd empty([] { return new osg::Group; });
    empty.play(2);
    const glCalls::Counts osgAlone = empty.callsOfAFrame();
    EXPECT_EQ(calls.startingWith("glGet"), osgAlone.startingWith("glGet"));
    EXPECT_EQ(calls.startingWith("glIs"), 0U);
    EXPECT_EQ(calls.startingWith("glMap") + calls.startingWith("glBuffer") + calls.startingWith("glGen"), 0U);
}

TEST(BufferCopies, AreTakenOnceAndOnlyInAViewThatShowsWhatReadsThem) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    const auto copiesWith = [](const std::string& fields, const osg::Vec3d& place) {
        Hosted host(nodeOf(still + "Size { width 3 }"), Backend::Cpu);
        for (int copy = 0; copy < 3; ++copy) {
            const osg::ref_ptr mover = new osg::MatrixTransform(osg::Matrixd::translate(place));
            mover->addChild(nodeOf(still + "Size { width 6 }; " + fields));
            host.root->addChild(mover);
        }
        host.viewer().frame(0.0);
        glCalls::take();
        host.viewer().frame(0.1);
        return glCalls::take().startingWith("glCopyTex");
    };
    EXPECT_EQ(copiesWith("", {}), 0U);
    EXPECT_EQ(copiesWith("softness 1", {}), 1U);
    EXPECT_EQ(copiesWith("blend haze; distortion 0.1", {}), 2U);
    EXPECT_EQ(copiesWith("softness 1", {100, 0, 0}), 0U);
    EXPECT_EQ(copiesWith("blend haze; distortion 0.1", {100, 0, 0}), 0U);
}

TEST_P(Calls, NoSteadyFrameAllocatesMoreThanOsgDoesForPlainSquares) {
    const auto allocationsOfAFrame = [](Crowd& crowd) {
        const std::uint64_t before = heap::allocations();
        crowd.play(1);
        return heap::allocations() - before;
    };
    const osg::ref_ptr<osg::Geometry> square = wallAt(0.0F, {1, 1, 1, 0.5F}, 1.0F);
    Crowd squares([&] { return square; });
    Crowd effects(load);
    findParticleNodes(*effects.root).at(0)->setRemovesItself(true);
    effects.advance(5.0);

    // The frames and the steps are in phase once a second, by when the pools have met their peaks.
    effects.play(75);
    squares.play(4);
    const std::uint64_t ofOsg = allocationsOfAFrame(squares);
    for (int frame = 0; frame < 60; ++frame) EXPECT_LE(allocationsOfAFrame(effects), ofOsg) << "frame " << frame;
}

TEST_P(Calls, OneCallPutsThemIntoTheViewersStatistics) {
    Crowd crowd(load);
    const osg::ref_ptr handler = new osgViewer::StatsHandler;
    showStatistics(crowd.viewer(), *handler);
    crowd.viewer().getCamera()->getStats()->collectStats("scene", true);
    crowd.advance(1.0);
    const TestClock::Ticking machine(1e-6);
    crowd.play(2);
    const auto valueOf = [&](osg::Stats* stats, const char* name) {
        double value = -1.0;
        stats->getAttribute(crowd.viewer().getFrameStamp()->getFrameNumber(), name, value);
        return value;
    };
    const auto alive = static_cast<double>(crowd.alive());
    double haze = 0.0; // It is culled, since the host has not allowed it.
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*crowd.root))
        for (std::size_t emitter = 0; emitter < node->getEffect()->getEmitters().size(); ++emitter)
            if (node->getEffect()->getEmitters()[emitter]->get("blend").text == "haze")
                haze += static_cast<double>(node->getSimulation().getEmitterStatuses()[emitter].count);
    EXPECT_EQ(valueOf(crowd.viewer().getViewerStats(), "Particles alive"), alive);
    EXPECT_EQ(valueOf(crowd.viewer().getViewerStats(), "Particle draw calls"), 1.0);
    EXPECT_GT(valueOf(crowd.viewer().getViewerStats(), "Particle time taken"), 0.0);
    EXPECT_EQ(valueOf(crowd.viewer().getCamera()->getStats(), "Visible number of GL_TRIANGLES"), 2.0 * (alive - haze));

    osgUtil::StatsVisitor scene;
    crowd.root->accept(scene);
    EXPECT_EQ(scene._instancedStats.getPrimitiveCountMap()[GL_TRIANGLES], 2 * crowd.alive());
}

TEST(SharedImage, LetsDifferentEffectsShareADraw) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    const TemporaryFolder folder;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    image->setColor({1, 1, 1, 1}, 0, 0);
    const std::string path = folder / "puff.png";
    ASSERT_TRUE(osgDB::writeImageFile(*image, path));
    int count = 0;
    Crowd crowd(
        [&] { return nodeOf("texture \"" + path + "\"; Burst { count " + std::to_string(1 + ++count % 30) + " }"); });
    EXPECT_EQ(crowd.callsOfAFrame().draws(), 1U);
}

/// Where buffers cannot stay mapped, each upload is one call that can be counted.
TEST(Uploads, TheHostsTransparentObjectsCauseNoSecondOne) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are counted only on x86-64 Linux";
    for (const std::string kind : {"blend translucent", "blend additive", "Points", "capacity 100; blend additive"}) {
        const auto draw = [&](const char* disabled, glCalls::Counts& calls) {
            osg::setGLExtensionDisableString(disabled);
            Hosted host(nodeOf(kind + "; Burst { count 9000 }; BoxShape { size 8 8 8 }; Color { color 1 1 1 0.3 }"),
                        Backend::Cpu);
            for (const float y : {-2.0F, 0.0F, 2.0F}) host.root->addChild(wallAt(y, {1, 0, 0, 0.3F}));
            for (int frame = 0; frame < 6; ++frame) host.capture(0.0);
            glCalls::take();
            osg::ref_ptr<osg::Image> image = host.capture(0.0);
            calls = glCalls::take();
            osg::setGLExtensionDisableString("");
            return image;
        };
        glCalls::Counts mapping;
        glCalls::Counts persistent;
        EXPECT_EQ(largestDifference(*draw("GL_ARB_buffer_storage", mapping), *draw("", persistent)), 0) << kind;
        EXPECT_EQ(mapping.startingWith("glMapBuffer"), 1U) << kind;
        EXPECT_EQ(persistent.startingWith("glMapBuffer"), 0U) << kind;
        EXPECT_EQ(mapping.draws(), 3U + 4U) << kind;
    }
}

TEST(GpuCalls, AStepTakesAtMostTwentyAndWaitsForNothing) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls cannot be counted here";
    for (const char* name : {"fire", "rain", "fireworks"}) {
        const osg::ref_ptr<ParticleNode> node =
            findParticleNodes(*osgDB::readRefNodeFile(dataPath(std::string("effects/") + name + ".osgt"))).at(0);
        node->getEffect()->set("prewarm", 0);
        Hosted host(node, Backend::Gpu);
        struct Counter : osg::Drawable::DrawCallback {
            void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
                glCalls::take();
                drawable->drawImplementation(info);
                counts = glCalls::take();
            }

            mutable glCalls::Counts counts;
        };
        const osg::ref_ptr counter = new Counter;
        for (unsigned int child = 0; child + 1 < node->getNumChildren(); ++child) node->getChild(child)->setNodeMask(0);
        node->getChild(node->getNumChildren() - 1)->asDrawable()->setDrawCallback(counter);
        std::uint64_t most = 0;
        for (int frame = 0; frame < 12; ++frame) {
            host.viewer().frame(frame / 60.0);
            if (frame < 4) continue;
            most = std::max(most, counter->counts.all());
            EXPECT_GE(counter->counts.startingWith("glDispatch"), 2U) << name;
            EXPECT_EQ(counter->counts.startingWith("glGetInteger") + counter->counts.startingWith("glFinish") +
                          counter->counts.startingWith("glMap"),
                      0U)
                << name;
        }
        RecordProperty(name, static_cast<int>(most));
        EXPECT_LE(most, 20U) << name;
    }
}

} // namespace
} // namespace tests
