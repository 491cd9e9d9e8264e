#pragma once

#include "gpu/GpuReport.h"
#include "sim/RecentBox.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// Bounds the GPU's particles without stalling for it. Each emitter's analytic range round its recent positions is
/// intersected with the last Readback, padded for the motion since.
class GpuBound {
public:
    /// Call at each step.
    void noteStep(const Timeline& timeline, std::int64_t step);

    /// Call at each update. `readback` may be null.
    void update(const Timeline& timeline, const GpuReport::Readback* readback);

    /// Call when earlier readbacks are stale, as after a seek. `position` is a position in the StepLog.
    void ignoreReadbacksBefore(std::uint64_t position) { _firstValidPosition = position; }

    /// Returns an emitter's bound in the node's coordinates. It is invalid if there is neither a range nor a readback.
    osg::BoundingBoxd of(const Timeline& timeline, std::size_t emitter) const;

    /// The highest speed that has been read back; infinite before the first.
    double fastestOf(std::size_t emitter) const { return emitter < _fastest.size() ? _fastest[emitter] : never; }

private:
    void addPlace(const Timeline& timeline, const osg::Matrixd& placement, double time);

    void padReadback(const Timeline& timeline, const GpuReport::Readback& readback);
    osg::BoundingBoxd rangeOf(const Timeline& timeline, std::size_t emitter) const;

    RecentBox _places;
    RecentBox _recentPlaces; ///< The node's positions since the oldest readback that could still be used.
    std::uint64_t _firstValidPosition = 0;

    /// Each emitter's padded readback, in its own space. It is empty without a recent readback.
    std::vector<osg::BoundingBoxd> _measured;

    /// The speed, steps and parameters for which `_earlyRanges` and `_birthRanges` hold.
    std::tuple<double, int, ParameterValues> _earlyKey;

    std::vector<double> _earlyRanges;
    std::vector<double> _birthRanges;
    std::vector<double> _fastest; ///< Each emitter's highest measured speed with `_earlyKey`'s parameters.
    double _largestScale = 0.0;
    double _speed = 0.0;         ///< An upper bound on the speeds of the wind and the node so far.
    std::vector<double> _ranges; ///< Each emitter's range at that speed. Empty while the speed is 0.
    osg::Matrixd _localToWorld;
};

} // namespace osgParticleLesson
