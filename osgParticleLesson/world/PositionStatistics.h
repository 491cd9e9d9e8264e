#pragma once

#include <osg/BoundingBox>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

/// Finds where most of some positions lie.
class PositionStatistics {
public:
    void add(const osg::Vec3d& position) {
        _count += 1.0;
        _sum += position;
        _squares += osg::componentMultiply(position, position);
        _all.expandBy(position);
    }

    /// Returns a box that leaves out outliers. With no positions it is the origin.
    osg::BoundingBoxd core() const {
        constexpr double deviationsCovered = 2.5;
        osg::BoundingBoxd box(osg::Vec3d(), osg::Vec3d{});
        for (int axis = 0; axis < 3 && _all.valid(); ++axis) {
            const double mean = _sum[axis] / _count;
            const double reach = deviationsCovered * std::sqrt(std::max(_squares[axis] / _count - mean * mean, 0.0));
            box._min[axis] = std::clamp(mean - reach, _all._min[axis], _all._max[axis]);
            box._max[axis] = std::clamp(mean + reach, _all._min[axis], _all._max[axis]);
        }
        return box;
    }

    double count() const { return _count; }

private:
    double _count = 0.0;
    osg::Vec3d _sum;
    osg::Vec3d _squares;
    osg::BoundingBoxd _all;
};

} // namespace osgParticleLesson
