// Prints the table of docs/benchmark.md. With an argument, it runs only the groups of rows whose name contains it.

#include "Presets.h"
#include "bench/Heap.h"
#include "bench/Stage.h"
#include "support/Meshes.h"

#include <osgUtil/UpdateVisitor>

#include <algorithm>
#include <cstdio>
#include <thread>

namespace {

using namespace bench;
using osgParticleLesson::Simulation;

void printRatio(const std::string& measure, const char* peer, const std::vector<double>& times, const char* target) {
    std::printf("| %s | %.3g ms | %s: %.3g ms | %.2f× | %s |\n", measure.c_str(), times[0], peer, times[1],
                times[1] / times[0], target);
    std::fflush(stdout);
}

void compareUpdates(const char* measure, int alive, int copies, const char* target) {
    Stage ours(ourFountain, alive, copies);
    Stage theirs(osgParticleFountain, alive, copies);
    const std::vector<std::function<void()>> both{[&] { ours.updateAndCull(); }, [&] { theirs.updateAndCull(); }};
    const int turns = alive * copies > 100000 ? 2 : 8;
    printRatio(std::string("update + cull, ") + measure, "osgParticle", race(both, turns, 20), target);
    if (copies == 1) {
        Simulation::setMaxThreads(1);
        printRatio("the same on one thread", "osgParticle", race(both, turns, 20), "");
        Simulation::setMaxThreads(0);
    }
    ours.expectDrawThread();
    printRatio("the same with a draw thread, on all threads", "osgParticle", race(both, turns, 20), "");
    ours.verify();
    theirs.verify();
}

void compareFrames(const char* measure, int alive, const char* peer, const FountainMaker& makePeer,
                   const char* target) {
    Stage ours(ourFountain, alive);
    Stage theirs(makePeer, alive);
    printRatio(std::string("whole frame, ") + measure, peer,
               race({[&] { ours.wholeFrame(); }, [&] { theirs.wholeFrame(); }}, 8, 8), target);
    ours.verify();
    theirs.verify();
    if (const double light = ours.light() / theirs.light(); std::abs(light - 1.0) > 0.15)
        throw std::runtime_error("our picture has " + std::to_string(light) + " times the light of the peer's");
}

/// The fountain, on hills that most of its particles strike.
void compareTerrains() {
    const auto onHills = [](int cells) {
        return [cells](int alive) {
            Fountain fountain = ourFountain(alive);
            auto& node = static_cast<osgParticleLesson::ParticleNode&>(*fountain.node);
            node.setEffect(osg::clone(node.getEffect(), osg::CopyOp::DEEP_COPY_OBJECTS));
            node.getEffect()->getEmitters()[0]->addModule("MeshCollider", {{"node", "hills"}});
            const osg::ref_ptr<osg::Geometry> hills =
                tests::terrain(cells, 30.0F, [](float x, float y) { return 0.4F * std::sin(x) * std::sin(y) - 0.1F; });
            hills->setName("hills");
            node.addChild(hills);
            return fountain;
        };
    };
    Stage large(onHills(708), 100000);
    Stage small(onHills(22), 100000);
    const std::vector<double> times = race({[&] { large.updateAndCull(); }, [&] { small.updateAndCull(); }}, 8, 20);
    for (Stage* stage : {&large, &small})
        if (osgParticleLesson::findParticleNodes(stage->root())[0]->getSimulation().getCollisionCount() < 50000)
            throw std::runtime_error("the fountain misses the terrain");
    std::printf("| update + cull, 100,000 on 1,000,000 triangles | %.3g ms | ours on 1,000: %.3g ms | costs %.2f× | 3× "
                "at most |\n",
                times[0], times[1], times[0] / times[1]);
}

/// GL's own clock, round frames in which the fountain takes one step and is not seen.
void measureGpuStep() {
    constexpr GLenum timeElapsed = 0x88BF;
    const Fountain fountain = ourFountain(1000000);
    auto& node = static_cast<osgParticleLesson::ParticleNode&>(*fountain.node);
    node.setBackend(osgParticleLesson::ParticleNode::Backend::Gpu);
    node.seek(2.0);
    particleTools::Offscreen offscreen(1, 1);
    osgViewer::Viewer& viewer = offscreen.viewer();
    viewer.setSceneData(&node);
    viewer.setReleaseContextAtEndOfFrameHint(false);
    offscreen.setView({{0, 0, -1e6}, {0, 0, -2e6}, {0, 1, 0}});
    viewer.frame(0.0);
    osg::GraphicsContext& context = *viewer.getCamera()->getGraphicsContext();
    const osg::GLExtensions& gl = *context.getState()->get<osg::GLExtensions>();
    const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    GLuint query = 0;
    gl.glGenQueries(1, &query);
    std::vector<GLuint64> times(15);
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        gl.glBeginQuery(timeElapsed, query);
        viewer.frame(static_cast<double>(frame + 1) / 60.0);
        gl.glEndQuery(timeElapsed);
        gl.glGetQueryObjectui64v(query, GL_QUERY_RESULT, &times[frame]);
    }
    if (!node.readBack(context) || node.getSimulation().getCount() < 990000)
        throw std::runtime_error("the GPU does not play the fountain");
    std::sort(times.begin(), times.end());
    const bool isSoftware = renderer.find("pipe") != std::string::npos;
    const double frameTime =
        race({[&] { viewer.frame(viewer.getFrameStamp()->getSimulationTime() + 1.0 / 60.0); }}, 1, 9)[0];
    std::printf("| GPU step, 1,000,000 particles, on %s%s | %.3g ms by GL's timer, %.3g ms in all | | | 2 ms on a "
                "graphics card |\n",
                renderer.c_str(), isSoftware ? ": software, proves correctness only" : "",
                static_cast<double>(times[times.size() / 2]) * 1e-6, frameTime);
}

void measureMemory() {
    constexpr int alive = 100000;
    const std::int64_t before = heap::bytesInUse();
    Stage stage(ourFountain, alive);
    stage.expectDrawThread();
    std::printf("| memory per particle, frames included | %.0f bytes | | | 128 at most |\n",
                static_cast<double>(heap::bytesInUse() - before) / alive);
}

/// Counts allocations while one of our drawables draws.
struct CountingDraw : osg::Drawable::DrawCallback {
    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        const std::uint64_t before = heap::allocations();
        drawable->drawImplementation(info);
        allocations += heap::allocations() - before;
    }

    mutable std::uint64_t allocations = 0;
};

void measureAllocations() {
    constexpr int frames = 600;
    const Fountain fountain = ourFountain(100000);
    const osg::ref_ptr draw = new CountingDraw;
    fountain.node->asGroup()->getChild(0)->asDrawable()->setDrawCallback(draw);
    particleTools::Offscreen offscreen(64, 48);
    offscreen.show(fountain.node);
    std::uint64_t inUpdate = 0;
    for (int frame = -frames; frame < frames; ++frame) {
        if (frame == 0) inUpdate = draw->allocations = 0;
        // An uneven frame rate, so that frames fall between steps.
        offscreen.viewer().advance((frame + frames) / 71.0);
        osg::NodeVisitor& visitor = *offscreen.viewer().getUpdateVisitor();
        visitor.setFrameStamp(offscreen.viewer().getFrameStamp());
        const std::uint64_t before = heap::allocations();
        fountain.node->accept(visitor);
        inUpdate += heap::allocations() - before;
        if (frame % 50 == 0) offscreen.viewer().renderingTraversals();
    }
    std::printf("| heap allocations in %d steady frames | %d | | | 0 |\n", frames,
                static_cast<int>(inUpdate + draw->allocations));
}

std::string rendererName() {
    particleTools::Offscreen offscreen(1, 1);
    offscreen.viewer().getCamera()->getGraphicsContext()->makeCurrent();
    std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    offscreen.viewer().getCamera()->getGraphicsContext()->releaseContext();
    return name;
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::pair<std::string, void (*)()>> groups{
        {"update-100k", [] { compareUpdates("100,000 particles", 100000, 1, "15×"); }},
        {"update-1m", [] { compareUpdates("1,000,000 particles", 1000000, 1, ""); }},
        {"update-nodes", [] { compareUpdates("1,000 nodes of 100", 100, 1000, "4×"); }},
        {"frame-100k", [] { compareFrames("100,000 particles", 100000, "osgParticle", osgParticleFountain, "1.1×"); }},
        {"frame-10k", [] { compareFrames("10,000 particles", 10000, "one Geometry each", geometryFountain, "5×"); }},
        {"terrain", compareTerrains},
        {"gpu", measureGpuStep},
        {"seek", measureSeeking},
        {"presets", measurePresets},
        {"memory", measureMemory},
        {"allocations", measureAllocations}};
    std::printf("%u cores; %s\n\n| measure | ours | peer | ratio | target |\n|---|---|---|---|---|\n",
                std::thread::hardware_concurrency(), rendererName().c_str());
    for (const auto& [name, measure] : groups)
        if (argc < 2 || name.find(argv[1]) != std::string::npos) measure();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "particlebench: error: %s\n", error.what());
    return 1;
}
