#pragma once

#include <osg/Camera>

namespace osgParticleLesson {

/// Accumulates one node's transform into a local-to-world matrix, as osg::computeLocalToWorld() does, but without
/// constructing a visitor.
inline void descend(const osg::Node& node, osg::Matrixd& matrix) {
    const osg::Transform* transform = node.asTransform();
    if (!transform) return;
    const osg::Camera* camera = node.asCamera();
    if (camera && (camera->getReferenceFrame() != osg::Transform::RELATIVE_RF || camera->getNumParents() == 0))
        matrix.makeIdentity();
    else transform->computeLocalToWorldMatrix(matrix, nullptr);
}

} // namespace osgParticleLesson
