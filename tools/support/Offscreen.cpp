#include "support/Offscreen.h"

#include "support/FixedFunction.h"

#include <stdexcept>

namespace particleTools {

Offscreen::Offscreen(int width, int height, Profile profile) {
    emulateIfOsgIsCore();
    _viewer = new osgViewer::Viewer;
    std::string error;
    const osg::ref_ptr<osg::GraphicsContext> context = createOffscreenContext(width, height, profile, error);
    if (!context) throw std::runtime_error(error);
    _viewer->setThreadingModel(osgViewer::Viewer::SingleThreaded);
    // Otherwise OSG would tie all programs that run at once to the first core.
    _viewer->setUseConfigureAffinity(false);
    _viewer->getCamera()->setGraphicsContext(context);
    _viewer->getCamera()->setViewport(0, 0, width, height);
    _viewer->realize();
}

void Offscreen::show(osg::Node* scene) {
    // Setting a scene turns the viewer's clock back, and has it compile everything again.
    if (_viewer->getSceneData() != scene) _viewer->setSceneData(scene);
    setView(osgParticleLesson::findView(*scene, _viewer->getCamera()->getViewport()->aspectRatio()));
}

void Offscreen::setView(const osgParticleLesson::PreferredView& view) {
    osg::Camera& camera = *_viewer->getCamera();
    camera.setViewMatrixAsLookAt(view.eye, view.target, view.up);
    camera.setProjectionMatrixAsPerspective(view.fieldOfView, camera.getViewport()->aspectRatio(), 0.1, 10000.0);
    camera.setClearColor(view.background);
}

osg::ref_ptr<osg::Image> Offscreen::capture(double simulationTime) {
    _viewer->frame(simulationTime);
    osg::GraphicsContext& context = *_viewer->getCamera()->getGraphicsContext();
    osg::ref_ptr image = new osg::Image;
    context.makeCurrent();
    image->readPixels(0, 0, context.getTraits()->width, context.getTraits()->height, GL_RGBA, GL_UNSIGNED_BYTE);
    context.releaseContext();
    return image;
}

} // namespace particleTools
