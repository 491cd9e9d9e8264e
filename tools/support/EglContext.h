#pragma once

#include <osg/GraphicsContext>

namespace particleTools {

enum class Profile { Compatibility, Core };

/// An OpenGL 3.3 context with a frame buffer of its own, which needs no display. On failure it returns null, with
/// the cause in `error`.
osg::ref_ptr<osg::GraphicsContext> createEglContext(int width, int height, Profile profile, std::string& error);

} // namespace particleTools
