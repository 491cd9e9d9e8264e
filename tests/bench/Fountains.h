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

/// Each call loads one of data/bench/ anew, with osgDB::readRefNodeFile().
Fountain ourFountain(int alive);

/// Loads in the same way the fire preset as release 1.0 had it, which has about 90 particles.
Fountain ourFire(int /*alive*/);

osg::ref_ptr<osgParticleLesson::ParticleNode> loadPreset(const std::string& name);

/// A copy that has no 'shading volume' and gives no light.
osg::ref_ptr<osgParticleLesson::Effect> withoutLighting(const osgParticleLesson::Effect& effect);

/// An empty group, for the same scene with no particles.
Fountain noFountain(int /*alive*/);

/// Our fountain, with its emitter changed.
FountainMaker ourFountainWith(void (*change)(osgParticleLesson::EmitterConfig&));

Fountain osgParticleFountain(int alive);

} // namespace bench
