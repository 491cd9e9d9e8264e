#pragma once

#include "gpu/GpuReport.h"
#include "sim/RecentBox.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// Bounds that hold a GPU's particles with no wait. Each emitter's range, round wherever it has lately been, is
/// narrowed to the GPU's last survey, padded for all that can have happened since.
class GpuBound {
public:
    /// Call at each step.
    void noteStep(const Timeline& timeline, std::int64_t step);

    /// Call at each update. `survey` may be null.
    void update(const Timeline& timeline, const GpuReport::Survey* survey);

    /// Surveys from before that position in the log say nothing of the present, as after a seek.
    void ignoreSurveysBefore(std::uint64_t position) { _firstValidPosition = position; }

    /// In the node's coordinates. It is not valid if neither tells.
    osg::BoundingBoxd of(const Timeline& timeline, std::size_t emitter) const;

private:
    void addPlace(const Timeline& timeline, const osg::Matrixd& placement, double time);

    void padSurvey(const Timeline& timeline, const GpuReport::Survey& survey);
    osg::BoundingBoxd rangeOf(const Timeline& timeline, std::size_t emitter) const;

    RecentBox _places;
    RecentBox _recentPlaces; ///< Within the age of the oldest survey that counts.
    std::uint64_t _firstValidPosition = 0;
    std::vector<osg::BoundingBoxd> _surveyed;           ///< In each emitter's space. Empty without a recent survey.
    std::tuple<double, int, ParameterValues> _earlyKey; ///< The speed, steps and parameters of these.
    std::vector<double> _earlyRanges;
    std::vector<double> _birthRanges;
    std::vector<double> _fastest; ///< That surveys have had with those parameters.
    double _largestScale = 0.0;
    double _speed = 0.0;         ///< More than the wind or the emitter has ever had.
    std::vector<double> _ranges; ///< Each emitter's range at that speed. Empty while the speed is 0.
    osg::Matrixd _localToWorld;
};

} // namespace osgParticleLesson
