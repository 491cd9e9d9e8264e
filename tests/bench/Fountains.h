#pragma once

#include <osg/Node>

#include <functional>

#include <osgParticleLesson/ParticleNode.h>

/// The benchmark fountain, played by each contestant.
namespace bench {

struct Fountain {
    osgParticleLesson::ParticleNode& ours() const { return dynamic_cast<osgParticleLesson::ParticleNode&>(*node); }

    osg::ref_ptr<osg::Node> node;
    std::function<std::vector<osg::Vec3>()> positions;
};

using FountainMaker = std::function<Fountain(int alive)>;

std::function<std::vector<osg::Vec3>()> positionsOf(const osg::ref_ptr<osgParticleLesson::ParticleNode>& node);

/// Loads one of data/bench/. Fountains of one size share their effect.
Fountain ourFountain(int alive);

/// Our fountain, with its emitter changed.
FountainMaker ourFountainWith(void (*change)(osgParticleLesson::EmitterConfig&));

Fountain osgParticleFountain(int alive);

/// As the tutorial did it: each particle has its own geometry and callback.
Fountain geometryFountain(int alive);

} // namespace bench
