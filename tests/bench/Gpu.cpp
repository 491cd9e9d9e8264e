#include "Rows.h"
#include "Stage.h"
#include "support/GlQuery.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace bench {
namespace {

using osgParticleLesson::ParticleNode;

/// The fountain's slot: its position, velocity, age, id and two spare words.
constexpr std::size_t bytesPerSlot = 48;

/// The median milliseconds of some GL work.
struct GpuTimes {
    double byTimer;
    double inAll; ///< Up to the end of glFinish().
};

int runCount() { return isSoftware() ? 5 : 101; }

GpuTimes timeOnGpu(osg::State& state, const std::function<void()>& work, int runs = runCount()) {
    constexpr GLenum timeElapsed = 0x88BF;
    std::vector<GLuint> timers;
    const auto timed = [&] {
        timers.push_back(tests::countWithQuery(state, timeElapsed, work));
        glFinish();
    };
    const double inAll = race({timed}, 1, runs)[0];
    std::sort(timers.begin(), timers.end());
    return {1e-6 * timers[timers.size() / 2], inAll};
}

GpuTimes timeCopy(osg::State& state, std::size_t bytes) {
    constexpr std::array<GLenum, 2> targets{0x8F36, 0x8F37};
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    void (*copy)(GLenum, GLenum, std::ptrdiff_t, std::ptrdiff_t, std::ptrdiff_t) = nullptr;
    osg::setGLExtensionFuncPtr(copy, "glCopyBufferSubData");
    std::array<GLuint, 2> buffers{};
    api.glGenBuffers(2, buffers.data());
    for (std::size_t index = 0; index < 2; ++index) {
        api.glBindBuffer(targets.at(index), buffers.at(index));
        api.glBufferData(targets.at(index), static_cast<std::ptrdiff_t>(bytes), std::vector<char>(bytes).data(),
                         GL_DYNAMIC_COPY_ARB);
    }
    const GpuTimes times =
        timeOnGpu(state, [&] { copy(targets[0], targets[1], 0, 0, static_cast<std::ptrdiff_t>(bytes)); });
    api.glDeleteBuffers(2, buffers.data());
    return times;
}

void printGpuRow(const std::string& measure, const GpuTimes& ours, const GpuTimes& copy, const char* target) {
    // Mesa's timer leaves most of its work out.
    const bool software = isSoftware();
    printCost(measure + (software ? ", in software, which proves correctness only" : ", by GL's timer"),
              "a copy of its bytes", {software ? ours.inAll : ours.byTimer, software ? copy.inAll : copy.byTimer},
              target);
}

/// Keeps the wait for GL out of a frame.
struct NoSwap : osg::GraphicsContext::SwapCallback {
    void swapBuffersImplementation(osg::GraphicsContext* /*context*/) override {}
};

/// A fountain on the GPU, which has all its particles after one step. On a card it plays on to its steady state, where
/// each step has births and deaths. That would take software too long.
struct GpuFountain : particleTools::Offscreen {
    GpuFountain(int count, const char* blend) : Offscreen(1, 1), node(&ourFountain(1000000).ours()) {
        osgParticleLesson::EmitterConfig& emitter = *node->getEffect()->getEmitters()[0];
        emitter.set("capacity", count);
        emitter.set("blend", blend);
        for (const auto& module : emitter.getModules())
            if (module->getType() == "Rate") module->set("perSecond", count / 2);
        emitter.addModule("Burst", {{"count", count}});
        node->setMemoryLimit(std::size_t{4} << 30U);
        node->setBackend(ParticleNode::Backend::Gpu);
        viewer().setSceneData(node);
        viewer().setReleaseContextAtEndOfFrameHint(false);
        viewer().getCamera()->getGraphicsContext()->setSwapCallback(new NoSwap);
        setView({{0, 0, -1e6}, {0, 0, -2e6}, {0, 1, 0}});
        do step();
        while (steps < (isSoftware() ? 3 : 300));
        glFinish();
    }

    void step() { viewer().frame(steps++ / 60.0); }
    osg::State& state() { return *viewer().getCamera()->getGraphicsContext()->getState(); }

    void verify(std::size_t count) {
        const std::size_t fewest = isSoftware() ? count : count - count / 100;
        if (!node->readBack(*viewer().getCamera()->getGraphicsContext()) || node->getSimulation().getCount() < fewest ||
            node->getSimulation().getCount() > count)
            throw std::runtime_error("the GPU does not play the fountain: " + toString(node->getDiagnostics()));
    }

    osg::ref_ptr<ParticleNode> node;
    int steps = 0;
};

/// A drawable that is drawn twice in one view is sorted only the first time, so the difference is its sort.
struct SortTimer : osg::Drawable::DrawCallback {
    void drawImplementation(osg::RenderInfo& info, const osg::Drawable* drawable) const override {
        glFinish();
        const GpuTimes first = timeOnGpu(
            *info.getState(), [&] { drawable->drawImplementation(info); }, 1);
        const GpuTimes second = timeOnGpu(
            *info.getState(), [&] { drawable->drawImplementation(info); }, 1);
        times.push_back({first.byTimer - second.byTimer, first.inAll - second.inAll});
        std::sort(times.begin(), times.end(),
                  [](const GpuTimes& one, const GpuTimes& other) { return one.inAll < other.inAll; });
    }

    mutable std::vector<GpuTimes> times;
};

} // namespace

void measureGpu() {
    for (const int count : {1000000, 10000000}) {
        GpuFountain fountain(count, "additive");
        const GpuTimes step = timeOnGpu(fountain.state(), [&] { fountain.step(); });
        printGpuRow("GPU step of " + std::to_string(count / 1000000) + " million", step,
                    timeCopy(fountain.state(), bytesPerSlot * count), "2× on a card");
        if (count == 1000000) {
            // GL is idle when each frame starts, and nothing waits for it.
            const double submitting = race({[&] { fountain.step(); }}, 1, runCount(), [] { glFinish(); })[0];
            glCalls::take();
            fountain.step();
            std::printf("| the processor's cost of that frame%s | %.3g ms, %zu dispatches | | | |\n",
                        isSoftware() ? ", in which software does the GPU's work too" : "", submitting,
                        static_cast<std::size_t>(glCalls::take().startingWith("glDispatch")));
        }
        fountain.verify(count);
    }

    GpuFountain fountain(1000000, "translucent");
    fountain.setView({{0, -20, 2}, {0, 0, 2}});
    const osg::ref_ptr timer = new SortTimer;
    fountain.node->getChild(0)->asDrawable()->setDrawCallback(timer);
    for (int frame = 0; frame < runCount(); ++frame) fountain.step();
    printGpuRow("GPU sort of 1 million", timer->times.at(runCount() / 2),
                timeCopy(fountain.state(), bytesPerSlot * 1000000), "1 ms on a card");
    fountain.verify(1000000);
}

} // namespace bench
