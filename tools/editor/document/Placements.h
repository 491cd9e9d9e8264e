#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <osg/MatrixTransform>

#include <map>

/// These functions place effects in a scene. They do not use Qt.
namespace editor {

/// Where one particle node is in the scene. Undo keeps copies of it from earlier states.
struct Placement {
    /// Returns the child of `parent`: the holder, or the node if there is no holder.
    osg::Node* top() const { return holder ? static_cast<osg::Node*>(holder.get()) : node.get(); }

    osg::ref_ptr<osgParticleLesson::ParticleNode> node;
    int effect = 0; ///< The index of the node's effect in the document.
    osgParticleLesson::ParticleNode::Backend backend = osgParticleLesson::ParticleNode::Backend::Cpu;
    osg::ref_ptr<osg::Group> parent;            ///< Null if the node is the whole scene.
    unsigned int place = 0;                     ///< The index among the parent's children.
    osg::ref_ptr<osg::MatrixTransform> holder;  ///< A transform that has this node alone, or null.
    osg::Matrixd matrix;                        ///< The holder's matrix.
    std::map<std::string, double> parameters{}; ///< The values that edits have given the node.
};

Placement placementOf(osgParticleLesson::ParticleNode& node, int effect);

/// Returns a placement below `part`. If the part cannot take a child, the placement is beside it, at its centre.
Placement placeOn(osg::Node& part, osg::Node& scene, osgParticleLesson::ParticleNode& node, int effect);

/// Whether a further child would be shown and saved like the others, as it would not in a Switch, a LOD or a Geode.
bool takesAnyChild(const osg::Node& node);

/// Changes the scene graph, which matches `before`, so that it matches `after`.
void rearrange(const std::vector<Placement>& before, const std::vector<Placement>& after);

/// Returns the matrix from the coordinates below `node` to those above `scene`.
osg::Matrixd toScene(const osg::Node& node, const osg::Node& scene);

} // namespace editor
