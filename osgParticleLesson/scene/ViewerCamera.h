#pragma once

#include <osg/Camera>

namespace osgParticleLesson {

/// If this is the update visitor of an osgViewer, in that viewer's scene, the master camera of the scene's view.
/// Otherwise null.
osg::Camera* findViewerCamera(const osg::NodeVisitor& visitor);

} // namespace osgParticleLesson
