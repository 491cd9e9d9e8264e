#pragma once

#include <algorithm>

namespace osgParticleLesson {

/// Whether and from how far the cameras have seen an instance since its last update. Cull threads hold their node's
/// mutex while they use it. The update needs no lock, since it never runs beside a cull.
class Visibility {
public:
    /// A camera at that distance, in metres, has it in view.
    void see(double distance) {
        _distance = _wasSeen ? std::min(_distance, distance) : distance;
        _wasSeen = true;
    }

    /// Call in each update, once the last frame's result has been used.
    void startFrame() { _wasSeen = false; }

    bool wasSeen() const { return _wasSeen; }

    /// The distance to the nearest camera, in the last frame in which one saw it.
    double distance() const { return _distance; }

private:
    bool _wasSeen = true;
    double _distance = 0.0;
};

} // namespace osgParticleLesson
