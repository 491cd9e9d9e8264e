#pragma once

#include <osgParticleLesson/Scene.h>

#include <algorithm>
#include <cstdlib>

namespace tests {

/// Runs a few steps of what a parser has accepted, with few enough particles to be quick.
inline void exercise(osg::Object* object) {
    using namespace osgParticleLesson;
    const osg::ref_ptr<osg::Node> scene = makeNode(object);
    if (!scene) return;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*scene)) {
        if (!node->getEffect()) continue;
        if (hasErrors(node->getEffect()->validate())) std::abort();
        for (const osg::ref_ptr<EmitterConfig>& emitter : node->getEffect()->getEmitters())
            emitter->set("capacity", std::min(emitter->get("capacity").toNumber(), 40.0));
        node->getEffect()->set("prewarm", 0.0);
        Simulation simulation(node->getEffect());
        simulation.advanceTo(4.0 * node->getEffect()->get("step").toNumber());
        for (const Particle& particle : simulation.getParticles())
            if (!particle.position.valid()) std::abort();
    }
}

} // namespace tests
