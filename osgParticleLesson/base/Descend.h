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

/// Whether the node is `root`, or below it.
inline bool isWithin(const osg::Node& node, const osg::Node& root) {
    for (unsigned int index = 0; &node != &root && index < node.getNumParents(); ++index)
        if (isWithin(*node.getParent(index), root)) return true;
    return &node == &root;
}

} // namespace osgParticleLesson
