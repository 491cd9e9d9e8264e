#pragma once

#include <osg/Geometry>

namespace editor {

/// Lines on the plane Z = 0, which fade with distance and when they are seen edge on. They hide nothing.
osg::ref_ptr<osg::Geometry> makeGrid(float spacing);

/// The core profile has no fixed-function pipeline, so this draws the models that have no shaders of their own. It
/// shows their shapes, vertex colours and first texture, and not their materials.
void standInForFixedFunction(osg::StateSet& stateSet);

} // namespace editor
