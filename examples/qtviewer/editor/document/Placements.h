#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <osg/MatrixTransform>

/// Where effects stand in a scene. It knows nothing of Qt.
namespace editor {

/// One particle node. Copies of it describe the scene at other moments, which makes undo possible.
struct Placement {
    /// What is a child of `parent`.
    osg::Node* top() const { return holder ? static_cast<osg::Node*>(holder.get()) : node.get(); }

    osg::ref_ptr<osgParticleLesson::ParticleNode> node;
    int effect = 0; ///< Its index in the document.
    osgParticleLesson::ParticleNode::Backend backend = osgParticleLesson::ParticleNode::Backend::Cpu;
    osg::ref_ptr<osg::Group> parent;           ///< Null if the node is the whole scene.
    unsigned int place = 0;                    ///< Among the parent's children.
    osg::ref_ptr<osg::MatrixTransform> holder; ///< A transform that has this node alone, or null.
    osg::Matrixd matrix;                       ///< The holder's.
};

Placement placementOf(osgParticleLesson::ParticleNode& node, int effect);

/// A placement below `part`, or else beside it and at its middle.
Placement placeOn(osg::Node& part, osg::Node& scene, osgParticleLesson::ParticleNode& node, int effect);

/// Whether a further child would be shown and saved like the others, as it would not in a Switch, a LOD or a Geode.
bool takesAnyChild(const osg::Node& node);

/// Changes the scene from one description to the other.
void rearrange(const std::vector<Placement>& before, const std::vector<Placement>& after);

/// From the coordinates below `node` to those that `scene` stands in.
osg::Matrixd toScene(const osg::Node& node, const osg::Node& scene);

} // namespace editor
