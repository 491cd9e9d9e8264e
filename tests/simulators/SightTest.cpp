#include "pictures/Hosted.h"

#include <osg/Switch>
#include <osgDB/ReadFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(LinesOfSight);

/// The mean, over a grid of pixels, of how far the query is from a picture of white through black particles.
double meanError(Hosted& host, double time, double& meanTransmittance) {
    osg::Camera& camera = *host.viewer().getCamera();
    camera.setClearColor({1, 1, 1, 1});
    camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    const osg::ref_ptr<osg::Image> image = host.capture(time);
    const osg::Matrixd toWorld = osg::Matrixd::inverse(camera.getViewMatrix() * camera.getProjectionMatrix() *
                                                       camera.getViewport()->computeWindowMatrix());
    double error = 0.0;
    meanTransmittance = 0.0;
    for (int y = 10; y < 90; y += 4)
        for (int x = 10; x < 90; x += 4) {
            const double found = findTransmittance(*host.root, osg::Vec3d(x + 0.5, y + 0.5, 0.0) * toWorld,
                                                   osg::Vec3d(x + 0.5, y + 0.5, 1.0) * toWorld);
            error += std::abs(found - pixelAt(*image, x, y).x()) / 400.0;
            meanTransmittance += found / 400.0;
        }
    return error;
}

TEST_P(LinesOfSight, AgreeWithThePictureOfEachKindOfParticleOnAGlobe) {
    for (const std::string form :
         {"sprite smoke; Spin { angle random(0 360) }", "sprite square; Billboards { align velocity; stretch 1 }",
          "sprite disc; Billboards { align normal; direction 1 1 0 }",
          "sprite glow; Billboards { align eye; aspect 2; pivotY 0.3 }", "sprite square; Glow { share 0.5 }",
          "sprite square; Offset { direction 1 0 1; distance random(-3 3) }"}) {
        Hosted host(nodeOf("capacity 60; space world; Burst { count 60 }; Lifetime { seconds 9 }; SphereShape { radius "
                           "4 }; RadialVelocity { speed 1 }; Size { width 1.5 }; Color { color 0 0 0 0.6 }\n" +
                           form),
                    GetParam());
        host.moveTo(onTheEquator);
        host.lookAt(onTheEquator, 30.0);
        host.viewer().getCamera()->setProjectionMatrixAsPerspective(20.0, 1.0, 1.0, 100.0);
        double transmittance = 0.0;
        EXPECT_LT(meanError(host, 0.0, transmittance), 0.02) << form;
        EXPECT_LT(transmittance, 0.9) << form;
    }
}

TEST_P(LinesOfSight, AgreeWithThePictureOfARibbon) {
    Hosted host(nodeOf("sprite band; Rate { perSecond 20 }; PointShape { center -4 0 0 }; BoxVelocity { velocity 8 3 5 "
                       "}; Acceleration; Size { width 3 }; Color { color 0 0 0 0.9 }; Ribbon { }",
                       "prewarm 2"),
                GetParam());
    double transmittance = 0.0;
    EXPECT_LT(meanError(host, 0.0, transmittance), 0.02);
    EXPECT_LT(transmittance, 0.9);
}

TEST_P(LinesOfSight, AgreeWithThePictureOfATubeAndOnAverageWithItsBillows) {
    const auto nodeWith = [](const std::string& shape) {
        return nodeOf(
            "Rate { perSecond 20 }; PointShape { center -4 0 0 }; BoxVelocity { velocity 8 12 5 }; Acceleration\n"
            "Size { width 4 }; Resize { factor 0.5+life }; Color { color 0 0 0 1.2 }; Tube { " +
                shape + " }",
            "prewarm 2");
    };
    Hosted smooth(nodeWith("billow 0; split 0.5*life"), GetParam());
    double transmittance = 0.0;
    EXPECT_LT(meanError(smooth, 0.0, transmittance), 0.006);
    EXPECT_LT(transmittance, 0.85);

    Hosted billowing(nodeWith("billow 0.8; breakup 0.4"), GetParam());
    meanError(billowing, 0.0, transmittance);
    const osg::ref_ptr<osg::Image> picture = billowing.capture(0.0);
    double seen = 0.0;
    for (int pixel = 0; pixel < 400; ++pixel)
        seen += pixelAt(*picture, 10 + pixel % 20 * 4, 10 + pixel / 20 * 4).x() / 400.0;
    EXPECT_NEAR(transmittance, seen, 0.03);
}

TEST(Transmittance, IsTheProductOfWhatLiesBetweenAndNeedsNoViewer) {
    const osg::ref_ptr<ParticleNode> node = nodeOf("sprite square; Burst { count 2 }; Size { width 2 }; Color { color "
                                                   "1 1 1 0.5 }; NearFade { gone 50; whole 60 }");
    const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::translate(5, 0, 0));
    const osg::ref_ptr root = new osg::Switch;
    place->addChild(node);
    root->addChild(place);
    node->advance(0.1);
    EXPECT_NEAR(findTransmittance(*root, {5, -9, 0}, {5, 9, 0}), 0.25, 1e-6);
    EXPECT_NEAR(findTransmittance(*root, {5, -1e8, 0.9}, {5, 1, 0.9}), 0.25, 1e-6);
    EXPECT_EQ(findTransmittance(*root, {5, -9, 0}, {5, -1, 0}), 1.0);
    EXPECT_EQ(findTransmittance(*root, {6.1, -9, 0}, {6.1, 9, 0}), 1.0);
    root->setAllChildrenOff();
    EXPECT_EQ(findTransmittance(*root, {5, -9, 0}, {5, 9, 0}), 1.0);
    root->setAllChildrenOn();
    node->advance(1.0);
    EXPECT_EQ(findTransmittance(*root, {5, -9, 0}, {5, 9, 0}), 1.0);
}

TEST_P(LinesOfSight, AVeilHidesFromInsideWhereAFadeReveals) {
    for (const std::string veil : {"false", "true"}) {
        Hosted host(nodeOf("capacity 200; sprite smoke; Burst { count 200 }; SphereShape { radius 4 }; Size { width 3 "
                           "}; Color { color 0 0 0 0.25 }; NearFade { gone 3; whole 8; veil " +
                           veil + " }"),
                    GetParam());
        host.lookAt({0, 1, 0}, 1.0);
        host.viewer().getCamera()->setProjectionMatrixAsPerspective(20.0, 1.0, 0.01, 100.0);
        double transmittance = 0.0;
        const double error = meanError(host, 0.0, transmittance);
        EXPECT_LT(transmittance, 0.6);
        EXPECT_TRUE(veil == "true" ? error < 0.05 : error > 0.3) << error;
    }
}

TEST_P(LinesOfSight, AThermalCameraSeesFlameBrightAndColdSmokeDimAndClearWhileOthersDoNot) {
    const osg::ref_ptr node = new ParticleNode(parseEffect(
        "emitter { " + still +
        "Size { width 2 }; PointShape { center -3 0 0 }; Color { color 0.2 0 0 0.5 }; Temperature { kelvin 1200 } }\n"
        "emitter { " +
        still +
        "Size { width 2 } }\n"
        "emitter { " +
        still + "Size { width 2 }; PointShape { center 3 0 0 }; Temperature { kelvin 335 } }"));
    Hosted host(node, GetParam());
    host.viewer().getCamera()->setClearColor({0.4, 0.4, 0.4, 1});
    const osg::ref_ptr<osg::Image> ordinary = host.capture(0.0);
    ASSERT_TRUE(setThermalSensor(*host.viewer().getCamera()->getOrCreateStateSet(), ThermalSensor()));
    const osg::ref_ptr<osg::Image> thermal = host.capture(0.0);
    const auto brightness = [](double kelvin) {
        const auto planck = [](double each) { return 1.0 / std::expm1(1438.8 / each); };
        return (planck(kelvin) - planck(270.0)) / (planck(400.0) - planck(270.0));
    };
    EXPECT_TRUE(isNear(pixelAt(*thermal, 20, 50), {1, 1, 1}, 0.01));
    EXPECT_NEAR(pixelAt(*thermal, 50, 50).y(), 0.85 * 0.4 + 0.15 * brightness(288.0), 0.01);
    EXPECT_NEAR(pixelAt(*thermal, 80, 50).y(), brightness(335.0), 0.01);
    setThermalSensor(*host.viewer().getCamera()->getStateSet(), std::nullopt);
    EXPECT_EQ(largestDifference(*host.capture(0.0), *ordinary), 0);
    EXPECT_FALSE(setThermalSensor(*host.root->getOrCreateStateSet(), ThermalSensor{400.0, 300.0}));
}

TEST_P(LinesOfSight, AFlatRibbonShowsFromAboveAndNotFromTheSide) {
    Hosted host(nodeOf("sprite square; Rate { perSecond 10 }; Size { width 2 }; BoxVelocity { velocity 4 0 0 }; Ribbon "
                       "{ flat true }",
                       "prewarm 2"),
                GetParam());
    EXPECT_EQ(Light(*host.capture(0.0)).litPixels, 0);
    host.viewer().getCamera()->setViewMatrixAsLookAt({0, 0, 50}, {}, osg::Y_AXIS);
    const osg::BoundingBox lit = litBox(*host.capture(0.0));
    EXPECT_NEAR(lit.yMax() - lit.yMin(), 2.0, 0.15);
}

} // namespace
} // namespace tests
