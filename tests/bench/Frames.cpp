#include "Rows.h"
#include "Stage.h"

#include <osgParticleLesson/ParticleNode.h>

#include <cmath>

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

} // namespace bench
