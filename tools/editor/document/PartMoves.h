#pragma once

#include <osg/MatrixTransform>

#include <vector>

/// These functions move the parts of a model. They do not use Qt.
namespace editor {

/// The transform that places one part. Undo keeps copies of it from earlier states.
struct PartMove {
    osg::ref_ptr<osg::MatrixTransform> transform;
    osg::ref_ptr<osg::Node> wrapped; ///< The part, if the editor has put the transform above it. Otherwise null.
    osg::Matrixd matrix;
};

/// The part itself if it is a transform that nothing animates, or else such a parent that has no name or other child.
/// Null if there is neither.
osg::MatrixTransform* findTransformOf(osg::Node& part);

/// Changes the scene graph, which matches `before`, so that it matches `after`.
void moveParts(const std::vector<PartMove>& before, const std::vector<PartMove>& after);

} // namespace editor
