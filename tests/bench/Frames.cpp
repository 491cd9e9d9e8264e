#include "Rows.h"
#include "Stage.h"

#include <osgParticleLesson/ParticleNode.h>

#include <cmath>

namespace bench {

namespace {

void compareWholeFrames(const std::string& measure, Stage& ours, Stage& theirs, const char* peer, const char* target) {
    printRatio("whole frame, " + measure, peer, race({[&] { ours.wholeFrame(); }, [&] { theirs.wholeFrame(); }}, 8, 8),
               target);
    const double light = ours.light() / theirs.light();
    ours.verify();
    theirs.verify();
    if (std::abs(light - 1.0) > 0.15)
        throw std::runtime_error("our picture has " + std::to_string(light) + " times the light of the peer's");
}

Fountain ourFountainOnGpu(int alive) {
    Fountain fountain = ourFountain(alive);
    fountain.ours().setBackend(osgParticleLesson::ParticleNode::Backend::Gpu);
    return fountain;
}

} // namespace

void compareFrames() {
    Stage quads(ourFountain, 100000);
    Stage points(ourFountainWith([](auto& emitter) { emitter.addModule("Points"); }), 100000);
    Stage theirs(osgParticleFountain, 100000);
    compareWholeFrames("100,000 quads", quads, theirs, "osgParticle", "1.25×");
    compareWholeFrames("100,000 points", points, theirs, "osgParticle's quads", "1.7×");
    if (isSoftware()) return;

    Stage crowd(ourFountain, 100, 1000);
    Stage theirCrowd(osgParticleFountain, 100, 1000);
    compareWholeFrames("1,000 moving fountains of 100", crowd, theirCrowd, "osgParticle", "");
    crowd.verifyAllAreDrawn();
    Stage million(ourFountain, 1000000);
    // Frames without pixels would drop its compute passes too.
    Stage millionOnGpu(ourFountainOnGpu, 1000000, 1, 0.0);
    for (int frame = 0; frame < 180; ++frame) millionOnGpu.wholeFrame();
    Stage theirMillion(osgParticleFountain, 1000000);
    compareWholeFrames("1,000,000 quads", million, theirMillion, "osgParticle", "");
    compareWholeFrames("1,000,000 quads on the GPU back end", millionOnGpu, theirMillion, "osgParticle", "");
}

} // namespace bench
