#pragma once

#include <osg/State>
#include <osg/Viewport>

namespace osgParticleLesson {

struct Screen {
    osg::Matrixd projection;
    osg::Vec2d size; ///< Pixels.
};

/// The viewport's corner and size, in pixels.
inline osg::Vec4d windowOf(const osg::State& state) {
    const osg::Viewport* const viewport = state.getCurrentViewport();
    return viewport ? osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())
                    : osg::Vec4d(0, 0, 1024, 1024);
}

inline Screen screenOf(const osg::State& state) {
    return {state.getProjectionMatrix(), {windowOf(state)[2], windowOf(state)[3]}};
}

} // namespace osgParticleLesson
