#pragma once

#include "render/ViewShadows.h"
#include "render/order/Slice.h"

#include <osg/GL>
#include <osg/Vec4d>

#include <optional>

namespace osgParticleLesson {

/// A frame buffer of lower resolution, while it is bound.
struct ReducedTarget {
    osg::Vec4d window; ///< Its corner and size in pixels, which replace the viewport's.
    GLuint depth = 0;  ///< A texture of the scene's stored depths, of just that size.
};

/// What sets one draw apart from others of the same particles.
struct DrawOptions {
    Slice depths;                     ///< The depths to draw of an unsorted array.
    std::optional<Slice> distances{}; ///< The distances from the eye to draw, as the sort measures them.
    const ReducedTarget* reduced = nullptr;
    bool isInPass = false;
    bool readsDepth = true;              ///< False if none of its particles is soft, whatever its shader can do.
    ViewShadows::Map* shadows = nullptr; ///< For a pass that has volumes.
};

} // namespace osgParticleLesson
