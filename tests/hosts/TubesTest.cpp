#include "pictures/Hosted.h"

#include <osg/ClipNode>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Tubes);

/// A black tube, 2 m wide, that lies along X from -20 to 20 m, and shows against white.
class TubeView : public Hosted {
public:
    TubeView(Backend backend, double pointsPerMetre, double depth, const std::string& shape = "billow 0")
        : Hosted(
              nodeOf("capacity 900; Rate { perSecond " + std::to_string(20.0 * pointsPerMetre) +
                         " }; Lifetime { seconds 2 }; PointShape { center -20 0 0 }; BoxVelocity { velocity 20 0 0 }\n"
                         "Size { width 2 }; Color { color 0 0 0 " +
                         std::to_string(depth) + " }; Tube { " + shape + " }",
                     "prewarm 3"),
              backend) {
        camera().setClearColor({1, 1, 1, 1});
    }

    osg::Camera& camera() { return *viewer().getCamera(); }

    void look(const osg::Vec3d& eye, const osg::Vec3d& target, double fieldOfView) {
        camera().setViewMatrixAsLookAt(eye, target, osg::Z_AXIS);
        camera().setProjectionMatrixAsPerspective(fieldOfView, 1.0, 0.1, 1e4);
    }

    double depthAt(int x, int y) { return -std::log(pixelAt(*capture(0.0), x, y).x()); }
};

TEST_P(Tubes, HaveTheOpticalDepthOfTheirProfileWhateverTheirPoints) {
    for (const double pointsPerMetre : {0.15, 1.0, 10.0}) {
        TubeView view(GetParam(), pointsPerMetre, 1.2);
        const osg::ref_ptr<osg::Image> picture = view.capture(0.0);
        for (int x = 0; x < 100; x += 3)
            for (const int y : {50, 54, 57, 62}) {
                const double height = (y - 49.5) / 10.0;
                ASSERT_NEAR(pixelAt(*picture, x, y).x(),
                            std::exp(-1.2 * std::pow(std::max(1.0 - height * height, 0.0), 2.5)), 0.025)
                    << pointsPerMetre << " points a metre, at " << x << " " << y;
            }
    }
}

TEST_P(Tubes, HoldAtAnAngleEndOnAndFromInside) {
    TubeView oblique(GetParam(), 0.5, 0.5);
    oblique.look({-17.32, -10.0, 0.0}, {}, 10.0);
    EXPECT_NEAR(oblique.depthAt(50, 50), 0.5 / std::sin(osg::PI / 6.0), 0.04);
    oblique.look({}, {0.0, 1.0, 0.0}, 40.0);
    EXPECT_NEAR(oblique.depthAt(50, 50), 0.25, 0.015);

    // Along its axis each radius of the way has 15/16 of the depth across it, and each cap a half.
    TubeView thin(GetParam(), 0.5, 0.04);
    thin.look({40.0, 0.0, 0.0}, {}, 5.0);
    EXPECT_NEAR(thin.depthAt(50, 50), 0.04 * (0.9375 * 38.0 + 1.0), 0.1);
    thin.look({}, {1.0, 0.0, 0.0}, 40.0);
    EXPECT_NEAR(thin.depthAt(50, 50), 0.04 * (0.9375 * 19.0 + 0.5), 0.08);
}

TEST_P(Tubes, EndAtTheSceneryThatTheyPassThrough) {
    for (const auto& [y, share] : {std::pair(-2.0F, 0.0), std::pair(0.0F, 0.5), std::pair(2.0F, 1.0)}) {
        TubeView view(GetParam(), 1.0, 1.0);
        view.root->addChild(wallAt(y, {1, 1, 1, 1}));
        EXPECT_NEAR(view.depthAt(50, 50), share, 0.03) << y;
        if (share == 0.5) continue;
        setCopiesSceneDepth(*view.root->getOrCreateStateSet(), false);
        EXPECT_NEAR(view.depthAt(50, 50), share, 0.03) << y << " with the depth test alone";
    }
}

TEST_P(Tubes, AreCutByTheNearAndFarPlanesAndByClipPlanes) {
    TubeView view(GetParam(), 1.0, 1.0);
    view.camera().setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    view.camera().setCullingMode(osg::CullSettings::NO_CULLING);
    for (const auto& [nearest, farthest, share] : {std::tuple(1.0, 40.0, 0.0), std::tuple(1.0, 50.0, 0.5),
                                                   std::tuple(50.0, 900.0, 0.5), std::tuple(60.0, 900.0, 0.0)}) {
        view.camera().setProjectionMatrixAsPerspective(10.0, 1.0, nearest, farthest);
        EXPECT_NEAR(view.depthAt(50, 50), share, 0.03) << nearest << " to " << farthest;
    }
    view.camera().setProjectionMatrixAsPerspective(10.0, 1.0, 1.0, 100.0);
    const osg::ref_ptr clip = new osg::ClipNode;
    clip->addClipPlane(new osg::ClipPlane(0, 0.0, 0.0, 1.0, -0.05));
    clip->setStateSetModes(*view.root->getOrCreateStateSet(), osg::StateAttribute::ON);
    view.root->addChild(clip);
    EXPECT_GT(view.depthAt(50, 52), 0.8);
    EXPECT_EQ(view.depthAt(50, 48), 0.0);
}

TEST_P(Tubes, HaveRoundEnds) {
    TubeView view(GetParam(), 1.0, 1.0);
    view.moveTo({19.5, 0.0, 0.0});
    EXPECT_NEAR(view.depthAt(44, 50), view.depthAt(60, 55), 0.04);
    EXPECT_EQ(view.depthAt(38, 50), 0.0);
}

TEST_P(Tubes, HideAsMuchWhenTheyAreNarrowerThanAPixel) {
    const auto hiddenWidths = [&](double metresPerPixel) {
        TubeView view(GetParam(), 1.0, 3.0);
        view.camera().setProjectionMatrixAsOrtho(-50 * metresPerPixel, 50 * metresPerPixel, -50 * metresPerPixel,
                                                 50 * metresPerPixel, 1, 100);
        view.mover->setMatrix(osg::Matrixd::rotate(0.1, osg::Y_AXIS));
        const osg::ref_ptr<osg::Image> picture = view.capture(0.0);
        std::vector<double> widths(7, 0.0);
        for (int x = 0; x < 7; ++x)
            for (int y = 0; y < 100; ++y) widths[x] += (1.0 - pixelAt(*picture, 47 + x, y).x()) * metresPerPixel;
        return widths;
    };
    const double close = hiddenWidths(0.1)[0];
    for (const double metresPerPixel : {1.0, 4.0})
        for (const double width : hiddenWidths(metresPerPixel))
            EXPECT_NEAR(width, close, 0.12 * close) << metresPerPixel;
}

TEST_P(Tubes, SplitIntoTwoThatHoldAsMuchSmoke) {
    TubeView view(GetParam(), 1.0, 0.5, "billow 0; split 0.6");
    EXPECT_NEAR(view.depthAt(50, 50), 0.5 / 0.4 * std::pow(1.0 - osg::square(0.05 / 0.4), 2.5), 0.07);
    view.camera().setViewMatrixAsLookAt({0, 0, 50}, {}, osg::Y_AXIS);
    EXPECT_NEAR(view.depthAt(50, 50), 0.0, 0.01);
    EXPECT_NEAR(view.depthAt(50, 55), 0.5 / 0.8, 0.06);
}

TEST_P(Tubes, HaveBillowsThatDriftWithTheSmoke) {
    Hosted host(
        nodeOf(
            "capacity 400; space world; Rate { perSecond 20 }; Lifetime { seconds 9 }; BoxVelocity { velocity 0 0 2 }\n"
            "Size { width 2 }; Color { color 1 1 1 1 }; Tube { billow 1; breakup 0.5 }"),
        GetParam());
    host.node->setPlacementFunction(
        [](double time) { return osg::Matrixd::translate(onTheEquator + osg::Vec3d(30.0 * time, 0, 0)); });
    const auto pictureAt = [&](double time, double rise) {
        host.node->seek(time);
        host.lookAt(onTheEquator + osg::Vec3d(30.0, 0.0, rise));
        return host.capture(0.0);
    };
    const osg::ref_ptr<osg::Image> early = pictureAt(2.0, 2.0);
    EXPECT_LT(summedDifference(*early, *pictureAt(4.0, 6.0)), 0.02 * Light(*early).total);
    std::vector<double> lights(100);
    for (int x = 0; x < 100; ++x) lights[x] = pixelAt(*early, x, 53).x();
    EXPECT_GT(*std::max_element(lights.begin(), lights.end()) - *std::min_element(lights.begin(), lights.end()), 0.2);
}

TEST_P(Tubes, JoinTheBirthsOfSeveralModulesInTheOrderOfTheirTimes) {
    Hosted host(
        nodeOf("capacity 900; space world; Rate { perSecond 60 }; Distance { perMeter 0.7 }; Rate { perSecond 97 }\n"
               "Size { width 2 }; Color { color 0 0 0 0.5 }; Tube { billow 0 }"),
        GetParam());
    host.viewer().getCamera()->setClearColor({1, 1, 1, 1});
    host.node->setPlacementFunction([](double time) { return osg::Matrixd::translate(200.0 * time - 50.0, 0.0, 0.0); });
    host.node->seek(0.5);
    const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
    for (int x = 0; x < 100; ++x) ASSERT_NEAR(pixelAt(*picture, x, 50).x(), std::exp(-0.5), 0.02) << x;
}

TEST_P(Tubes, AreLitOnTheirSunnySide) {
    Hosted host(nodeOf("lighting 1; shading volume; Rate { perSecond 20 }; PointShape { center -10 0 0 }; BoxVelocity "
                       "{ velocity 20 0 0 }\n"
                       "Size { width 6 }; Color { color 0.6 0.6 0.6 6 }; Tube { billow 0 }",
                       "prewarm 2"),
                GetParam());
    for (const double side : {-1.0, 1.0}) {
        Sunlight sunlight;
        sunlight.direction = osg::Vec3d(0.0, 0.0, side);
        setSunlight(*host.root->getOrCreateStateSet(), sunlight);
        const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
        EXPECT_GT(side * (pixelAt(*picture, 50, 64).x() - pixelAt(*picture, 50, 35).x()), 0.1);
    }
}

TEST(Tube, RefusesWhatAVolumeCannotDo) {
    for (const auto& [field, value, words] : {std::tuple("blend", Value("opaque"), "translucent or additive"),
                                              std::tuple("depthWrite", Value(true), "no depth to write"),
                                              std::tuple("sprite", Value("smoke"), "does not use 'sprite'")}) {
        const osg::ref_ptr<Effect> effect = parseEmitter("Rate; Tube");
        effect->getEmitters()[0]->set(field, value);
        EXPECT_THAT(toString(effect->validate()), HasSubstr(words));
    }
}

} // namespace
} // namespace tests
