#pragma once

#include <osg/BoundingBox>

#include <array>
#include <cmath>

namespace osgParticleLesson {

/// Holds all that it has been given over a recent span of time, and at most twice that span.
class RecentBox {
public:
    void add(const osg::BoundingBoxd& box, double time, double span) {
        if (std::abs(time - _start) > span) {
            _boxes = {_last, _boxes[0]};
            _start = time;
        }
        _boxes[0].expandBy(_last = box);
    }

    osg::BoundingBoxd all() const {
        osg::BoundingBoxd box = _boxes[0];
        box.expandBy(_boxes[1]);
        return box;
    }

private:
    std::array<osg::BoundingBoxd, 2> _boxes;
    osg::BoundingBoxd _last;
    double _start = 0.0;
};

} // namespace osgParticleLesson
