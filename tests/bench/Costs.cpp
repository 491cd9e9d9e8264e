#include "FusedLoop.h"
#include "Rows.h"
#include "Stage.h"
#include "support/Meshes.h"

#include <osgParticleLesson/Importers.h>
#include <osgParticleLesson/Scene.h>

#include <cmath>
#include <cstdio>

#include <osgParticle/DampingOperator>
#include <osgParticle/ModularProgram>

namespace bench {

namespace {

using osgParticleLesson::Simulation;

std::string describeCalls(Stage& stage, Stage& empty) {
    if (!glCalls::areCounted()) return "not counted";
    const glCalls::Counts counts = stage.countGlCalls();
    return std::to_string(counts.all() - empty.countGlCalls().all()) + " GL calls, " + std::to_string(counts.draws()) +
           " of them draws";
}

/// Prints the row, its GL calls, and the same in less favourable hosts.
void compareCosts(const std::string& measure, Stage& ours, Stage& theirs, int copies, const char* target) {
    Stage empty(noFountain, 0, copies);
    const std::vector<Stage*> all{&ours, &theirs, &empty};
    const int turns = ours.positions().size() > 200000 ? 3 : 8;
    printRatio("**" + measure + "**", "osgParticle", costsOf(all, turns), target);
    std::printf("| its calls in a frame | %s | osgParticle: %s | | |\n", describeCalls(ours, empty).c_str(),
                describeCalls(theirs, empty).c_str());
    ours.verifyAllAreDrawn();
    theirs.verify();
    Simulation::setMaxThreads(1);
    printRatio("on one thread", "osgParticle", costsOf(all, turns), "");
    Simulation::setMaxThreads(0);
    for (Stage* stage : all) stage->leaveStepsBehind();
    printRatio("with frames that fall between steps", "osgParticle", costsOf(all, turns), "");
    for (Stage* stage : all) stage->useDrawThread();
    printRatio("with those, and a draw thread", "osgParticle", costsOf(all, turns), "");
}

void compareFountains(const std::string& measure, int alive, int copies, const char* target) {
    Stage ours(ourFountain, alive, copies);
    Stage theirs(osgParticleFountain, alive, copies);
    ours.verify();
    compareCosts(measure, ours, theirs, copies, target);
}

/// One row for a variant of the fountain of 100,000.
void compareVariants(const std::string& measure, const FountainMaker& makeOurs, const FountainMaker& makeTheirs) {
    Stage ours(makeOurs, 100000);
    Stage theirs(makeTheirs, 100000);
    Stage empty(noFountain, 0);
    printRatio(measure, "osgParticle", costsOf({&ours, &theirs, &empty}, 6), "");
    ours.verify();
    ours.verifyAllAreDrawn();
}

} // namespace

void compareCrowdOfFountains() { compareFountains("the yard of fountains", 100, 1000, "10×"); }

void compareAt100k() { compareFountains("100,000 in one fountain", 100000, 1, "25×"); }

void compareAt1m() { compareFountains("1,000,000 in one fountain", 1000000, 1, "25×"); }

void compareSorting() {
    compareVariants("100,000 translucent and sorted",
                    ourFountainWith([](auto& emitter) { emitter.set("blend", "translucent"); }), [](int alive) {
                        Fountain fountain = osgParticleFountain(alive);
                        osg::Group& parts = *fountain.node->asGroup();
                        static_cast<osgParticle::ParticleSystem*>(parts.getChild(parts.getNumChildren() - 1))
                            ->setSortMode(osgParticle::ParticleSystem::SORT_BACK_TO_FRONT);
                        return fountain;
                    });
}

void compareWithFusedLoop() {
    Simulation::setMaxThreads(1);
    Simulation ours(ourFountain(100000).ours().getEffect());
    FusedLoop limit(100000);
    int steps = 0;
    const std::vector<std::function<void()>> both{[&] { ours.advanceTo(++steps / 60.0); }, [&] { limit.step(); }};
    race(both, 1, 180);
    printCost("step on one thread, 100,000 particles", "a hand-fused loop", race(both, 12, 20), "2× at most");
    Simulation::setMaxThreads(0);
    verifyFountain(limit.positions(), 100000);
}

void compareConverted() {
    const auto converted = [](int alive) {
        const osg::ref_ptr<osg::Node> scene = osgParticleFountain(alive).node;
        // The converter takes only stock operators.
        auto& program = static_cast<osgParticle::ModularProgram&>(*scene->asGroup()->getChild(1));
        const osg::ref_ptr damping = new osgParticle::DampingOperator;
        damping->setDamping(0.9F);
        program.removeOperator(1);
        program.addOperator(damping);
        osgParticleLesson::OsgParticleConverter converter;
        scene->accept(converter);
        return Fountain{scene, positionsOf(osgParticleLesson::findParticleNodes(*scene).at(0))};
    };
    compareVariants("osgParticle's 100,000, once converted", converted, osgParticleFountain);
}

/// The fountain, on hills that most of its particles strike.
void compareTerrains() {
    const auto onHills = [](int cells) {
        return [cells](int alive) {
            Fountain fountain = ourFountainWith([](osgParticleLesson::EmitterConfig& emitter) {
                emitter.addModule("MeshCollider", {{"node", "hills"}});
            })(alive);
            const osg::ref_ptr<osg::Geometry> hills =
                tests::terrain(cells, 30.0F, [](float x, float y) { return 0.4F * std::sin(x) * std::sin(y) - 0.1F; });
            hills->setName("hills");
            hills->setNodeMask(0);
            fountain.ours().addChild(hills);
            return fountain;
        };
    };
    Stage large(onHills(708), 100000);
    Stage small(onHills(22), 100000);
    Stage empty(noFountain, 0);
    const std::vector<double> times = costsOf({&large, &small, &empty}, 6);
    for (Stage* stage : {&large, &small})
        if (osgParticleLesson::findParticleNodes(stage->root())[0]->getSimulation().getHitCount() < 50000)
            throw std::runtime_error("the fountain misses the terrain");
    printCost("100,000 colliding with 1,000,000 triangles", "ours on 1,000", times, "3× at most");
}

} // namespace bench
