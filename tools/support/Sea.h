#pragma once

#include <osg/Geometry>

namespace particleTools {

/// A level mesh that reaches that far each way, and whose shader adds moving waves. It reads the uniforms of Outdoors.
osg::ref_ptr<osg::Geometry> makeSea(float halfWidth);

} // namespace particleTools
