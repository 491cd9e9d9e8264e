#pragma once

#include "sim/RecentBox.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// Bounds that hold a GPU's particles without asking it: each emitter's range, round wherever it has lately been.
class GpuBound {
public:
    /// Call at each step.
    void pass(const Timeline& timeline, std::int64_t step);

    /// Call at each update.
    void follow(const Timeline& timeline);

    /// In the node's coordinates. It is not valid if the emitter's range is unknown.
    osg::BoundingBoxd of(const Timeline& timeline, std::size_t emitter) const;

private:
    void addPlace(const Timeline& timeline, const osg::Matrixd& placement, double time);

    RecentBox _places;
    double _largestScale = 0.0;
    double _speed = 0.0;         ///< More than the wind or the emitter has ever had.
    std::vector<double> _ranges; ///< Each emitter's range at that speed. Empty while the speed is 0.
    osg::Matrixd _localToWorld;
};

} // namespace osgParticleLesson
