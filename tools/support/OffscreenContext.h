#pragma once

#include <osg/GraphicsContext>

namespace particleTools {

/// An OSG that is built for the core profile gets that, whichever is asked for.
enum class Profile { Compatibility, Core };

/// An OpenGL 3.3 context with a frame buffer of its own. It comes from EGL, and needs no display, if the build has
/// EGL; otherwise it is a pbuffer. On failure it returns null, with the cause in `error`. It shares its objects and
/// its id with `shared`, which is null or was made by this function. The viewer that uses it realizes it.
osg::ref_ptr<osg::GraphicsContext> createOffscreenContext(int width, int height, Profile profile, std::string& error,
                                                          osg::GraphicsContext* shared = nullptr);

/// As createOffscreenContext(), but always a pbuffer of the window system, which osgViewer makes.
osg::ref_ptr<osg::GraphicsContext> createPbufferContext(int width, int height, Profile profile, std::string& error,
                                                        osg::GraphicsContext* shared = nullptr);

/// Keeps an OSG that is built for compatibility from the fixed-function calls that the core profile lacks.
void adaptToProfile(osg::State& state, Profile profile);

} // namespace particleTools
