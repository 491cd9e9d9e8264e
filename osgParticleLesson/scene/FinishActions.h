#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <utility>

namespace osgParticleLesson {

/// What a host wants done each time that a node's effect finishes.
class FinishActions {
public:
    bool areWanted() const { return callback || removesNode; }

    /// Whether note() has anything new to learn from `isFinished`.
    bool areBehind(bool isFinished) const { return areWanted() && isFinished != _wasFinished; }

    /// Call after an update. True if the effect has just finished, so that the actions are due.
    bool note(bool isFinished) { return !std::exchange(_wasFinished, isFinished) && isFinished; }

    ParticleNode::FinishedCallback callback;
    bool removesNode = false;

private:
    bool _wasFinished = false;
};

} // namespace osgParticleLesson
