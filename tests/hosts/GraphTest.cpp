#include "pictures/Hosted.h"

#include <osg/ComputeBoundsVisitor>
#include <osg/LOD>
#include <osg/Switch>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowedScene>
#include <osgUtil/LineSegmentIntersector>
#include <osgViewer/CompositeViewer>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Graph);

const std::string cloud = "capacity 600; Rate { perSecond 300 }; Lifetime { seconds 2 }; RadialVelocity { speed 2 }; "
                          "Size { width 1 }; Color { color random(0 1) random(0 1) 1 0.6 }";

/// Draws the views in a row, in one context or in one each, and returns their last pictures.
std::vector<osg::ref_ptr<osg::Image>> drawViews(ParticleNode& node, const std::vector<int>& sides, bool shareContext) {
    constexpr int size = 48;
    osgViewer::CompositeViewer viewer;
    viewer.setThreadingModel(osgViewer::ViewerBase::SingleThreaded);
    osg::ref_ptr<osg::GraphicsContext> context;
    for (const int side : sides) {
        std::string error;
        if (!context || !shareContext)
            context = particleTools::createOffscreenContext(4 * size, size, Profile::Compatibility, error);
        const osg::ref_ptr view = new osgViewer::View;
        view->getCamera()->setGraphicsContext(context);
        view->getCamera()->setViewport(side * size, 0, size, size);
        view->getCamera()->setProjectionMatrixAsPerspective(40.0, 1.0, 1.0, 100.0);
        view->getCamera()->setViewMatrixAsLookAt(osg::Vec3d(std::cos(side * 1.6), std::sin(side * 1.6), 0.3) * 12.0, {},
                                                 osg::Z_AXIS);
        const osg::ref_ptr own = new osg::Group;
        own->addChild(&node);
        view->setSceneData(own);
        viewer.addView(view);
    }
    for (int frame = 0; frame <= 12; ++frame) viewer.frame(frame * 0.11);
    std::vector<osg::ref_ptr<osg::Image>> images;
    for (unsigned int index = 0; index < sides.size(); ++index) {
        context = viewer.getView(index)->getCamera()->getGraphicsContext();
        context->makeCurrent();
        images.emplace_back(new osg::Image)->readPixels(sides[index] * size, 0, size, size, GL_RGBA, GL_UNSIGNED_BYTE);
        context->releaseContext();
    }
    EXPECT_EQ(node.getSimulation().getBornCount(), 395U);
    return images;
}

TEST_P(Graph, FourViewsEachMatchThatViewAlone) {
    const auto fresh = [&] {
        osg::ref_ptr<ParticleNode> node = nodeOf(cloud);
        node->setBackend(GetParam());
        return node;
    };
    const auto together = drawViews(*fresh(), {0, 1, 2, 3}, true);
    const auto apart = drawViews(*fresh(), {0, 1, 2, 3}, false);
    EXPECT_GT(largestDifference(*together[0], *together[2]), 50);
    for (int side = 0; side < 4; ++side) {
        const osg::ref_ptr<osg::Image> alone = drawViews(*fresh(), {side}, true)[0];
        EXPECT_LE(largestDifference(*together[side], *alone), 2);
        EXPECT_LE(largestDifference(*apart[side], *alone), 2);
    }
}

TEST_P(Graph, ASeedGivesOneHashWhateverElseRuns) {
    const auto hashOf = [&](std::uint32_t seed, int others) {
        Hosted host(nodeOf(cloud), GetParam());
        host.node->setSeed(seed);
        for (int other = 0; other < others; ++other) {
            const osg::ref_ptr neighbour = new ParticleNode(host.node->getEffect());
            neighbour->setSeed(other);
            neighbour->setBackend(GetParam());
            host.root->insertChild(0, neighbour);
        }
        for (const double time : {0.0, 0.3, 1.0}) host.viewer().frame(time);
        return host.simulation().getHash();
    };
    EXPECT_EQ(hashOf(7, 3), hashOf(7, 0));
    EXPECT_NE(hashOf(8, 3), hashOf(7, 3));
}

TEST_P(Graph, SwitchesLodsAndMasksHideItWhileItKeepsTime) {
    Hosted plain(nodeOf(cloud), GetParam());
    plain.viewer().frame(0.0);
    const osg::ref_ptr<osg::Image> expected = plain.capture(3.0);

    const osg::ref_ptr toggle = new osg::Switch;
    Hosted host(nodeOf(cloud), GetParam(), Profile::Compatibility, toggle);
    const osg::ref_ptr lod = new osg::LOD;
    lod->addChild(host.node, 0.0F, 100.0F);
    host.mover->replaceChild(host.node, lod);
    host.viewer().frame(0.0);
    toggle->setAllChildrenOff();
    EXPECT_EQ(Light(*host.capture(0.5)).litPixels, 0);
    toggle->setAllChildrenOn();
    lod->setRange(0, 0.0F, 10.0F);
    EXPECT_EQ(Light(*host.capture(1.0)).litPixels, 0);
    lod->setRange(0, 0.0F, 100.0F);
    host.node->setNodeMask(0);
    EXPECT_EQ(Light(*host.capture(2.0)).litPixels, 0);
    host.node->setNodeMask(~0U);
    EXPECT_EQ(largestDifference(*host.capture(3.0), *expected), 0);
}

TEST_P(Graph, TwoParentsShowTwoCopiesAndPickingPassesThrough) {
    for (const std::string space : {"local", "world"}) {
        Hosted host(nodeOf(still + "Size { width 1 }; BoxVelocity { velocity 0 0 1 }; space " + space), GetParam());
        host.moveTo({-3, 0, 0});
        const osg::ref_ptr second = new osg::MatrixTransform(osg::Matrixd::translate(3, 0, 0));
        second->addChild(host.node);
        host.root->addChild(second);
        host.viewer().frame(0.0);
        const osg::ref_ptr<osg::Image> image = host.capture(2.0);
        EXPECT_EQ(Light(*image).litPixels, 200);
        EXPECT_EQ(pixelAt(*image, 20, 70).x() + pixelAt(*image, 80, 70).x(), 2.0);

        osg::ComputeBoundsVisitor bounds;
        host.root->accept(bounds);
        EXPECT_TRUE(bounds.getBoundingBox().contains({-3.5F, 0, 2.5F}) &&
                    bounds.getBoundingBox().contains({3.5F, 0, 2.5F}));

        const osg::ref_ptr<osg::Geometry> wall = wallAt(5.0F, {0, 0, 0, 1});
        host.root->addChild(wall);
        host.viewer().frame(2.0);
        osgUtil::LineSegmentIntersector::Intersections hits;
        ASSERT_TRUE(host.viewer().computeIntersections(host.viewer().getCamera(), osgUtil::Intersector::WINDOW, 20.0F,
                                                       71.0F, hits));
        EXPECT_EQ(hits.begin()->drawable, wall);
    }
}

TEST_P(Graph, ARenderToTextureCameraSeesTheSameFrame) {
    Hosted host(nodeOf(cloud), GetParam());
    const osg::ref_ptr offscreen = new osg::Image;
    offscreen->allocateImage(100, 100, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    const osg::ref_ptr camera = new osg::Camera;
    camera->setRenderOrder(osg::Camera::PRE_RENDER);
    camera->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    camera->setViewport(0, 0, 100, 100);
    camera->setClearColor({0, 0, 0, 1});
    camera->attach(osg::Camera::COLOR_BUFFER, offscreen);
    camera->addChild(host.mover);
    host.root->addChild(camera);
    host.viewer().frame(0.0);
    const osg::ref_ptr<osg::Image> image = host.capture(1.0);
    EXPECT_GT(Light(*image).litPixels, 1000);
    EXPECT_LE(largestDifference(*image, *offscreen), 2);
}

TEST_P(Graph, OpaqueParticlesCastShadowsAndTranslucentOnesDoNot) {
    SKIP_WITHOUT_FIXED_FUNCTION();
    for (const std::string blend : {"opaque", "translucent"}) {
        const osg::ref_ptr shadowed = new osgShadow::ShadowedScene(new osgShadow::ShadowMap);
        Hosted host(
            nodeOf("capacity 1; sprite square; Burst { count 1 }; Size { width 2 }; Color { color 0 1 0 1 }; blend " +
                   blend),
            GetParam(), Profile::Compatibility, shadowed);
        host.viewer().setLightingMode(osg::View::SKY_LIGHT);
        host.viewer().getLight()->setPosition({-1, -1, 0, 0});
        shadowed->addChild(wallAt(3.0F, {1, 1, 1, 1}, 6.0F));
        host.viewer().frame(0.0);
        const osg::ref_ptr<osg::Image> image = host.capture(0.1);
        EXPECT_EQ(pixelAt(*image, 50, 50), osg::Vec3d(0, 1, 0));
        EXPECT_EQ(pixelAt(*image, 80, 50).x() < 0.7 * pixelAt(*image, 20, 50).x(), blend == "opaque");
    }
}

} // namespace

} // namespace tests
