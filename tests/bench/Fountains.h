#pragma once

#include "workloads/Workload.h"

#include <osg/Node>

#include <functional>

#include <osgParticleLesson/ParticleNode.h>

/// The benchmark fountain, played by each contestant.
namespace bench {

using workloads::loadPreset;

struct Fountain {
    osgParticleLesson::ParticleNode& ours() const { return dynamic_cast<osgParticleLesson::ParticleNode&>(*node); }

    osg::ref_ptr<osg::Node> node;
    std::function<std::vector<osg::Vec3>()> positions;
};

using FountainMaker = std::function<Fountain(int alive)>;

std::function<std::vector<osg::Vec3>()> positionsOf(const osg::ref_ptr<osgParticleLesson::ParticleNode>& node);

/// Each call loads one of data/bench/ anew, with osgDB::readRefNodeFile().
Fountain ourFountain(int alive);

/// A copy that has no 'shading volume' and gives no light.
osg::ref_ptr<osgParticleLesson::Effect> withoutLighting(const osgParticleLesson::Effect& effect);

/// An empty group, for the same scene with no particles.
Fountain noFountain(int /*alive*/);

/// Our fountain, with its emitter changed.
FountainMaker ourFountainWith(void (*change)(osgParticleLesson::EmitterConfig&));

Fountain osgParticleFountain(int alive);

/// Throws unless they have the count, mean and spread that define the effect.
void verifyFountain(const std::vector<osg::Vec3>& positions, std::size_t alive);

} // namespace bench
