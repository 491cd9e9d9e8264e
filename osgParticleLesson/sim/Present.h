#pragma once

#include "collision/Colliders.h"
#include "sim/MarkSink.h"
#include "sim/Settings.h"

namespace osgParticleLesson {

/// A placement with its inverse.
struct Pose {
    void set(const osg::Matrixd& placement) {
        toWorld = placement;
        fromWorld.invert(placement);
    }

    osg::Matrixd toWorld;
    osg::Matrixd fromWorld;
};

/// What all the timelines of one simulation share, whichever step each is at: the moment that the host has asked for,
/// and the inputs that are not recorded.
struct Present {
    /// Where the emitters are at `time`.
    const Pose& emitters() const { return onRecord ? *onRecord : node; }

    double time = 0.0;
    bool isMoving = false;          ///< Whether the emitters have moved since the last step before `time`.
    std::uint64_t stepsTaken = 0;   ///< By all the timelines, ever.
    Pose node;                      ///< As the host has placed it.
    std::unique_ptr<Pose> onRecord; ///< It is set during a replay, and while a function gives the placement.
    std::shared_ptr<const Globe> globe;
    MarkKeeper* marks = nullptr; ///< Null unless the effect leaves marks, and is a node's.
    Settings settings;
    Colliders colliders;
};

} // namespace osgParticleLesson
