#pragma once

#include "support/OffscreenContext.h"

#include <osgParticleLesson/Scene.h>

#include <osgViewer/Viewer>

namespace particleTools {

/// A single-threaded osgViewer that draws without a window.
class Offscreen {
public:
    /// Throws std::runtime_error if there is no GL.
    Offscreen(int width, int height, Profile profile = Profile::Compatibility);

    osgViewer::Viewer& viewer() { return *_viewer; }

    /// Shows the scene from the view that findView() gives.
    void show(osg::Node* scene);
    void setView(const osgParticleLesson::PreferredView& view);

    /// Runs one frame at that simulation time, and returns its pixels as RGBA bytes.
    osg::ref_ptr<osg::Image> capture(double simulationTime);

private:
    osg::ref_ptr<osgViewer::Viewer> _viewer;
};

} // namespace particleTools
