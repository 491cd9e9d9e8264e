// Rows whose figures mean something only on a graphics card.

#include "Rows.h"
#include "Stage.h"

#include <cstdlib>
#include <stdexcept>

namespace bench {
namespace {

using osgParticleLesson::ParticleNode;

/// The mean time of whole frames that follow one another with some in flight, for each stage.
std::vector<double> throughputsOf(const std::vector<Stage*>& stages) {
    const int frames = isSoftware() ? 6 : 300;
    std::vector<double> times;
    for (Stage* const stage : stages) {
        stage->keepFramesInFlight();
        for (int frame = 0; frame < frames / 2; ++frame) stage->wholeFrame();
        glFinish();
        const double start = milliseconds();
        for (int frame = 0; frame < frames; ++frame) stage->wholeFrame();
        glFinish();
        times.push_back((milliseconds() - start) / frames);
    }
    return times;
}

/// Frames without pixels would drop compute passes, so these stages start at time 0, and their births come after that
/// frame.
workloads::Workload onGpu(osgParticleLesson::Effect& effect, int nodes) {
    workloads::Workload workload;
    for (int index = 0; index < nodes; ++index) {
        const osg::ref_ptr node = new ParticleNode(&effect);
        node->setMemoryLimit(std::size_t{8} << 30U);
        node->setSeed(index);
        node->setBackend(ParticleNode::Backend::Gpu);
        workload.root->addChild(node);
    }
    workload.viewAt = [](double) { return osgParticleLesson::PreferredView{{0, -40, 0}, {}}; };
    workload.settlingTime = 0.0;
    return workload;
}

osgParticleLesson::EmitterConfig& addCloud(osgParticleLesson::Effect& effect, int capacity, double life) {
    osgParticleLesson::EmitterConfig& emitter = *effect.addEmitter();
    emitter.set("capacity", capacity);
    emitter.addModule("Lifetime", {{"seconds", life}});
    emitter.addModule("SphereShape", {{"radius", 10}});
    emitter.addModule("Size", {{"width", 0.05}});
    return emitter;
}

osg::ref_ptr<osgParticleLesson::Effect> sortedCloud(int count) {
    osg::ref_ptr effect = new osgParticleLesson::Effect;
    addCloud(*effect, count, 1000.0).addModule("Burst", {{"count", count}, {"time", 0.01}});
    return effect;
}

/// In each step, a particle dies and leaves that many children; or as many are born by a rate.
osg::ref_ptr<osgParticleLesson::Effect> broods(int count, bool hasParents) {
    osg::ref_ptr effect = new osgParticleLesson::Effect;
    osgParticleLesson::EmitterConfig& children = addCloud(*effect, 3 * count, 0.02);
    children.setName("children");
    children.set("visible", false);
    osgParticleLesson::EmitterConfig& source = hasParents ? addCloud(*effect, 9, 0.02) : children;
    source.addModule("Rate", {{"perSecond", hasParents ? 60.0 : 60.0 * count}});
    if (hasParents) source.addModule("OnDeath", {{"target", "children"}, {"count", count}});
    return effect;
}

} // namespace

void measureStreamCopy() {
    const auto stageWith = [](const char* copies, const std::function<std::unique_ptr<Stage>()>& make) {
        setenv("OSGPARTICLELESSON_STREAM_COPY", copies, 1);
        std::unique_ptr<Stage> stage = make();
        unsetenv("OSGPARTICLELESSON_STREAM_COPY");
        return stage;
    };
    const auto compare = [&](const std::string& measure, const std::function<std::unique_ptr<Stage>()>& make) {
        const std::unique_ptr<Stage> copied = stageWith("1", make);
        const std::unique_ptr<Stage> direct = stageWith("0", make);
        printRatio("whole frame of " + measure + ", fetched from an unmapped copy", "from the mapping",
                   throughputsOf({copied.get(), direct.get()}), "none");
    };
    compare("the battle",
            [] { return std::make_unique<Stage>(workloads::makeBattle(workloads::BattleView::Cockpit)); });
    compare("100,000 sorted", [] {
        return std::make_unique<Stage>(ourFountainWith([](auto& emitter) { emitter.set("blend", "translucent"); }),
                                       100000);
    });
}

void measureGpuCrowds() {
    Stage fifty(onGpu(*sortedCloud(2000), 50));
    Stage one(onGpu(*sortedCloud(100000), 1));
    printCost("whole frame of 50 sorted nodes of 2,000 on the GPU", "one of 100,000", throughputsOf({&fifty, &one}),
              "2× on a card");
    if (fifty.light() == 0.0 || one.light() == 0.0) throw std::runtime_error("the sorted GPU nodes show nothing");
    Stage children(onGpu(*broods(100000, true), 1));
    Stage scheduled(onGpu(*broods(100000, false), 1));
    printCost("a burst of 100,000 children in each step on the GPU", "as many by a rate",
              throughputsOf({&children, &scheduled}), "none");
    if (isSoftware()) return;
    Stage tenMillion(onGpu(*sortedCloud(10000000), 1));
    printCost("whole frame of ten million sorted particles on the GPU", "60 Hz",
              {throughputsOf({&tenMillion})[0], 1000.0 / 60.0}, "1× at most");
}

} // namespace bench
