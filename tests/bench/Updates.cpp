#include "FusedLoop.h"
#include "Rows.h"
#include "Stage.h"
#include "ogre/OgrePeer.h"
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

/// With the targets on all threads and on one.
void compareUpdates(const char* measure, int alive, int copies, const char* target, const char* targetAlone) {
    Stage ours(ourFountain, alive, copies);
    Stage theirs(osgParticleFountain, alive, copies);
    const std::vector<std::function<void()>> both{[&] { ours.updateAndCull(); }, [&] { theirs.updateAndCull(); }};
    const int turns = alive * copies > 100000 ? 3 : 12;
    printRatio(std::string("update + cull, ") + measure, "osgParticle", race(both, turns, 20), target);
    Simulation::setMaxThreads(1);
    printRatio("the same on one thread", "osgParticle", race(both, turns, 20), targetAlone);
    Simulation::setMaxThreads(0);
    ours.expectDrawThread();
    printRatio("the same with a draw thread, on all threads", "osgParticle", race(both, turns, 20), "");
    ours.verify();
    theirs.verify();
}

} // namespace

void compareAt100k() { compareUpdates("100,000 particles", 100000, 1, "30×", "20×"); }

void compareAt1m() {
    compareUpdates("1,000,000 particles", 1000000, 1, "20×", "12×");
    Stage large(ourFountain, 1000000);
    Stage small(ourFountain, 100000);
    const std::vector<double> times = race({[&] { large.updateAndCull(); }, [&] { small.updateAndCull(); }}, 8, 20);
    printCost("each 100,000 of 1,000,000", "ours at 100,000", {times[0] / 10.0, times[1]}, "2× at most");
}

void compareNodes() { compareUpdates("1,000 nodes of 100", 100, 1000, "8×", ""); }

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

void compareWithOgre() {
#ifdef HAS_OGRE
    Stage ours(ourFountain, 100000);
    tests::OgrePeer ogre("particle_system Fountain\n{\nquota 101000\nemitter Point\n{\nemission_rate "
                         "50000\ntime_to_live 2\ndirection 0 1 0\nangle 30\n"
                         "velocity_min 8\nvelocity_max 12\n}\naffector LinearForce\n{\nforce_vector 0 -9.81 "
                         "0\n}\naffector ColourFader\n{\nalpha -0.5\n}\n"
                         "affector Scaler\n{\nrate 0.015\n}\n}\n",
                         "Fountain");
    race({[&] { ogre.step(); }}, 1, 180);
    printRatio("update + cull, 100,000 particles", "Ogre's update, with no drag",
               race({[&] { ours.updateAndCull(); }, [&] { ogre.step(); }}, 8, 20), "");
    if (ogre.visibleParticles().size() < 97000) throw std::runtime_error("Ogre does not play the fountain");
#else
    std::printf("| Ogre is not installed | | | | |\n");
#endif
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
    Stage ours(converted, 100000);
    Stage theirs(osgParticleFountain, 100000);
    printRatio("update + cull, osgParticle's 100,000 once converted", "osgParticle",
               race({[&] { ours.updateAndCull(); }, [&] { theirs.updateAndCull(); }}, 8, 20), "");
    ours.verify();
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
            fountain.ours().addChild(hills);
            return fountain;
        };
    };
    Stage large(onHills(708), 100000);
    Stage small(onHills(22), 100000);
    const std::vector<double> times = race({[&] { large.updateAndCull(); }, [&] { small.updateAndCull(); }}, 8, 20);
    for (Stage* stage : {&large, &small})
        if (osgParticleLesson::findParticleNodes(stage->root())[0]->getSimulation().getHitCount() < 50000)
            throw std::runtime_error("the fountain misses the terrain");
    printCost("update + cull, 100,000 on 1,000,000 triangles", "ours on 1,000", times, "3× at most");
}

} // namespace bench
