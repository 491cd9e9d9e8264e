#pragma once

#include <osg/BoundingBox>

#include <algorithm>

namespace osgParticleLesson {

/// A segment, thickened by `margin` along each axis, that is tested against the boxes of a BVH.
class Probe {
public:
    Probe(const osg::Vec3d& start, const osg::Vec3d& way, double thickness)
        : from(start), travel(way), margin(thickness) {
        for (int axis = 0; axis < 3; ++axis) {
            const double rounded = margin + 2e-7 * (std::abs(from[axis]) + std::abs(travel[axis]));
            _low[axis] = static_cast<float>(from[axis] + std::min(travel[axis], 0.0) - rounded);
            _high[axis] = static_cast<float>(from[axis] + std::max(travel[axis], 0.0) + rounded);
        }
        _squaredSize = (_high - _low).length2();
    }

    /// Whether it may touch the box within the first `share` of its length.
    bool meets(const osg::Vec3f& low, const osg::Vec3f& high, double share) const {
        // Segments are short compared with most boxes, so the segment's own box culls nearly all of them.
        const bool overlaps = low.z() <= _high.z() && high.z() >= _low.z() && low.x() <= _high.x() &&
                              high.x() >= _low.x() && low.y() <= _high.y() && high.y() >= _low.y();
        return overlaps && ((high - low).length2() > 4.0F * _squaredSize || crosses(low, high, share));
    }

    const osg::Vec3d from;
    const osg::Vec3d travel;
    const double margin;

private:
    /// The slab test.
    bool crosses(const osg::Vec3f& low, const osg::Vec3f& high, double share) const {
        double enters = 0.0;
        double leaves = std::min(share, 1.0);
        for (int axis = 0; axis < 3; ++axis) {
            if (travel[axis] == 0.0) continue;
            const double first = (low[axis] - margin - from[axis]) / travel[axis];
            const double second = (high[axis] + margin - from[axis]) / travel[axis];
            enters = std::max(enters, std::min(first, second));
            leaves = std::min(leaves, std::max(first, second));
        }
        return enters <= leaves;
    }

    osg::Vec3f _low;
    osg::Vec3f _high;
    float _squaredSize = 0.0F;
};

} // namespace osgParticleLesson
