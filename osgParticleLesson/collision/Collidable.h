#pragma once

#include "kernel/Obstacle.h"

#include <osg/Vec3d>

namespace osgParticleLesson {

/// Two-sided triangles that particles can be swept against, by any number of threads at once.
class Collidable {
public:
    struct Contact {
        double share = noContact;
        osg::Vec3d normal;
        double depth = 0.0;
    };

    virtual ~Collidable() = default;

    /// The first contact of the segment from `from` to `from + travel`, with a collision margin of `skin`. `from` is
    /// measured from origin().
    virtual Contact sweep(const osg::Vec3d& from, const osg::Vec3d& travel, double skin) const = 0;

    virtual osg::Vec3d origin() const { return {}; }

    /// A message on the triangles that were left out, or empty.
    virtual std::string flaws() const { return {}; }

    /// A number that grows whenever the triangles are found to have changed.
    virtual std::uint64_t revision() const { return 0; }
};

} // namespace osgParticleLesson
