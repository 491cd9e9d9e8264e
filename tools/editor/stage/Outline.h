#pragma once

#include "editor/document/Edits.h"

#include <functional>

namespace editor {

/// What a shape, a collider or a force looks like, in the node's coordinates.
struct Outline {
    /// A point whose movement changes one property.
    struct Handle {
        std::string property;
        osg::Vec3d position;
        std::function<Value(const osg::Vec3d& position)> valueAt;
    };

    std::vector<std::vector<osg::Vec3d>> lines;
    std::vector<Handle> handles;
};

/// Returns a module's outline. `parameter` gives a parameter's current value. `reach` is the length in metres to draw
/// things that have no size of their own, such as an axis.
Outline outlineOf(const Module& module, const std::function<double(const std::string&)>& parameter, double reach);

} // namespace editor
