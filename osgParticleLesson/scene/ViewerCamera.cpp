#include "scene/ViewerCamera.h"

#include <osgViewer/View>
#include <osgViewer/ViewerBase>

namespace osgParticleLesson {

osg::Camera* findViewerCamera(const osg::NodeVisitor& visitor) {
    if (visitor.getNodePath().empty()) return nullptr;
    osg::Node& root = *visitor.getNodePath().front();
    for (unsigned int index = 0; index < root.getNumParents(); ++index) {
        osg::Camera* const camera = root.getParent(index)->asCamera();
        auto* const view = camera ? dynamic_cast<osgViewer::View*>(camera->getView()) : nullptr;
        if (view && view->getViewerBase() && view->getViewerBase()->getUpdateVisitor() == &visitor)
            return view->getCamera();
    }
    return nullptr;
}

} // namespace osgParticleLesson
