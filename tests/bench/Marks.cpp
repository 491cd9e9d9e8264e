// What marks cost once their effects are over.

#include "Rows.h"
#include "Stage.h"

#include <cstdio>

namespace bench {

void measureMarks() {
    using workloads::makeCraters;
    Stage spawned(makeCraters(10'000, false));
    Stage ofNodes(makeCraters(10'000, true));
    Stage tenTimes(makeCraters(100'000, false));
    Stage theirs(osgParticleFountain, 10'000);
    Stage empty(makeCraters(0, false));
    const std::vector<double> costs = costsOf({&spawned, &ofNodes, &tenTimes, &theirs, &empty}, 8);
    printRatio("10,000 craters in view, from spawns", "osgParticle, 10,000 particles", {costs[0], costs[3]}, "none");
    printCost("the same, from 10,000 nodes that have gone", "from spawns", {costs[1], costs[0]}, "none");
    printCost("100,000 craters", "10,000", {costs[2], costs[0]}, "12× at most");
    std::printf("| draw calls of 10,000 craters | %d | | | 1 |\n",
                static_cast<int>(ofNodes.countGlCalls().draws() - empty.countGlCalls().draws()));
}

} // namespace bench
