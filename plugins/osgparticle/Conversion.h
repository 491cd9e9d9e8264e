#pragma once

#include "common/Building.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osgParticle/ModularEmitter>
#include <osgParticle/PrecipitationEffect>
#include <osgParticle/Program>

#include <stdexcept>
#include <typeinfo>

namespace osgParticleLesson::importers {

/// A node, with its path from the root.
template <typename Node> struct Located {
    osg::ref_ptr<Node> node;
    osg::NodePath path;
};

/// Ends the conversion of a system, with the reason.
struct Unconvertible : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Returns null unless the object has exactly that class, because a subclass may behave differently.
template <typename Stock> const Stock* exactly(const osg::Object* object) {
    return object && typeid(*object) == typeid(Stock) ? static_cast<const Stock*>(object) : nullptr;
}

[[noreturn]] inline void refuse(const osg::Object* object, const std::string& role) {
    throw Unconvertible(object ? "its " + role + " is a class of the program's own, which calls itself " +
                                     cite(object->className())
                               : "it has no " + role);
}

/// The state of the conversion of one osgParticle emitter into a node.
struct Conversion {
    Module* add(const std::string& type, const Settings& settings);
    void set(const Settings& settings);
    void warn(const std::string& message);

    /// Names the modules from index `first` on, and adds triggers that switch them on and off at the processor's times.
    void schedule(std::size_t first, const osgParticle::ParticleProcessor& processor, const std::string& name);

    const osgParticle::ParticleSystem& system;
    const osgParticle::ModularEmitter& emitter;
    const osgParticle::Particle& particle;
    std::vector<std::string>& warnings;
    osg::ref_ptr<ParticleNode> node;
    EmitterConfig& config;
    bool isLocal = true;
    osg::Matrixd systemToWorld{};
    osg::Matrixd nodeToWorld{};
    osg::Matrixd worldToUpright{}; ///< It is the identity, except on a globe.
    osg::Vec3d start{};            ///< The middle of where particles are born, in the node's coordinates.
};

/// The three convert functions throw Unconvertible.
void convertEmitter(Conversion& conversion);
/// `state` merges all the state sets that the system inherits.
void convertLook(Conversion& conversion, const osg::StateSet& state);
/// `movesWithEmitter` says whether the program and the emitter have the same transforms above them.
void convertProgram(Conversion& conversion, const osgParticle::Program& program, const osg::Matrixd& programToWorld,
                    bool movesWithEmitter);

/// A node of the preset `rain` or `snowfall`. It throws Unconvertible.
osg::ref_ptr<ParticleNode> convertPrecipitation(const osgParticle::PrecipitationEffect& old);

/// trianglesOf() makes a geometry from three corners for each triangle.
using internal::trianglesOf;

} // namespace osgParticleLesson::importers
