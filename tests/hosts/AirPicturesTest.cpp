#include "gpu/GpuRun.h"
#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>

#include <osg/Depth>

namespace tests {
namespace {

class WindOnTheGpu : public testing::TestWithParam<Driver> {};
INSTANTIATE_TEST_SUITE_P(, WindOnTheGpu, testing::Values(withCompute, withFeedback), testing::PrintToStringParamName());

TEST_P(WindOnTheGpu, AgreesWithTheCpuOnAGlobeAsFieldsComeAndGo) {
    WindGrid grid{true, {0.0, 120.0, 3}, {-60.0, 60.0, 3}, {}, {0.0, 4.0}, {}};
    for (int point = 0; point < 2 * 5 * 9; ++point) {
        const int level = point / 9 % 5;
        grid.heights.push_back(static_cast<float>(10 * level + point % 4));
        grid.velocities.emplace_back(osg::Vec3d(std::sin(point), std::cos(3 * point), 0.2) * 5.0);
    }
    const auto play = [&](Backend backend) {
        const osg::ref_ptr site = new osg::MatrixTransform;
        const osg::ref_ptr earth = new osg::EllipsoidModel;
        osg::Matrixd toWorld;
        earth->computeLocalToWorldTransformFromLatLongHeight(0.5, -0.3, 0.0, toWorld);
        site->setMatrix(toWorld);
        site->addChild(nodeOf("capacity 100; space world; sorted false; Rate { perSecond 20 }; Lifetime { seconds 4 }; "
                              "LineShape { from 0 0 -9; to 0 0 60 }; Drag { linear 3 }"));
        const osg::ref_ptr root = new osg::Group;
        root->addChild(site);
        setGlobe(*root, earth);
        setWindField(*root, new WindField(grid));
        GpuRun run(root, GetParam(), backend);
        for (int frame = 1; frame < 30; ++frame) {
            if (frame == 10) grid.times[1] = 2.0;
            if (frame == 10 || frame == 20) setWindField(*root, new WindField(grid));
            if (frame == 15) setWind(*root, {0, 3, 0});
            run.viewer().frame(0.1 * frame);
        }
        grid.times[1] = 4.0;
        return run.at(3.0).getParticles();
    };
    expectTwins(play(Backend::Gpu), play(Backend::Cpu), 0.01);
}

/// Rain or snow in a perspective view of a black wall, with the drops themselves hidden unless asked for.
struct WetView : Hosted {
    explicit WetView(const char* preset = "rain", bool showsDrops = false) : Hosted(presetNode(preset), Backend::Cpu) {
        for (const osg::ref_ptr<EmitterConfig>& emitter : node->getEffect()->getEmitters())
            if (!showsDrops) emitter->addModule("Resize")->set("factor", 0.0);
        for (const osg::ref_ptr<Module>& module : node->getEffect()->getEmitters()[0]->getModules())
            if (module->getType() == "Precipitation")
                module->set("haze", showsDrops ? osg::Vec3d() : osg::Vec3d(1, 1, 1));
        camera().setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        camera().setProjectionMatrixAsPerspective(40.0, 1.0, 1.0, 1e4);
        setLight(*root->getOrCreateStateSet(), {1, 1, 1});
    }

    osg::Camera& camera() { return *viewer().getCamera(); }
};

TEST(WeatherPicture, TheDistanceIsDimmedAsLinesOfSightSayOnEitherSideOfTheCeiling) {
    for (const char* preset : {"rain", "snowfall"}) {
        WetView host(preset);
        host.node->setParameter("intensity", 2.0);
        host.node->setParameter("ceiling", 100.0);
        host.root->addChild(wallAt(400.0F, {0, 0, 0, 1}, 2000.0F));
        for (const double height : {2.0, 90.0, 170.0}) {
            const osg::Vec3d eye(0, 0, height);
            host.camera().setViewMatrixAsLookAt(eye, eye + osg::Vec3d(0, 1, 0), osg::Z_AXIS);
            const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
            for (const int row : {5, 35, 60, 95}) {
                const double perPixel = 400.0 * std::tan(osg::DegreesToRadians(20.0)) / 50.0;
                const osg::Vec3d target(30.5 * perPixel, 400.0, height + (row - 49.5) * perPixel);
                EXPECT_NEAR(1.0 - pixelAt(*picture, 80, row).x(), findTransmittance(*host.root, eye, target), 0.005)
                    << preset << height << ' ' << row;
            }
        }
    }
}

TEST(WeatherPicture, ItDimsOtherParticlesByTheirOwnDistanceAndTakesTheHostsFogAndLight) {
    WetView host;
    host.node->setParameter("rate", 50.0);
    host.root->addChild(nodeOf(still + "Size { width 40 }; Color { color 0 0 0 1 }"));
    host.lookAt({}, 200.0);
    host.capture(0.0);
    const double seen = findTransmittance(*host.root, {0, -200, 0}, {0, -1, 0});
    EXPECT_NEAR(seen, 0.42, 0.02);
    EXPECT_NEAR(host.middle().x(), 1.0 - seen, 0.01);
    EXPECT_EQ(pixelAt(*host.capture(0.0), 5, 50).x(), 1.0) << "the horizon";
    setLight(*host.root->getStateSet(), {0.2F, 0.2F, 0.2F});
    EXPECT_NEAR(pixelAt(*host.capture(0.0), 5, 50).x(), 0.2, 0.01);
    const osg::ref_ptr fog = new osg::Fog;
    fog->setColor({0, 1, 0, 1});
    fog->setDensity(1e-6F);
    setFog(*host.root->getStateSet(), fog);
    EXPECT_TRUE(isNear(host.middle(), {0, 1.0 - seen, 0}, 0.01));
}

TEST(WeatherPicture, ADepthPartitionOrReversedDepthGivesTheSamePicture) {
    WetView host;
    host.root->addChild(wallAt(600.0F, {0, 0, 0, 1}, 100.0F));
    host.lookAt({});
    const osg::ref_ptr<osg::Image> plain = host.capture(0.0);
    EXPECT_NEAR(pixelAt(*plain, 50, 50).x(), 0.43, 0.02);

    const osg::ref_ptr nearer = new osg::Camera(host.camera());
    nearer->removeChildren(0, nearer->getNumChildren());
    nearer->setClearMask(GL_DEPTH_BUFFER_BIT);
    nearer->setRenderOrder(osg::Camera::POST_RENDER, 1);
    host.viewer().addSlave(nearer);
    nearer->setReferenceFrame(osg::Camera::ABSOLUTE_RF);
    nearer->setProjectionMatrixAsPerspective(40.0, 1.0, 0.1, 10.0);
    EXPECT_LE(largestDifference(*plain, *host.capture(0.0)), 1);

    host.viewer().removeSlave(0);
    nearer->setGraphicsContext(nullptr);
    host.root->getStateSet()->setAttribute(new osg::Depth(osg::Depth::GEQUAL, 1.0, 0.0));
    host.camera().setClearDepth(0.0);
    EXPECT_LE(largestDifference(*plain, *host.capture(0.0)), 1);
}

TEST(WeatherPicture, NoDropFallsAboveTheCeilingAndThoseBelowLeanWithTheWindAtTheEye) {
    WetView host("rain", true);
    host.node->setParameter("ceiling", 2000.0);
    const auto pictureAt = [&](double height) {
        host.lookAt({0, 0, height});
        return host.capture(0.0);
    };
    EXPECT_GT(Light(*pictureAt(1900.0)).litPixels, 300);
    EXPECT_EQ(Light(*pictureAt(2030.0)).litPixels, 0);

    // A streak's neighbours along it are alike.
    const auto sidewaysOverUpwardChange = [&](double height) {
        const osg::ref_ptr<osg::Image> picture = pictureAt(height);
        osg::Vec2d change;
        for (int index = 0; index < 99 * 99; ++index) {
            const auto at = [&](int right, int up) {
                return pixelAt(*picture, index % 99 + right, index / 99 + up).x();
            };
            change += osg::Vec2d(osg::square(at(1, 0) - at(0, 0)), osg::square(at(0, 1) - at(0, 0)));
        }
        return change.x() / change.y();
    };
    setWindField(*host.root, new WindField({{500.0, {}}, {1000.0, {25, 0, 0}}}));
    host.capture(0.0);
    EXPECT_GT(sidewaysOverUpwardChange(100.0), 2.0);
    EXPECT_LT(sidewaysOverUpwardChange(1500.0), 0.5);
}

TEST(SuppliedPicture, TheyAreSortedLitAndPlacedAsSimulatedOnesAreOnAGlobeToo) {
    const std::string look = "sprite square; lighting 1; shading volume; Lifetime { seconds 9 }; ";
    const osg::Vec3d place(4e6 + 0.3, 3e6, 4e6);
    const auto one = [&](const char* fields) {
        return "emitter { space world; Burst { count 1 }; Size { width 3 }; " + look + fields + " }\n";
    };
    Hosted simulated(new ParticleNode(parseEffect("findsGlobe false\n" +
                                                  one("PointShape { center 0 -1 0 }; Color { color 1 0 0 0.7 }") +
                                                  one("PointShape { center 1 1 1 }; Color { color 0 1 0 0.7 }"))),
                     Backend::Cpu);
    simulated.moveTo(place);
    simulated.lookAt(place);
    const osg::ref_ptr<osg::Image> expected = simulated.capture(0.0);
    EXPECT_GT(Light(*expected).litPixels, 1300);

    Hosted supplied(new ParticleNode(parseEffect("findsGlobe false\nemitter data { " + look + "}")), Backend::Cpu);
    supplied.lookAt(place);
    supplied.capture(0.0);
    ASSERT_TRUE(supplied.node->setParticles("data", {{place + osg::Vec3d(0, -1, 0), 3.0F, {1, 0, 0, 0.7F}},
                                                     {place + osg::Vec3d(1, 1, 1), 3.0F, {0, 1, 0, 0.7F}}}));
    EXPECT_LE(largestDifference(*expected, *supplied.capture(0.0)), 3);
    EXPECT_EQ(toString(supplied.node->getDiagnostics()), "");
}

} // namespace
} // namespace tests
