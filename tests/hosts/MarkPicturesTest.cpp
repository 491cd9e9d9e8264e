#include "pictures/Hosted.h"
#include "support/Meshes.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>

#include <osg/ClipControl>
#include <osg/Depth>
#include <osg/Light>
#include <osg/LightModel>
#include <osg/LightSource>
#include <osgDB/WriteFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(MarkPictures);

const osg::Vec4 soot(0, 0, 0, 1);
const std::string whiteMark = "sprite square; Burst { count 1 }; Lifetime { seconds 100 }; Size { width 4 }; ";

/// The marks' normal faces the camera, so the host's walls are their ground.
struct MarkedWall : Hosted {
    explicit MarkedWall(const std::string& emitter, Backend backend = Backend::Cpu,
                        Profile profile = Profile::Compatibility)
        : Hosted(nodeOf(emitter), backend, profile) {
        mover->setMatrix(osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS));
    }

    osg::MatrixTransform* addWall(const osg::Matrixd& placement, float half = 20.0F) const {
        const osg::ref_ptr placed = new osg::MatrixTransform(placement);
        placed->addChild(wallAt(0.0F, soot, half));
        root->addChild(placed);
        return placed;
    }

    /// In square metres of white.
    double area(double time = 0.0) { return Light(*capture(time)).total / 300.0; }
};

/// Unlit black ground, which a vertex shader may displace.
osg::ref_ptr<osg::Geometry> blackGround(int cells, float width, const std::string& heightInShader = {}) {
    osg::ref_ptr<osg::Geometry> ground = terrain(cells, width);
    ground->setColorArray(new osg::Vec4Array(1, &soot), osg::Array::BIND_OVERALL);
    ground->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    if (heightInShader.empty()) return ground;
    const osg::ref_ptr program = new osg::Program;
    program->addShader(new osg::Shader(
        osg::Shader::VERTEX,
        "uniform float osg_SimulationTime; void main() { vec4 at = gl_Vertex; at.z = " + heightInShader +
            "; gl_Position = gl_ModelViewProjectionMatrix * at; gl_FrontColor = gl_Color; }"));
    ground->getStateSet()->setAttribute(program);
    ground->setInitialBound({{0, 0, -5}, {0, 0, 5}});
    return ground;
}

TEST_P(MarkPictures, AMarkCoversItsOwnAreaOnASurfaceWithinItsThicknessOnEitherSide) {
    MarkedWall host(whiteMark + "Mark { thickness 1 }", GetParam());
    osg::MatrixTransform* const wall = host.addWall({});
    for (const double behind : {0.0, 0.7, -0.7, 1.2, -1.2}) {
        wall->setMatrix(osg::Matrixd::translate(0, behind, 0));
        EXPECT_NEAR(host.area(), std::abs(behind) < 1.0 ? 16.0 : 0.0, 0.05) << behind;
    }
    EXPECT_EQ(toString(host.node->getDiagnostics()), "");
}

TEST(MarkPicture, AMarkEndsAtItsLimitOfSlopeAndAtTheEdgeOfWhatItLiesOn) {
    MarkedWall host(whiteMark + "Mark { thickness 20; slope 50 }");
    osg::MatrixTransform* const wall = host.addWall({});
    for (const double degrees : {20.0, 40.0, 55.0, 80.0}) {
        wall->setMatrix(osg::Matrixd::rotate(osg::DegreesToRadians(degrees), osg::Vec3d(1, 0, 1)));
        EXPECT_NEAR(host.area(), degrees < 50.0 ? 16.0 : 0.0, 0.05) << degrees;
    }
    wall->setMatrix(osg::Matrixd::translate(21, 0, 0));
    EXPECT_NEAR(host.area(), 4.0, 0.05);
}

TEST(MarkPicture, ItsPictureIsTurnedAndStretchedAsABillboardsIs) {
    const TemporaryFolder folder;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(32, 32, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int texel = 0; texel < 32 * 32; ++texel)
        image->setColor(osg::Vec4d(texel % 32 / 31.0, (texel >> 5) / 31.0, 0.5, 1.0), texel % 32, texel / 32);
    ASSERT_TRUE(osgDB::writeImageFile(*image, folder / "image.png"));
    const std::string shape = whiteMark + "texture \"" + folder / "image.png" +
                              "\"; Spin { angle 30 }; Billboards { aspect 1.5; pivotX 0.2 }; ";
    const auto pictureOf = [&](const std::string& more, double mirror) {
        MarkedWall host(shape + more);
        host.addWall(osg::Matrixd::translate(0, 0.2, 0));
        host.viewer().getCamera()->getViewMatrix().postMultScale(osg::Vec3d(mirror, 1.0, 1.0));
        return host.capture(0.0);
    };
    for (const double mirror : {1.0, -1.0}) {
        const osg::ref_ptr<osg::Image> billboard = pictureOf("", mirror);
        EXPECT_LT(summedDifference(*pictureOf("Mark { }", mirror), *billboard), 0.04 * Light(*billboard).total)
            << mirror;
    }
}

TEST(MarkPicture, WithNoSceneDepthItIsAQuadAlongItsNormalThatNearerThingsHide) {
    for (const Profile profile : {Profile::Compatibility, Profile::Core}) {
        MarkedWall host(whiteMark + "Mark { }", Backend::Cpu, profile);
        host.mover->postMult(osg::Matrixd::rotate(osg::PI / 3.0, osg::Z_AXIS));
        EXPECT_NEAR(host.area(), 8.0, 0.05);
    }
    MarkedWall host(whiteMark + "Mark { }");
    setCopiesSceneDepth(*host.root->getOrCreateStateSet(), false);
    host.addWall({});
    EXPECT_NEAR(host.area(), 16.0, 0.05);
    host.addWall(osg::Matrixd::translate(21, -0.3, 0));
    EXPECT_NEAR(host.area(), 12.0, 0.05);
}

TEST(MarkPicture, AHostKeepsMarksOffAVehicleWhichStillSoftensParticles) {
    MarkedWall host(whiteMark + "Mark { thickness 2 }");
    host.addWall({});
    osg::MatrixTransform* const vehicle = host.addWall(osg::Matrixd::translate(0, -1, 0), 1.0F);
    vehicle->getOrCreateStateSet()->setRenderingHint(osg::StateSet::OPAQUE_BIN);
    EXPECT_NEAR(host.area(), 16.0, 0.05);
    setTakesMarks(*vehicle->getStateSet(), false);
    EXPECT_EQ(getTakesMarks(*vehicle->getStateSet()), false);
    EXPECT_NEAR(host.area(), 12.0, 0.05);
    setTakesMarks(*vehicle->getChild(0)->getStateSet(), true);
    EXPECT_NEAR(host.area(), 16.0, 0.05);
    setTakesMarks(*vehicle->getChild(0)->getStateSet(), false);
    host.root->addChild(nodeOf(still + "softness 4; PointShape { center 0 -2 0 }; Size { width 1 }"));
    EXPECT_NEAR(host.middle().x(), 0.25, 0.02);
}

TEST(MarkPicture, ATransparentSeaTakesMarksIfTheHostSaysSo) {
    MarkedWall host(whiteMark + "Mark { }");
    host.addWall(osg::Matrixd::translate(0, 9, 0));
    const osg::ref_ptr<osg::Geometry> sea = wallAt(0.0F, {0, 0, 0, 0.5});
    host.root->addChild(sea);
    EXPECT_EQ(host.area(), 0.0);
    setTakesMarks(*sea->getStateSet(), true);
    EXPECT_NEAR(host.area(), 16.0, 0.05);
}

TEST(MarkPicture, TheYoungerLiesOnTopWhicheverEffectItIsOf) {
    for (const bool isRedYounger : {false, true}) {
        const auto markAt = [](bool isLate, const std::string& color) {
            return "sprite square; Burst { count 1; time " + std::string(isLate ? "0.5" : "0") +
                   " }; Lifetime { seconds 9 }; Size { width 4 }; Mark { }; Color { color " + color + " }";
        };
        MarkedWall host(markAt(isRedYounger, "1 0 0 1"));
        host.mover->addChild(nodeOf(markAt(!isRedYounger, "0 0 1 1")));
        host.addWall({});
        host.capture(0.0);
        EXPECT_EQ(host.middle(0.7), isRedYounger ? osg::Vec3d(1, 0, 0) : osg::Vec3d(0, 0, 1));
    }
}

TEST(MarkPicture, ItTakesTheLightOfItsSurfaceAndTheFogOfItsNodesGroupAfterTheNodeHasGone) {
    MarkedWall host(whiteMark + "lighting 1; Mark { thickness 9 }");
    const osg::ref_ptr source = new osg::LightSource;
    source->getLight()->setPosition({0, -1, 0, 0});
    source->getLight()->setDiffuse({0.8F, 0.8F, 0.8F, 1});
    source->getLight()->setAmbient({0.1F, 0.1F, 0.1F, 1});
    host.root->addChild(source);
    const osg::ref_ptr model = new osg::LightModel;
    model->setAmbientIntensity(soot);
    host.root->getOrCreateStateSet()->setAttribute(model);
    host.addWall(osg::Matrixd::rotate(osg::PI_4, osg::Z_AXIS));
    const double lit = 0.1 + 0.8 * std::cos(osg::PI_4);
    EXPECT_NEAR(host.middle().x(), lit, 0.01);

    const osg::ref_ptr fog = new osg::Fog;
    fog->setColor({0, 0, 1, 1});
    fog->setDensity(0.01F);
    setFog(*host.mover->getOrCreateStateSet(), fog);
    const osg::Vec3d foggy(lit * std::exp(-0.5), lit * std::exp(-0.5), 1.0 + (lit - 1.0) * std::exp(-0.5));
    EXPECT_TRUE(isNear(host.middle(), foggy, 0.02));
    host.root->removeChild(host.mover);
    host.mover = nullptr;
    host.node = nullptr;
    EXPECT_TRUE(isNear(host.middle(50.0), foggy, 0.02));
}

TEST(MarkPicture, ItIsTheSameUnderEveryDepthConventionAndOnAGlobe) {
    const auto pictureOf = [](const std::string& way) {
        MarkedWall host(whiteMark + "Mark { thickness 1 }");
        osg::Camera& camera = *host.viewer().getCamera();
        osg::StateSet& state = *host.root->getOrCreateStateSet();
        osg::Matrixd site;
        if (way == "globe")
            osg::ref_ptr(new osg::EllipsoidModel)->computeLocalToWorldTransformFromLatLongHeight(0.8, 2.0, 0.0, site);
        host.addWall(osg::Matrixd::rotate(0.6, osg::Z_AXIS) * site);
        host.mover->postMult(site);
        camera.setViewMatrix(osg::Matrixd::inverse(site) * camera.getViewMatrix());
        camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        camera.setProjectionMatrixAsPerspective(10.0, 1.0, 1.0, 200.0);
        if (way == "reversed" || way == "range" || way == "clip control") {
            camera.setClearDepth(0.0);
            state.setAttribute(way == "range" ? new osg::Depth(osg::Depth::GREATER, 1.0, 0.0)
                                              : new osg::Depth(osg::Depth::GEQUAL));
            if (way != "range") camera.getProjectionMatrix().postMultScale(osg::Vec3d(1, 1, -1));
        }
        if (way == "clip control") {
            camera.getProjectionMatrix() *= osg::Matrixd::translate(0, 0, 1) * osg::Matrixd::scale(1, 1, 0.5);
            state.setAttribute(new osg::ClipControl(osg::ClipControl::LOWER_LEFT, osg::ClipControl::ZERO_TO_ONE));
        }
        if (way == "stated logarithm" || way == "hooked logarithm") {
            const osg::ref_ptr program = new osg::Program;
            program->addShader(
                new osg::Shader(osg::Shader::VERTEX,
                                "varying float w; void main() { gl_Position = ftransform(); w = gl_Position.w; }"));
            program->addShader(new osg::Shader(osg::Shader::FRAGMENT,
                                               "varying float w; void main() { gl_FragColor = vec4(0, 0, 0, "
                                               "1); gl_FragDepth = log(1.0 + w) / log(201.0); }"));
            state.setAttribute(program);
            Conventions conventions;
            conventions.logarithmicScale = 1.0;
            conventions.logarithmicPerFragment = true;
            if (way == "stated logarithm") setConventions(state, conventions);
            else setShaderHook(state, logarithmicDepth(200.0));
        }
        if (way != "multisampled") return host.capture(0.0);
        const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA8, 4);
        host.viewer().frame(0.0);
        return osg::ref_ptr(osg::clone(image.get(), osg::CopyOp::DEEP_COPY_ALL));
    };
    const osg::ref_ptr<osg::Image> ordinary = pictureOf("");
    EXPECT_GT(pixelAt(*ordinary, 50, 50).x(), 0.99);
    EXPECT_EQ(pixelAt(*ordinary, 70, 50).x(), 0.0);
    for (const char* way :
         {"globe", "reversed", "range", "clip control", "stated logarithm", "hooked logarithm", "multisampled"})
        EXPECT_LT(summedDifference(*pictureOf(way), *ordinary), 0.015 * Light(*ordinary).total) << way;
}

TEST(MarkPicture, FromAfarItKeepsItsLightInEveryFrame) {
    for (const bool hasDepth : {true, false}) {
        for (const double distance : {300.0, 3000.0, 12000.0}) {
            Hosted host(nodeOf(whiteMark + "Resize { factor " + std::to_string(distance / 300.0) +
                               " }; Mark { thickness 0.3 }"),
                        Backend::Cpu);
            host.root->addChild(blackGround(8, 40000.0F));
            setCopiesSceneDepth(*host.root->getOrCreateStateSet(), hasDepth);
            osg::Camera& camera = *host.viewer().getCamera();
            camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
            camera.setProjectionMatrixAsFrustum(-0.05, 0.05, -0.05, 0.05, 0.5, 1e5);

            // It is 6.7 pixels wide, and under one high.
            const double sine = 0.1;
            const double expected = 3.0 * std::pow(500.0 * 4.0 / 300.0, 2.0) * sine;
            for (int frame = 0; frame < 12; ++frame) {
                const osg::Vec3d eye =
                    osg::Vec3d(0.0, -std::sqrt(1.0 - sine * sine), sine) * distance * (1.0 + 3e-4 * frame);
                camera.setViewMatrixAsLookAt(eye, osg::Vec3d(3e-4, 0.0, 3.7e-4) * distance * frame, osg::Z_AXIS);
                ASSERT_NEAR(Light(*host.capture(0.0)).total, expected, 0.08 * expected)
                    << distance << " m, frame " << frame << ", depth " << hasDepth;
            }
        }
    }
}

TEST_P(MarkPictures, ARibbonLiesWholeAndEvenOnWavesThatAShaderMakes) {
    Hosted host(nodeOf("sprite square; Distance { perMeter 2 }; Lifetime { seconds 100 }; Size { width 1.2 }; Color { "
                       "color 1 1 1 0.5 }\n"
                       "Ribbon { }; Mark { thickness 2 }"),
                GetParam());
    host.root->addChild(blackGround(60, 12.0F, "sin(at.x + osg_SimulationTime) * cos(0.7 * at.y)"));
    host.viewer().getCamera()->setViewMatrixAsLookAt({0, 0, 50}, {}, osg::Y_AXIS);
    for (int frame = 0; frame <= 25; ++frame) {
        host.moveTo({3.5 * std::cos(0.2 * frame), 3.5 * std::sin(0.2 * frame), 0.0});
        host.viewer().frame(0.1 * frame);
    }
    for (const double time : {2.6, 4.0}) {
        const osg::ref_ptr<osg::Image> image = host.capture(time);
        for (int pixel = 0; pixel < 100 * 100; ++pixel) {
            const osg::Vec2d place(pixel % 100 - 49.5, std::floor(pixel / 100.0) - 49.5);
            const double angle = std::atan2(-place.y(), -place.x()) + osg::PI;
            const double offset = std::abs(place.length() - 35.0);
            if (angle < 0.3 || angle > 4.7 || std::abs(offset - 6.0) < 1.2) continue;
            ASSERT_NEAR(pixelAt(*image, pixel % 100, pixel / 100).x(), offset < 6.0 ? 0.5 : 0.0, 0.03)
                << place.x() << " " << place.y();
        }
    }
}

TEST(MarkPicture, ATrackThatPassesUnderTheEyeHasNoGapAtAnyDistance) {
    Hosted host(nodeOf("sprite square; Distance { perMeter 0.5 }; Lifetime { seconds 100 }; Size { width 40 }; Color { "
                       "color 1 1 1 0.5 }\n"
                       "Ribbon { }; Mark { }"),
                Backend::Cpu);
    host.root->addChild(blackGround(20, 4000.0F));
    host.node->setPlacementFunction([](double time) { return osg::Matrixd::translate(0.0, 100.0 * time - 50.0, 0.0); });
    osg::Camera& camera = *host.viewer().getCamera();
    camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera.setProjectionMatrixAsPerspective(90.0, 1.0, 0.1, 5000.0);
    camera.setViewMatrixAsLookAt({0, 0, 1}, {0, 1, 0}, osg::Z_AXIS);
    host.capture(0.0);
    const osg::ref_ptr<osg::Image> image = host.capture(15.0);
    for (int row = 0; row < 99; ++row) ASSERT_NEAR(pixelAt(*image, 50, row).x(), 0.5, 0.02) << row;
}

TEST(MarkPicture, EachCameraOfASharedSceneShowsThemUnlessItsMaskLeavesTheirNodeOut) {
    const osg::ref_ptr top = new osg::Group;
    FlatView view(top);
    const osg::ref_ptr scene = new osg::Group;
    const osg::ref_ptr turned = new osg::MatrixTransform(osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS));
    turned->addChild(nodeOf(whiteMark + "Mark { }"));
    turned->setNodeMask(2);
    scene->addChild(turned);
    scene->addChild(wallAt(0.0F, soot));
    std::vector<osg::ref_ptr<osg::Camera>> cameras;
    for (const int left : {0, 50}) {
        osg::Camera& camera = *cameras.emplace_back(new osg::Camera);
        camera.setRenderOrder(osg::Camera::POST_RENDER);
        camera.setViewport(left, 0, 50, 100);
        camera.addChild(scene);
        top->addChild(&camera);
    }
    view.capture(0.0);
    scene->removeChild(turned);
    turned->removeChildren(0, 1);
    const auto shownAt = [&](int x) { return pixelAt(*view.capture(1.0), x, 50).x(); };
    EXPECT_EQ(shownAt(25), 1.0);
    EXPECT_EQ(shownAt(75), 1.0);
    cameras[1]->setCullMask(1);
    EXPECT_EQ(shownAt(25), 1.0);
    EXPECT_EQ(shownAt(75), 0.0);

    const osg::ref_ptr late = new osg::Camera;
    late->setRenderOrder(osg::Camera::POST_RENDER);
    late->setViewport(50, 0, 50, 100);
    late->addChild(scene);
    top->replaceChild(cameras[1], late);
    for (int frame = 0; frame < 8; ++frame) view.capture(1.0);
    EXPECT_EQ(shownAt(75), 1.0) << "in a camera that came after the node had gone";
}

TEST(MarkPicture, ViewsWithRootsOfTheirOwnDrawASharedMarkOnce) {
    const osg::ref_ptr scene = new osg::Group;
    const osg::ref_ptr turned = new osg::MatrixTransform(osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS));
    turned->addChild(nodeOf(whiteMark + "Color { color 1 1 1 0.5 }; Mark { }"));
    scene->addChild(turned);
    scene->addChild(wallAt(0.0F, soot));
    const osg::ref_ptr top = new osg::Group;
    top->addChild(scene);
    const osg::ref_ptr other = new osg::Group;
    other->addChild(scene);
    FlatView outer(top);
    FlatView beside(other);
    const auto shownIn = [](FlatView& view) { return pixelAt(*view.capture(1.0), 50, 50).x(); };
    for (int frame = 0; frame < 3; ++frame)
        for (FlatView* const view : {&outer, &beside}) view->capture(0.1 * frame);
    EXPECT_NEAR(shownIn(outer), 0.5, 0.01);
    EXPECT_NEAR(shownIn(beside), 0.5, 0.01);
    FlatView inner(scene);
    for (int frame = 0; frame < 8; ++frame) shownIn(outer);
    EXPECT_NEAR(shownIn(inner), 0.5, 0.01) << "in a view of the shared part alone";
    EXPECT_EQ(getMarks(*top, 1.0).size(), 1U);
    clearMarks(*top);
    EXPECT_EQ(shownIn(outer) + shownIn(beside) + shownIn(inner), 0.0);
}

TEST(MarkPicture, ItLiesOnGroundInALaterBinThanItsNodes) {
    MarkedWall host(whiteMark + "Mark { }");
    host.mover->getOrCreateStateSet()->setRenderBinDetails(1, "RenderBin");
    const osg::ref_ptr vehicles = new osg::Group;
    vehicles->getOrCreateStateSet()->setRenderBinDetails(1, "RenderBin");
    vehicles->addChild(host.mover);
    vehicles->addChild(new osg::Group);
    host.root->replaceChild(host.mover, vehicles);
    host.addWall({})->getOrCreateStateSet()->setRenderBinDetails(2, "RenderBin");
    EXPECT_NEAR(host.area(), 16.0, 0.05);
}

TEST(MarkPicture, ItCoversItsGroundRightUpToACrease) {
    MarkedWall host(whiteMark + "Mark { thickness 20; slope 50 }");
    const auto turn = [](double degrees) {
        return osg::Matrixd::rotate(osg::DegreesToRadians(degrees), osg::Z_AXIS) *
               osg::Matrixd::rotate(0.3, osg::Y_AXIS);
    };

    // The two cross in the middle, so each is in front over half of the mark, and only one is level enough.
    host.addWall(turn(40.0));
    host.addWall(turn(-70.0));
    EXPECT_NEAR(host.area(), 8.0, 0.03);
}

TEST(MarkPicture, UnderABudgetTheSmallestOnTheScreenAreLeftOut) {
    MarkedWall host("sprite square; Burst { count 300 }; BoxShape { center 0 3 0; size 8 2 0 }; Lifetime { seconds 9 "
                    "}; Size { width 0.1 }; Mark { thickness 0.1 }");
    host.mover->addChild(nodeOf(whiteMark + "Mark { }"));
    host.addWall({});
    setBudget(*host.root, {4000.0, 0.0});
    EXPECT_GT(host.area(), 18.0);
    setBudget(*host.root, {400.0, 0.0});
    EXPECT_NEAR(host.area(), 16.0, 0.05);
}

TEST(MarkPicture, AHookAndAThermalSensorSeeIt) {
    MarkedWall host(whiteMark + "Mark { }; Temperature { kelvin 400; absorption 1 }; Color { color 1 0 0 1 }");
    host.addWall({});
    setShaderHook(*host.root->getOrCreateStateSet(), {{},
                                                      "void hookFragment(inout vec4 color) { color.gb = "
                                                      "vec2(opl_surface.normal.z, -opl_surface.position.z / 100.0); }",
                                                      {}});
    EXPECT_TRUE(isNear(host.middle(), {1.0, 1.0, 0.5}, 0.01));
    setShaderHook(*host.root->getStateSet(), {});
    setThermalSensor(*host.root->getStateSet(), ThermalSensor());
    EXPECT_TRUE(isNear(host.middle(), {1.0, 1.0, 1.0}, 0.01));
}

TEST(MarkPicture, TheExplosionAndTheImpactsLeaveMarksOnASlopeOnceTheirNodesHaveRemovedThemselves) {
    for (const auto& [name, metres] :
         {std::pair("explosion", 20.0), std::pair("impactearth", 1.5), std::pair("impactmetal", 0.3)}) {
        const osg::ref_ptr top = new osg::Group;
        FlatView view(top);
        const osg::ref_ptr slope = new osg::MatrixTransform(osg::Matrixd::rotate(0.35, osg::X_AXIS));
        slope->addChild(blackGround(2, 100.0F));
        static_cast<osg::Vec4Array&>(*slope->getChild(0)->asGeometry()->getColorArray())[0].set(1, 1, 1, 1);
        top->addChild(slope);
        top->addChild(presetNode(name));
        static_cast<ParticleNode*>(top->getChild(1))->setRemovesItself(true);
        view.setView({{0.0, -metres, metres}, {}});
        for (int frame = 0; frame < 36; ++frame) view.viewer().frame(frame);
        EXPECT_EQ(top->getNumChildren(), 1U) << name;
        const osg::ref_ptr<osg::Image> image = view.capture(300.0);
        EXPECT_LT(pixelAt(*image, 50, 50).x(), 0.3) << name;
        EXPECT_EQ(pixelAt(*image, 3, 50).x(), 1.0) << name;
    }
}

} // namespace
} // namespace tests
