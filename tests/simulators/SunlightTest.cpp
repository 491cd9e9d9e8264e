#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/Lights.h>

#include <osg/LightSource>
#include <osg/ShapeDrawable>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowedScene>
#include <osgShadow/ViewDependentShadowMap>
#include <osgUtil/SceneView>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Sunlit);

const std::string litAsVolume = "lighting 1; shading volume; space world\n";

/// A ball of smoke about 7 m wide that lasts.
std::string smokeBall(double alpha) {
    return litAsVolume +
           "capacity 300; sprite billow; Burst { count 300 }; Lifetime { seconds 50 }\n"
           "SphereShape { radius 3 }; Size { width 1.6 }; Color { color 0.6 0.6 0.6 " +
           std::to_string(alpha) + " }\n";
}

void setSun(osg::Node& node, const osg::Vec3f& direction, const osg::Vec3f& sky = {}, const osg::Vec3f& ground = {},
            float strength = 1.0F) {
    ASSERT_TRUE(
        setSunlight(*node.getOrCreateStateSet(), Sunlight{direction, osg::Vec3f(1, 1, 1) * strength, sky, ground}));
}

osg::ref_ptr<osg::LightSource> sunTowards(const osg::Vec3f& direction) {
    osg::ref_ptr sun = new osg::LightSource;
    sun->getLight()->setPosition({direction, 0.0F});
    sun->getLight()->setDiffuse({1, 1, 1, 1});
    sun->getLight()->setAmbient({0, 0, 0, 1});
    return sun;
}

/// The mean colour of the pixels from one corner up to the other.
osg::Vec3d meanIn(const osg::Image& image, const osg::Vec2i& low, const osg::Vec2i& high) {
    osg::Vec3d sum;
    for (int y = low.y(); y < high.y(); ++y)
        for (int x = low.x(); x < high.x(); ++x) sum += pixelAt(image, x, y);
    return sum / ((high.x() - low.x()) * (high.y() - low.y()));
}

osg::ref_ptr<osg::MatrixTransform> placed(osg::Node* node, const osg::Vec3d& place) {
    osg::ref_ptr transform = new osg::MatrixTransform(osg::Matrixd::translate(place));
    transform->addChild(node);
    return transform;
}

TEST_P(Sunlit, AHostsLampWithANegativeColourDoesNoHarm) {
    Hosted host(nodeOf(smokeBall(0.5)), GetParam());
    for (const int number : {1, 2}) {
        const osg::ref_ptr lamp = new osg::LightSource;
        lamp->getLight()->setLightNum(number);
        lamp->getLight()->setPosition({0.0F, -8.0F, 0.0F, 1.0F});
        lamp->getLight()->setDiffuse(osg::Vec4(1, 1, 1, 1) * (number == 1 ? 1.0F : -0.1F));
        lamp->setStateSetModes(*host.root->getOrCreateStateSet(), osg::StateAttribute::ON);
        host.root->addChild(lamp);
    }
    host.capture(0.0);
    EXPECT_GT(host.middle(0.1).x(), 0.1);
}

TEST_P(Sunlit, TheSmokePresetHasASunnyHalfThatFollowsTheHostsLight) {
    for (const float side : {-1.0F, 1.0F}) {
        Hosted host(new ParticleNode(loadEffect(dataPath("effects/smoke.osgt"))), GetParam());
        host.root->addChild(sunTowards({side, 0.0F, 0.2F}));
        host.lookAt({0, 0, 12});
        host.viewer().getCamera()->setProjectionMatrixAsOrtho(-14, 14, -14, 14, 1, 100);
        host.node->seek(14.0);
        const osg::ref_ptr<osg::Image> onBlack = host.capture(0.0);
        host.viewer().getCamera()->setClearColor({1, 1, 1, 1});
        const osg::ref_ptr<osg::Image> onWhite = host.capture(0.0);

        // Each row is divided at the middle of its smoke, and each half's light is divided by how much it covers.
        osg::Vec2d light;
        osg::Vec2d cover;
        for (int y = 0; y < 100; ++y) {
            const auto coverAt = [&](int x) { return 1.0 - pixelAt(*onWhite, x, y).y() + pixelAt(*onBlack, x, y).y(); };
            double left = 0.0;
            for (int x = 0; x < 100; ++x) left += 0.5 * coverAt(x);
            for (int x = 0; x < 100; ++x) {
                const int half = (left -= coverAt(x)) < 0.0 ? 1 : 0;
                light[half] += pixelAt(*onBlack, x, y).y();
                cover[half] += coverAt(x);
            }
        }
        EXPECT_GT(std::pow(light[1] / cover[1] / (light[0] / cover[0]), side), 1.4) << side;
    }
}

TEST_P(Sunlit, SkyAndGroundLightFromAboveAndBelowAndThinSmokeShinesAgainstTheSun) {
    Hosted host(nodeOf(still + litAsVolume + "Size { width 8 }; Color { color 0.5 0.5 0.5 0.4 }"), GetParam());
    setSun(*host.root, osg::Z_AXIS, {0, 0, 1}, {1, 0, 0}, 0.0F);
    const osg::ref_ptr<osg::Image> ambient = host.capture(0.0);
    EXPECT_GT(pixelAt(*ambient, 50, 85).z(), 3.0 * pixelAt(*ambient, 50, 85).x());
    EXPECT_GT(pixelAt(*ambient, 50, 15).x(), 1.5 * pixelAt(*ambient, 50, 15).z());
    setSun(*host.root, osg::X_AXIS);
    const double fromTheSide = host.middle().y();
    setSun(*host.root, osg::Y_AXIS);
    EXPECT_GT(host.middle().y(), 2.0 * fromTheSide);
    EXPECT_FALSE(setSunlight(*host.root->getStateSet(), Sunlight{{0, 0, 0}}));
}

TEST_P(Sunlit, MeshesAndRibbonsTakeTheSameSun) {
    for (const std::string& form :
         {still + "Meshes { mesh sphere }; blend opaque",
          std::string("sprite square; Rate { perSecond 8 }; Lifetime { seconds 1 }; PointShape { center 0 0 -4 }\n"
                      "BoxVelocity { velocity 0 0 8 }; Ribbon { }")}) {
        Hosted host(nodeOf(litAsVolume + form + "\nSize { width 4 }; Color { color 0.6 0.6 0.6 1 }", "prewarm 2"),
                    GetParam());
        for (const int side : {-1, 1}) {
            setSun(*host.root, osg::X_AXIS * static_cast<float>(side));
            const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
            EXPECT_GT(pixelAt(*picture, 50 + 14 * side, 50).y(), 2.0 * pixelAt(*picture, 50 - 14 * side, 50).y() + 0.02)
                << form;
        }
    }
}

TEST_P(Sunlit, ACloudThatIsOutOfViewShadesAnotherNodeOnAGlobe) {
    Hosted host(nodeOf(smokeBall(0.2)), GetParam());
    host.moveTo(onTheEquator);
    host.lookAt(onTheEquator);
    setSun(*host.root, osg::X_AXIS);
    const osg::ref_ptr<ParticleNode> cloud = nodeOf(smokeBall(1.0));
    cloud->setBackend(GetParam());
    const osg::ref_ptr<osg::MatrixTransform> place = placed(cloud, onTheEquator - osg::Vec3d(30, 0, 0));
    host.root->addChild(place);
    const double sunny = host.middle().y();
    place->setMatrix(osg::Matrixd::translate(onTheEquator + osg::Vec3d(30, 0, 0)));
    host.viewer().frame(0.1);
    cloud->seek(0.0);
    EXPECT_LT(host.middle(0.2).y(), 0.4 * sunny);
}

const std::string lantern =
    "sprite square; Burst { count 1 }; Size { width 1 }; Color { color 1 0.5 0 1 }; Light { power 8 }";

TEST_P(Sunlit, AFlameLightsTheNearSideOfOtherSmokeInItsColour) {
    Hosted host(nodeOf(smokeBall(0.5)), GetParam());
    setSun(*host.root, osg::Z_AXIS, {}, {}, 0.0F);
    EXPECT_EQ(Light(*host.capture(0.0)).total, 0.0);
    const osg::ref_ptr<ParticleNode> flame = nodeOf(lantern);
    flame->setBackend(GetParam());
    host.root->addChild(placed(flame, {6, 0, 0}));
    const osg::ref_ptr<osg::Image> picture = host.capture(0.1);
    const osg::Vec3d nearSide = meanIn(*picture, {65, 40}, {75, 60});
    EXPECT_GT(nearSide.x(), 2.0 * meanIn(*picture, {25, 40}, {35, 60}).x() + 0.02);
    EXPECT_TRUE(isNear(nearSide / nearSide.x(), {1.0, 0.5, 0.0}, 0.08));
}

TEST(EffectLights, ReachAHostWhoseUpdateStartsAtItsCamera) {
    const osg::ref_ptr root = new osg::Group;
    root->addChild(placed(nodeOf(lantern), {-20, 0, 0}));
    addLightSources(*root, 1, 1);
    const osg::ref_ptr view = new osgUtil::SceneView;
    view->setDefaults();
    view->setSceneData(root);
    view->setViewport(0, 0, 64, 64);
    const osg::ref_ptr stamp = new osg::FrameStamp;
    view->setFrameStamp(stamp);
    for (unsigned int frame = 1; frame <= 3; ++frame) {
        stamp->setFrameNumber(frame);
        stamp->setSimulationTime(0.02 * frame);
        view->update();
        view->cull();
    }
    const std::vector<EffectLight> lights = findLights(*root, {}, 5);
    ASSERT_EQ(lights.size(), 1U);
    EXPECT_TRUE(isNear(lights[0].position, {-20, 0, 0}, 1e-3));

    osg::Vec4f diffuse;
    for (const auto& [attribute, matrix] : view->getRenderStage()->getPositionalStateContainer()->getAttrMatrixList())
        if (const auto* const light = dynamic_cast<const osg::Light*>(attribute.get());
            light && light->getLightNum() == 1)
            diffuse = light->getDiffuse();
    EXPECT_EQ(diffuse, osg::Vec4f(lights[0].color, 1.0F));
}

TEST_P(Sunlit, TheHostGetsTheBrightestLightsAndTheyFallOnItsOwnSurfaces) {
    Hosted host(nodeOf(lantern), GetParam());
    host.moveTo({-20, 0, 0});
    const osg::ref_ptr fire = new ParticleNode(loadEffect(dataPath("effects/fire.osgt")));
    fire->seek(3.0);
    host.root->addChild(placed(fire, {100, 0, 0}));
    const osg::ref_ptr<osg::Geometry> wall = wallAt(3.0F, {1, 1, 1, 1}, 1.0F);
    wall->setStateSet(nullptr);
    host.root->addChild(wall);
    host.root->getOrCreateStateSet()->setMode(GL_LIGHT0, osg::StateAttribute::OFF);
    const double unlit = host.middle().x();

    const std::vector<EffectLight> lights = findLights(*host.root, {}, 5);
    ASSERT_EQ(lights.size(), 2U);
    EXPECT_TRUE(isNear(lights[0].position, {-20, 0, 0}, 1e-3));
    EXPECT_TRUE(isNear(lights[0].color, {8, 4, 0}, 0.1));
    const EffectLight flame = findLights(*host.root, {100, 0, 0}, 1).at(0);
    EXPECT_TRUE(isNear(flame.position, {100, 0, 0.7}, 0.7));
    EXPECT_GT(flame.color.x(), 2.0F * flame.color.z());
    host.viewer().frame(0.1);
    EXPECT_NE(findLights(*host.root, {100, 0, 0}, 1).at(0).color, flame.color);

    EXPECT_FALSE(addLightSources(*host.root, 6, 3));
    ASSERT_TRUE(addLightSources(*host.root, 1, 1));
    host.moveTo({0, -1, 3});

    // Each corner of the wall has Lambert's law, with OpenGL's default material of 0.8.
    double expected = 0.0;
    for (const double height : {2.0, 4.0}) {
        const double squared = 1.0 + 16.0 + height * height;
        expected += 0.5 * 0.8 * 8.0 * 4.0 / std::sqrt(squared) / (squared + 0.25);
    }
    EXPECT_NEAR(host.middle(0.2).x() - unlit, expected, 0.25 * expected + 0.01);
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*host.root)) node->getParent(0)->removeChild(node);
    host.viewer().frame(0.3);
    EXPECT_EQ(host.middle(0.4).x(), unlit);
}

TEST(Lamps, OfTwoExplosionsFromOneNodeAreEachAtItsOwn) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> node = presetNode("explosion");
    node->setSpawnsOnly(true);
    scene.add(node);
    scene.update(0.0);
    for (const double east : {-1000.0, 1000.0}) node->spawn({{east, 0.0, 0.0}});
    scene.play(0.3);
    const std::vector<EffectLight> lights = findLights(*scene.root, {-100, 0, 0}, 8);
    ASSERT_EQ(lights.size(), 2U);
    EXPECT_TRUE(isNear(lights[0].position, {-1000, 0, 0}, 10.0));
    EXPECT_TRUE(isNear(lights[1].position, {1000, 0, 0}, 10.0));
}

TEST(Lamps, OfASparseShellBurstAreOneWithAllItsLight) {
    const auto lightsOf = [](const std::string& radius) {
        UpdatedScene scene;
        scene.add(nodeOf("capacity 400; Burst { count 400 }; SphereShape { radius " + radius +
                         " }; Lifetime { seconds 9 }; Size { width 0.2 }; Light { power 2 }"));
        scene.play(0.1);
        return findLights(*scene.root, {}, 8);
    };
    const std::vector<EffectLight> wide = lightsOf("40");
    ASSERT_EQ(wide.size(), 1U);
    EXPECT_NEAR(wide[0].color.x(), lightsOf("0.1").at(0).color.x(), 1e-3 * wide[0].color.x());
}

TEST(Lamps, OfAFireFrontGlowAlongItsWholeLength) {
    const osg::ref_ptr<ParticleNode> front =
        nodeOf("capacity 2000; space world; Burst { count 2000 }; LineShape { from -1000 0 -12; to 1000 0 -12 }\n"
               "Lifetime { seconds 9 }; Size { width 2 }; Color { color 1 0.5 0 1 }; Light { power 2 }");
    Hosted host(nodeOf(smokeBall(0.5)), Backend::Cpu);
    host.root->addChild(front);
    setSun(*host.root, osg::Z_AXIS, {}, {}, 0.0F);
    std::vector<double> glows;
    for (const double east : {-900.0, -630.0, -255.0, 0.0, 410.0, 777.0}) {
        host.mover->replaceChild(host.mover->getChild(0), nodeOf(smokeBall(0.5)));
        host.moveTo({east, 0, 0});
        host.lookAt({east, 0, 0});
        glows.push_back(meanIn(*host.capture(0.0), {40, 30}, {60, 50}).x());
        EXPECT_NEAR(findLights(*host.root, {east, 0, 0}, 1).at(0).position.x(), east, 30.0);
    }
    const auto [dimmest, brightest] = std::minmax_element(glows.begin(), glows.end());
    EXPECT_GT(*dimmest, 0.02);
    EXPECT_LT(*brightest, 2.0 * *dimmest);
}

TEST(Shadows, OfASpawnAreItsOwnHoweverFarOffTheOthersAre) {
    const auto pictureWith = [](bool hasAnother) {
        Hosted host(nodeOf(smokeBall(0.5)), Backend::Cpu);
        setSun(*host.root, osg::X_AXIS);
        host.node->setSpawnsOnly(true);
        host.node->spawn({});
        if (hasAnother) host.node->spawn({{0.0, 2000.0, 2000.0}});
        host.viewer().frame(0.0);
        return host.capture(0.1);
    };
    const osg::ref_ptr<osg::Image> alone = pictureWith(false);
    EXPECT_GT(meanIn(*alone, {62, 40}, {72, 60}).y(), 2.0 * meanIn(*alone, {28, 40}, {38, 60}).y());
    EXPECT_LE(largestDifference(*pictureWith(true), *alone), 2);
}

/// A host whose effect stands on white ground below osgShadow, with the sun at 45 degrees towards +X, seen from above.
struct Shadowed : Hosted {
    Shadowed(const osg::ref_ptr<ParticleNode>& shown, Backend backend, osgShadow::ShadowTechnique* technique)
        : Hosted(shown, backend), scene(new osgShadow::ShadowedScene(technique)) {
        scene->getShadowSettings()->setTextureSize({512, 512});
        if (auto* const map = dynamic_cast<osgShadow::ShadowMap*>(technique)) map->setTextureSize({512, 512});
        const osg::ref_ptr ground = osg::createTexturedQuadGeometry({-20, -20, 0}, {40, 0, 0}, {0, 40, 0});
        scene->addChild(sunTowards({1, 0, 1}));
        scene->addChild(ground);
        scene->addChild(mover);
        root->replaceChild(mover, scene);
        moveTo({8, 0, 8});
        setView({{0, -0.01, 60}, {0, 0, 0}, {0, 1, 0}, 30.0});
    }

    /// The techniques take a frame or two to settle.
    osg::ref_ptr<osg::Image> settled() {
        for (int frame = 0; frame < 2; ++frame) viewer().frame(0.0);
        return capture(0.0);
    }

    osg::ref_ptr<osgShadow::ShadowedScene> scene;
};

osg::ref_ptr<osgShadow::ShadowTechnique> makeTechnique(bool isViewDependent) {
    if (isViewDependent) return new osgShadow::ViewDependentShadowMap;
    return new osgShadow::ShadowMap;
}

TEST_P(Sunlit, SmokeCastsAShadowAsDarkAsItIsThick) {
    SKIP_WITHOUT_FIXED_FUNCTION();
    for (const bool isViewDependent : {false, true}) {
        const auto groundBelow = [&](double alpha) {
            Shadowed host(
                nodeOf(still + litAsVolume + "Size { width 8 }; Color { color 1 1 1 " + std::to_string(alpha) + " }"),
                GetParam(), makeTechnique(isViewDependent));
            return meanIn(*host.settled(), {42, 42}, {56, 58}).y();
        };
        const double lit = groundBelow(0.0);
        const double dark = groundBelow(1.0);
        ASSERT_GT(lit - dark, 0.15) << isViewDependent;
        for (const double alpha : {0.3, 0.7})
            EXPECT_NEAR((lit - groundBelow(alpha)) / (lit - dark), alpha, 0.08) << isViewDependent;
    }
}

TEST_P(Sunlit, SmokeIsDarkInABuildingsShadowButNotTwiceInItsOwn) {
    SKIP_WITHOUT_FIXED_FUNCTION();
    for (const bool isViewDependent : {false, true}) {
        const auto smokeIn = [](Shadowed& host) { return meanIn(*host.settled(), {74, 45}, {84, 55}).y(); };
        Shadowed bare(nodeOf(smokeBall(0.6)), GetParam(), nullptr);
        const double alone = smokeIn(bare);
        Shadowed host(nodeOf(smokeBall(0.6)), GetParam(), makeTechnique(isViewDependent));
        EXPECT_NEAR(smokeIn(host), alone, 0.15 * alone) << isViewDependent;
        host.scene->addChild(new osg::ShapeDrawable(new osg::Box({17, 0, 12}, 2, 20, 24)));
        EXPECT_LT(smokeIn(host), 0.45 * alone) << isViewDependent;
    }
}

} // namespace
} // namespace tests
