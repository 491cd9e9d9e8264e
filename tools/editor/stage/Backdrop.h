#pragma once

#include <osg/Geometry>

namespace editor {

/// Makes a grid on the plane Z = 0, with lines `spacing` metres apart. It fades with distance and when it is seen edge
/// on, and it writes no depth.
osg::ref_ptr<osg::Geometry> makeGrid(float spacing);

/// The core profile has no fixed-function pipeline, so this draws the models that have no shaders of their own. It
/// shows their shapes, vertex colours and first texture, and not their materials.
void standInForFixedFunction(osg::StateSet& stateSet);

} // namespace editor
