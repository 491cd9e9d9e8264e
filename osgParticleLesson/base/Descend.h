#pragma once

#include <osg/Camera>

namespace osgParticleLesson {

/// Takes a local-to-world matrix down through one node, as osg::computeLocalToWorld() does, but with no visitor to
/// make.
inline void descend(const osg::Node& node, osg::Matrixd& matrix) {
    const osg::Transform* transform = node.asTransform();
    if (!transform) return;
    const osg::Camera* camera = node.asCamera();
    if (camera && (camera->getReferenceFrame() != osg::Transform::RELATIVE_RF || camera->getNumParents() == 0))
        matrix.makeIdentity();
    else transform->computeLocalToWorldMatrix(matrix, nullptr);
}

} // namespace osgParticleLesson
