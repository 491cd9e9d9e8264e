// What collision with scenery, and shelter below it, add to a frame.

#include "Rows.h"
#include "Stage.h"
#include "counters/Heap.h"

#include <algorithm>
#include <cstdio>

namespace bench {
namespace {

using workloads::TownFire;

/// The most that one of 240 frames costs beyond the mean frame of `without`.
double slowestOf(Stage& with, Stage& without) {
    std::vector<double> own;
    std::vector<double> others;
    for (int turn = 0; turn < 24; ++turn) {
        for (const FrameTime& frame : timeTurn(with)) own.push_back(frame.all);
        for (const FrameTime& frame : timeTurn(without)) others.push_back(frame.all);
    }
    return *std::max_element(own.begin(), own.end()) - meanOf(others);
}

/// The megabytes that a town takes once its guns have fired for ten seconds.
double megabytesOf(TownFire fire) {
    const std::int64_t before = heap::bytesInUse();
    workloads::Workload town = workloads::makeTown(10000, fire);
    town.settlingTime = 10.0;
    const Stage stage(town);
    return static_cast<double>(heap::bytesInUse() - before) / 1e6;
}

} // namespace

void measureScenery() {
    Stage peer(osgParticleFountain, 100, 1000);
    Stage noPeer(noFountain, 0, 1000);
    const double yardstick = costsOf({&peer, &noPeer}, 6)[0];
    {
        Stage firing(workloads::makeTown(10000, TownFire::AtScenery));
        Stage inLargeTown(workloads::makeTown(100000, TownFire::AtScenery));
        Stage idle(workloads::makeTown(10000, TownFire::Idle));
        Stage empty(workloads::makeTown(10000, TownFire::None));
        const std::vector<double> costs = costsOf({&firing, &inLargeTown, &idle, &empty}, 12);
        printCost("100 guns firing among 10,000 houses, all of their cost", "the yardstick", {costs[0], yardstick},
                  "0.1× at most");
        printCost("the same among 100,000", "among 10,000", {costs[1], costs[0]}, "2× at most");
        printCost("100 idle guns among 10,000", "the yardstick", {costs[2], yardstick}, "next to nothing");
    }
    megabytesOf(TownFire::None); // The first town also fills OSG's own caches.
    const double ofTheHost = megabytesOf(TownFire::None);
    std::printf("| memory of the 100 guns and the houses' index | %.1f MB | | | 50 at most |\n",
                megabytesOf(TownFire::AtScenery) - ofTheHost);
    {
        Stage paged(workloads::makePagedGround(TownFire::AtScenery));
        Stage floor(workloads::makePagedGround(TownFire::AtLevelFloor));
        printCost("the guns over tiles that page, slowest frame", "the yardstick", {slowestOf(paged, floor), yardstick},
                  "0.5× at most");
    }
    for (const int tiles : {12, 1}) {
        Stage sheltered(workloads::makeRainFlight(tiles, true));
        Stage open(workloads::makeRainFlight(tiles, false));
        printCost(std::string("`rain` at 250 m/s over two million triangles in ") +
                      (tiles == 1 ? "one geometry" : "144 tiles") + ", slowest frame",
                  "the yardstick", {slowestOf(sheltered, open), yardstick}, "0.5× at most");
    }
}

} // namespace bench
