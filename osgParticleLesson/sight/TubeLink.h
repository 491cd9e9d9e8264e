#pragma once

#include <osg/Vec3f>

#include <functional>
#include <optional>

namespace osgParticleLesson {

/// One link of a tube, without its billows, which leave its mean opacity about the same.
struct TubeLink {
    struct End {
        osg::Vec3f center;
        float radius;
        float density; ///< The optical depth through its middle.
        float split;
    };

    /// Calls `take(distance, opacity)` for thin layers along a line through the origin, from `start` on. `direction` is
    /// a unit vector. tubeFragment.glsl does the same sums.
    void cross(const osg::Vec3f& direction, float start, const osg::Vec3f& up,
               const std::function<void(float, float)>& take) const;

    std::optional<osg::Vec3f> before; ///< The point that `first` is joined to.
    End first, second;
    std::optional<osg::Vec3f> after;
};

} // namespace osgParticleLesson
