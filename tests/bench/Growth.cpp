// How the cost of a frame grows with the effects, the views and the detail.

#include "Rows.h"
#include "Stage.h"

#include <osgParticleLesson/Surroundings.h>

#include <limits>

namespace bench {
namespace {

using workloads::Crowd;
using workloads::Workload;

double costOf(const Workload& with, const Workload& without, int turns) {
    Stage stage(with);
    Stage empty(without);
    return costsOf({&stage, &empty}, turns)[0];
}

osg::ref_ptr<osg::Node> noEffect() { return new osg::Group; }

} // namespace

void measureGrowth() {
    const auto battleCost = [](int scale, int views) {
        Workload with = workloads::makeBattle(workloads::BattleView::Cockpit, true, scale);
        Workload without = workloads::makeBattle(workloads::BattleView::Cockpit, false, scale);
        with.views = without.views = views;
        return costOf(with, without, 8);
    };
    const double battle = battleCost(1, 1);
    printCost("four times the battle, from the cockpit", "the battle", {battleCost(4, 1), battle}, "4.8× at most");
    printCost("the battle in three overlapping views", "in one", {battleCost(1, 3), battle}, "2× at most");

    for (const auto make : {workloads::makeYard, workloads::makeField}) {
        for (const int sun : {70, 5}) {
            const auto smokeCost = [&](int copies) {
                const Crowd crowd{copies, 15.0, 0.0, 1.0, 0.0, static_cast<double>(sun)};
                return costOf(make([] { return loadPreset("smoke"); }, crowd), make(noEffect, crowd), 6);
            };
            printCost(std::string(make == workloads::makeYard ? "a yard" : "a field") +
                          " of 3,000 `smoke`, with the sun " + std::to_string(sun) + "° high",
                      "300", {smokeCost(3000), smokeCost(300)}, "12× at most");
        }
    }
}

void compareWholeYards() {
    for (const auto& [preset, crowd] : workloads::endlessPresets()) {
        const Workload yard = workloads::makeYard([name = preset] { return loadPreset(name); }, crowd);
        osgParticleLesson::setDetail(*yard.root->getOrCreateStateSet(), std::numeric_limits<double>::infinity());
        Stage ours(yard);
        std::size_t alive = 0;
        for (const auto& node : osgParticleLesson::findParticleNodes(*yard.root))
            alive += node->getSimulation().getCount();
        Stage theirs(osgParticleFountain, static_cast<int>(alive / crowd.copies), crowd.copies);
        Stage empty(workloads::makeYard(noEffect, crowd));
        printRatio("the yard of `" + preset + "`, all " + std::to_string((alive + 500) / 1000) + ",000 particles drawn",
                   "osgParticle", costsOf({&ours, &theirs, &empty}, 3), "1×");
    }
}

} // namespace bench
