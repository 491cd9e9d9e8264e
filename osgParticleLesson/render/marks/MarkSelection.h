#pragma once

#include "marks/MarkLaunch.h"

#include <osg/Plane>

namespace osgParticleLesson {

/// How one camera sees the world's marks.
class MarkVantage {
public:
    MarkVantage() = default;

    /// `rows` is the viewport's height in pixels, and `detail` is as setDetail() gives it. Without `culls`, all is in
    /// view.
    MarkVantage(const osg::Matrixd& toView, const osg::Matrixd& projection, double rows, double detail, bool culls);

    bool sees(const osg::Vec3d& center, double radius) const {
        return std::all_of(_sides.begin(), _sides.end(),
                           [&](const osg::Plane& side) { return side.distance(center) > -radius; });
    }

    /// The metres that one pixel covers at that distance from the eye.
    double pixelAt(double distance) const {
        return (_pixelAtEye + _pixelGrowth * std::max(distance, 0.0)) * std::max(coarseness, 1.0 / _detail);
    }

    void setPixelSize(Inputs& inputs) const {
        inputs.setWord(input::PixelSize, static_cast<float>(_pixelAtEye));
        inputs.setWord(input::PixelSize + 1, static_cast<float>(_pixelGrowth));
    }

    osg::Matrixd worldToView;
    osg::Vec3d eye;
    double coarseness = 0.0; ///< A budget has pixels count as at least this many times as large.

private:
    std::array<osg::Plane, 4> _sides;
    double _detail = 1.0;
    double _pixelAtEye = 0.0;
    double _pixelGrowth = 0.0;
};

/// Some marks of one emitter, from any lists, that a view draws.
struct MarkSelection {
    void keepFirst(std::size_t count) {
        marks.erase(marks.begin() + static_cast<std::ptrdiff_t>(count), marks.end());
        births.resize(std::min(births.size(), count));
    }

    /// Appends those that show at `time`, on the list's clock, and that the view can tell apart.
    void add(const MarkList& list, double time, double hostTime, const MarkVantage& vantage);

    std::vector<ShownMark> marks;
    std::vector<double> births; ///< On the host's clock. It is empty for a ribbon.

private:
    void addPoints(const MarkList& list, double time, const MarkVantage& vantage);
};

} // namespace osgParticleLesson
