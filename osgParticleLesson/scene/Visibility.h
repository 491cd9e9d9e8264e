#pragma once

#include <algorithm>
#include <mutex>

namespace osgParticleLesson {

/// Whether and from how far the cameras have seen a node since its last update. Cull threads hold the mutex while they
/// use it. The update needs no lock, since it never runs beside a cull.
class Visibility {
public:
    /// A camera at that distance, in metres, has the node in view.
    void see(double distance) {
        _distance = _wasSeen ? std::min(_distance, distance) : distance;
        _wasSeen = true;
    }

    /// Call in each update, once the last frame's result has been used.
    void startFrame() { _wasSeen = _boundsAreStale = false; }

    bool wasSeen() const { return _wasSeen; }

    /// The distance to the nearest camera, in the last frame in which one saw the node.
    double distance() const { return _distance; }

    /// Whether the node has stepped during this frame's cull, so that its drawables' bounds are those of an earlier
    /// time.
    bool boundsAreStale() const { return _boundsAreStale; }
    void markBoundsStale() { _boundsAreStale = true; }

    std::mutex& mutex() { return _mutex; }

private:
    bool _wasSeen = true;
    bool _boundsAreStale = false;
    double _distance = 0.0;
    std::mutex _mutex;
};

} // namespace osgParticleLesson
