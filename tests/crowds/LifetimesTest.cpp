#include "counters/Heap.h"
#include "pictures/Hosted.h"

#include <osg/ContextData>
#include <osgUtil/SceneView>
#include <osgViewer/CompositeViewer>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Lifetimes);

osg::ref_ptr<osg::GraphicsContext> makeContext(osg::GraphicsContext* shared = nullptr) {
    std::string error;
    return particleTools::createOffscreenContext(100, 100, Profile::Compatibility, error, shared);
}

void frameFlat(osg::Camera& camera) {
    camera.setViewport(0, 0, 100, 100);
    camera.setClearColor({0, 0, 0, 1});
    camera.setViewMatrixAsLookAt({0, -50, 0}, {}, osg::Z_AXIS);
    camera.setProjectionMatrixAsOrtho(-5, 5, -5, 5, 1, 100);
}

int litPixelsOf(osg::GraphicsContext& context) {
    const osg::ref_ptr image = new osg::Image;
    context.makeCurrent();
    image->readPixels(0, 0, 100, 100, GL_RGBA, GL_UNSIGNED_BYTE);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    context.releaseContext();
    return Light(*image).litPixels;
}

TEST_P(Lifetimes, ViewsThatShareAContextComeAndGoAndLeaveNothing) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(still + "Size { width 2 }; softness 1");
    node->setBackend(GetParam());
    osgViewer::CompositeViewer viewer;
    viewer.setThreadingModel(osgViewer::ViewerBase::SingleThreaded);
    const auto addView = [&](osg::GraphicsContext* context) {
        osg::ref_ptr view = new osgViewer::View;
        view->getCamera()->setGraphicsContext(context);
        frameFlat(*view->getCamera());
        view->setSceneData(node);
        viewer.addView(view);
        return view;
    };
    const osg::ref_ptr<osg::GraphicsContext> first = makeContext();
    addView(first);
    std::vector<std::int64_t> bytes;
    for (int round = 0; round < 6; ++round) {
        {
            const osg::ref_ptr<osg::GraphicsContext> second = makeContext(first);
            const osg::ref_ptr<osgViewer::View> view = addView(second);
            for (int frame = 0; frame < 3; ++frame) viewer.frame(0.0);
            EXPECT_EQ(litPixelsOf(*second), 400);
            viewer.removeView(view);
            second->close();
        }
        for (int frame = 0; frame < 3; ++frame) viewer.frame(0.0);
        EXPECT_EQ(litPixelsOf(*first), 400);
        bytes.push_back(heap::bytesInUse());
        first->makeCurrent();
        int buffers = 0;
        for (GLuint name = 1; name < 2000; ++name)
            buffers += first->getState()->get<osg::GLExtensions>()->glIsBuffer(name);
        first->releaseContext();
        EXPECT_LT(buffers, 16);
    }
    EXPECT_LT(bytes.back() - bytes[1], 200000);
}

TEST_P(Lifetimes, ASceneViewThatCleansUpLeavesItsIdFitForAnotherContext) {
    const osg::ref_ptr<ParticleNode> node = nodeOf(still + "Size { width 2 }");
    node->setBackend(GetParam());
    const unsigned int id = osg::GraphicsContext::createNewContextID();
    for (unsigned int round = 0; round < 3; ++round) {
        // OSG knows nothing of this context but the id that the host gives it.
        const osg::ref_ptr<osg::GraphicsContext> context = makeContext();
        const osg::ref_ptr view = new osgUtil::SceneView;
        view->setDefaults();
        view->getState()->setContextID(id);
        view->setSceneData(node);
        frameFlat(*view->getCamera());
        const osg::ref_ptr stamp = new osg::FrameStamp;
        view->setFrameStamp(stamp);
        context->makeCurrent();
        for (unsigned int frame = 0; frame < 3; ++frame) {
            stamp->setFrameNumber(3 * round + frame);
            view->update();
            view->cull();
            view->draw();
        }
        EXPECT_EQ(litPixelsOf(*context), 400) << round;
        context->makeCurrent();
        view->releaseAllGLObjects();
        view->getGlobalStateSet()->releaseGLObjects(view->getState());
        view->flushAllDeletedGLObjects();
        for (GLuint name = 1; name < 100; ++name) EXPECT_FALSE(osg::GLExtensions::Get(id, true)->glIsBuffer(name));
        EXPECT_EQ(glGetError(), GL_NO_ERROR);
        context->releaseContext();
    }
    osg::GraphicsContext::decrementContextIDUsageCount(id);
}

} // namespace
} // namespace tests
