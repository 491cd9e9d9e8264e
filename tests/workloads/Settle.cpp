#include "workloads/Settle.h"

#include <osgViewer/Renderer>

namespace workloads {

void settle(const Workload& workload, particleTools::Offscreen& offscreen, double time, double framesPerSecond) {
    osgViewer::Viewer& viewer = offscreen.viewer();
    osgUtil::SceneView& sceneView =
        *static_cast<osgViewer::Renderer*>(viewer.getCamera()->getRenderer())->getSceneView(0);
    const auto frames = static_cast<int>(std::ceil(time * framesPerSecond));
    for (int frame = 1; frame <= frames; ++frame) {
        const double now = time * frame / frames;
        offscreen.setView(workload.viewAt(now));
        viewer.advance(now);
        viewer.updateTraversal();
        sceneView.setFrameStamp(new osg::FrameStamp(*viewer.getFrameStamp()));
        sceneView.cull();
    }
}

} // namespace workloads
