#pragma once

#include "render/weather/DrawnWeather.h"
#include "sim/Frame.h"

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// The rain and snow that one camera's cull has found. Each is drawn as a *veil*: one pass over the viewport, after all
/// that is opaque, which dims each pixel by the weather in front of it.
class ViewWeather {
public:
    ViewWeather();
    ~ViewWeather();

    /// Call before each cull.
    void clear();

    /// The visitor must be at the frame's node.
    void add(osgUtil::CullVisitor& visitor, const Frame& frame);

private:
    class VeilLeaf;

    std::vector<osg::ref_ptr<VeilLeaf>> _leaves;
    std::size_t _leavesUsed = 0;
};

} // namespace osgParticleLesson
