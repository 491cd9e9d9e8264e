#pragma once

#include "common/Building.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osgParticle/ModularEmitter>
#include <osgParticle/Program>

#include <stdexcept>
#include <typeinfo>

namespace osgParticleLesson::importers {

/// A node, and the way to it from the root.
template <typename Node> struct Located {
    osg::ref_ptr<Node> node;
    osg::NodePath path;
};

/// Ends the conversion of a system, with the reason.
struct Unconvertible : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Null unless it is of exactly that class, since a subclass may do anything.
template <typename Stock> const Stock* exactly(const osg::Object* object) {
    return object && typeid(*object) == typeid(Stock) ? static_cast<const Stock*>(object) : nullptr;
}

[[noreturn]] inline void refuse(const osg::Object* object, const std::string& role) {
    throw Unconvertible(object ? "its " + role + " is a class of the program's own, which calls itself " +
                                     cite(object->className())
                               : "it has no " + role);
}

/// One emitter of an osgParticle system on its way to a node.
struct Conversion {
    Module* add(const std::string& type, const Settings& settings);
    void set(const Settings& settings);
    void warn(const std::string& message);

    /// Gives the modules from `first` on the name, and switches them by the processor's times.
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
    osg::Matrixd worldToUpright{}; ///< Not the identity only on a globe.
    osg::Vec3d start{};            ///< The middle of where particles are born, in the node's coordinates.
};

/// These throw Unconvertible.
void convertEmitter(Conversion& conversion);
/// `state` is all that the system inherits.
void convertLook(Conversion& conversion, const osg::StateSet& state);
/// `movesWithEmitter` says whether the two have the same transforms above them.
void convertProgram(Conversion& conversion, const osgParticle::Program& program, const osg::Matrixd& programToWorld,
                    bool movesWithEmitter);

/// Three corners for each.
using experimental::trianglesOf;

} // namespace osgParticleLesson::importers
