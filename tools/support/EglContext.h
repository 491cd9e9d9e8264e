#pragma once

#include <osg/GraphicsContext>

namespace particleTools {

enum class Profile { Compatibility, Core };

/// An OpenGL 3.3 context with a frame buffer of its own, which needs no display. On failure it returns null, with
/// the cause in `error`. It shares its objects and its id with `shared`, which is null or was made by this function.
osg::ref_ptr<osg::GraphicsContext> createEglContext(int width, int height, Profile profile, std::string& error,
                                                    osg::GraphicsContext* shared = nullptr);

} // namespace particleTools
