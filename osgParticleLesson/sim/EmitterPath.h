#pragma once

#include "kernel/Transforms.h"

#include <cstring>
#include <utility>

namespace osgParticleLesson {

/// Where a simulation's emitters are in the world, as local-to-world matrices. Between two placements that the host
/// gives they move in a straight line, and each step on the way gets its own stretch of that line.
class EmitterPath {
public:
    /// The placement at the end of the last step.
    const osg::Matrixd& atStep() const { return _atStep; }

    /// The placement at the timeline's time, which may be up to a step later.
    const osg::Matrixd& atTime() const { return _atTime; }

    /// The inverse of atTime().
    const osg::Matrixd& inverseAtTime() const { return _inverseAtTime; }

    /// The inverse of atStep().
    osg::Matrixd inverseAtStep() const { return _atStep == _next ? _inverseOfNext : osg::Matrixd::inverse(_atStep); }

    /// The placement at the end of the next advance.
    const osg::Matrixd& next() const { return _next; }

    /// Whether the three placements are the same, and the last step began there too. A step's inputs can then stay.
    bool isAtRest() const { return _isAtRest; }

    /// The metres travelled in the last step.
    double travelled() const { return _travelled; }

    /// Sets next(). Returns false, and changes nothing, if the matrix is the same as before or cannot be used.
    bool setNext(const osg::Matrixd& localToWorld) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): quicker than ==, and a false change does no harm
        if (std::memcmp(localToWorld.ptr(), _next.ptr(), 16 * sizeof(double)) == 0 || !isUsablePlacement(localToWorld))
            return false;
        _next = localToWorld;
        _inverseOfNext.invert(_next);
        _isAtRest = false;
        return true;
    }

    /// Makes the next step compute its inputs again, though the emitters have not moved.
    void invalidate() { _isAtRest = false; }

    /// Moves to next() with no travel, as if the emitters had always been there.
    void jump() {
        _atTime = _atStep = _next;
        _inverseAtTime = _inverseOfNext;
    }

    /// Sets atTime() and next(). The next step travels there from atStep().
    void moveTo(const osg::Matrixd& localToWorld) {
        setNext(localToWorld);
        arrive();
    }

    /// Moves to the placement with no travel, and cancels a pending teleport.
    void jumpTo(const osg::Matrixd& localToWorld) {
        setNext(localToWorld);
        jump();
        _teleports = false;
    }

    /// Makes the next advance start with a jump.
    void teleport() { _teleports = true; }

    bool willTeleport() const { return _teleports; }
    bool takeTeleport() { return std::exchange(_teleports, false); }

    /// Call at the start of an advance.
    void begin() {
        if (takeTeleport()) jump();
    }

    /// Takes a step that ends `share` of the way through the advance, and returns where it began.
    osg::Matrixd step(double share) {
        const osg::Matrixd start = _atStep;
        _isAtRest = _atStep == _next && _atTime == _next;
        _atStep = between(_atTime, _next, share);
        _travelled = (_atStep.getTrans() - start.getTrans()).length();
        return start;
    }

    /// Goes `share` of the way through the advance with no step.
    void skip(double share) { _atStep = between(_atTime, _next, share); }

    /// Goes to the end of the advance with no step.
    void skipToEnd() { _atStep = _next; }

    /// Sets travelled() to 0, for steps that are replayed in one place.
    void forgetTravel() { _travelled = 0.0; }

    /// Call at the end of an advance.
    void arrive() {
        if (_isAtRest) return;
        _atTime = _next;
        _inverseAtTime = _inverseOfNext;
    }

private:
    bool _isAtRest = true;
    bool _teleports = false;
    double _travelled = 0.0;
    osg::Matrixd _next;
    osg::Matrixd _atTime;
    osg::Matrixd _atStep;
    osg::Matrixd _inverseOfNext;
    osg::Matrixd _inverseAtTime;
};

} // namespace osgParticleLesson
