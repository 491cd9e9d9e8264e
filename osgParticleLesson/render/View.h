#pragma once

#include "sim/Frame.h"

namespace osgParticleLesson {

/// How one camera sees one frame of a node. Large translations cancel here, in doubles, so that shaders only meet
/// positions near the eye.
struct View {
    View(const osg::Matrixd& modelView, const Frame& shown);

    osg::Matrixd nodeToView;
    osg::Matrixd worldToView; ///< From `eyeAnchor`.
    osg::Vec3d eyeAnchor;
    osg::Vec3d up;
    osg::Matrixd uprightAtEye; ///< In the world.
    const Frame& frame;

    /// The frame's, with the view's own. They last until this thread makes another view.
    const Inputs& inputs;
};

} // namespace osgParticleLesson
