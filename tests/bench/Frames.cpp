#include "Rows.h"
#include "Stage.h"
#include "support/GlQuery.h"

#include <osgParticleLesson/ParticleNode.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace bench {

namespace {

void compareWholeFrames(const char* measure, int alive, const FountainMaker& makeOurs, const char* peer,
                        const FountainMaker& makePeer, const char* target) {
    Stage ours(makeOurs, alive);
    Stage theirs(makePeer, alive);
    printRatio(std::string("whole frame, ") + measure, peer,
               race({[&] { ours.wholeFrame(); }, [&] { theirs.wholeFrame(); }}, 8, 8), target);
    ours.verify();
    theirs.verify();
    if (const double light = ours.light() / theirs.light(); std::abs(light - 1.0) > 0.15)
        throw std::runtime_error("our picture has " + std::to_string(light) + " times the light of the peer's");
}

} // namespace

void compareFrames() {
    compareWholeFrames("100,000 quads", 100000, ourFountain, "osgParticle", osgParticleFountain, "1.25×");
    compareWholeFrames("100,000 points", 100000, ourFountainWith([](auto& emitter) { emitter.addModule("Points"); }),
                       "osgParticle's quads", osgParticleFountain, "1.7×");
}

/// GL's own clock, round frames in which the fountain takes one step and is not seen.
void measureGpuStep() {
    constexpr GLenum timeElapsed = 0x88BF;
    const Fountain fountain = ourFountain(1000000);
    auto& node = fountain.ours();
    node.setBackend(osgParticleLesson::ParticleNode::Backend::Gpu);
    node.seek(2.0);
    particleTools::Offscreen offscreen(1, 1);
    osgViewer::Viewer& viewer = offscreen.viewer();
    viewer.setSceneData(&node);
    viewer.setReleaseContextAtEndOfFrameHint(false);
    offscreen.setView({{0, 0, -1e6}, {0, 0, -2e6}, {0, 1, 0}});
    viewer.frame(0.0);
    osg::GraphicsContext& context = *viewer.getCamera()->getGraphicsContext();
    const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    std::vector<GLuint> times(15);
    for (std::size_t frame = 0; frame < times.size(); ++frame)
        times[frame] = tests::countWithQuery(*context.getState(), timeElapsed,
                                             [&] { viewer.frame(static_cast<double>(frame + 1) / 60.0); });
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

} // namespace bench
