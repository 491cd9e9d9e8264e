#pragma once

#include <osg/Vec3f>

namespace osgParticleLesson {

/// One link of a tube, without its billows, which leave its mean opacity about the same.
struct TubeLink {
    struct End {
        osg::Vec3f center;
        float radius;
        float density; ///< The optical depth through its middle.
        float split;
    };

    /// Where a line passes through it.
    struct Passage {
        float distance = 0.0F; ///< To the middle of its optical depth.
        float depth = 0.0F;
    };

    /// The line starts at the origin, and `direction` is a unit vector. tubeFragment.glsl does the same sums.
    Passage cross(const osg::Vec3f& direction, float length, const osg::Vec3f& up) const;

    osg::Vec3f before; ///< The point before `first`, or its own centre if there is none.
    End first, second;
    osg::Vec3f after;
};

} // namespace osgParticleLesson
