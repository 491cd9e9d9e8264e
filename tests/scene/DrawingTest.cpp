#include "pictures/GlWatch.h"
#include "pictures/Pictures.h"
#include "support/Meshes.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgDB/WriteFile>

namespace tests {
namespace {

const std::string oneSquare = "sprite square; Burst { count 1 }; Lifetime { seconds 100 }; Size { width 2 }\n";

class Drawing : public testing::TestWithParam<Profile> {
protected:
    static osg::ref_ptr<osg::Image> draw(const std::string& emitter, const osg::Vec4& background = {0, 0, 0, 1}) {
        FlatView view(nodeOf(emitter), GetParam());
        view.viewer().getCamera()->setClearColor(background);
        return view.capture(0.0);
    }
};

TEST_P(Drawing, BillboardsAndPointsHaveTheirPlaceAndSize) {
    for (const char* shape : {"", "Billboards", "Points"}) {
        const Light light(*draw(oneSquare + "PointShape { center 3 0 -1 }; " + shape));
        EXPECT_EQ(light.litPixels, 400) << shape;
        EXPECT_NEAR((light.center - osg::Vec2d(80, 40)).length(), 0.0, 0.01) << shape;
    }
}

TEST_P(Drawing, EachBlendModeMixesAsItSays) {
    const std::string red = oneSquare + "Color { color 0.8 0 0 0.5 }; blend ";
    const osg::Vec4 grey(0.4F, 0.4F, 0.4F, 1.0F);
    EXPECT_TRUE(isNear(pixelAt(*draw(red + "translucent", grey), 50, 50), {0.6, 0.2, 0.2}, 0.01));
    EXPECT_TRUE(isNear(pixelAt(*draw(red + "additive", grey), 50, 50), {0.8, 0.4, 0.4}, 0.01));
    EXPECT_TRUE(isNear(pixelAt(*draw(red + "opaque", grey), 50, 50), {0.8, 0.0, 0.0}, 0.01));
}

TEST_P(Drawing, TheDiscFallsLinearlyToItsRim) {
    for (const char* shape : {"Billboards", "Points"}) {
        const osg::ref_ptr<osg::Image> image =
            draw(std::string("sprite disc; Burst { count 1 }; Size { width 8 }; ") + shape);
        for (const int x : {55, 70, 85, 95})
            EXPECT_NEAR(pixelAt(*image, x, 50).x(), std::max(1.0 - (x - 49.5) / 40.0, 0.0), 0.02) << shape;
    }
}

TEST_P(Drawing, AParticleSmallerThanAPixelKeepsItsLight) {
    EXPECT_NEAR(Light(*draw("sprite square; Burst { count 4 }; Size { width 0.05 }; BoxShape { size 8 0 8 }")).total,
                4 * 3 * 0.25, 0.03);
}

TEST_P(Drawing, TheShaderAgreesWithTheDump) {
    const osg::ref_ptr<ParticleNode> node =
        nodeOf(oneSquare +
               "Tint { color random(0 1) curve(time 0: 0  1: 1) integer(1 4)*0.25 1 }; Resize { factor random(1 2) }");
    FlatView view(node, GetParam());
    view.capture(0.0);
    const osg::ref_ptr<osg::Image> image = view.capture(0.5);
    const Particle particle = node->getSimulation().getParticles()[0];
    EXPECT_TRUE(isNear(pixelAt(*image, 50, 50), {particle.color.r(), 0.5, particle.color.b()}, 0.01));
    EXPECT_NEAR(std::sqrt(Light(*image).litPixels), particle.size * 10.0, 1.0);
}

TEST_P(Drawing, OneGeometryDrawsAWholeEmitterAndLeavesGlAsItWas) {
    const osg::ref_ptr<ParticleNode> node = nodeOf("capacity 50000; Burst { count 50000 }; SphereShape");
    ASSERT_EQ(node->getNumChildren(), 1U);
    setDetail(*node->getOrCreateStateSet(), INFINITY);
    const osg::ref_ptr watch = new GlWatch(GL_PRIMITIVES_GENERATED);
    node->getChild(0)->asGeometry()->setDrawCallback(watch);
    FlatView view(node, GetParam());
    for (int frame = 0; frame < 5; ++frame) view.capture(frame / 60.0);
    EXPECT_EQ(watch->last, 100000U);
}

TEST_P(Drawing, AlignedSpritesFollowTheVelocityAndStretchWithIt) {
    const osg::ref_ptr<osg::Image> image =
        draw(oneSquare + "BoxVelocity { velocity 3 0 4 }; Billboards { align velocity; aspect 1.5; stretch 0.6 }");
    EXPECT_NEAR(Light(*image).litPixels, 20 * 60, 12);
    EXPECT_EQ(pixelAt(*image, 50 + 16, 50 + 22).x(), 1.0);
    EXPECT_EQ(pixelAt(*image, 50 - 16, 50 + 22).x(), 0.0);
    for (const char* velocity : {"0 0 0", "0 9 0"})
        EXPECT_EQ(Light(*draw(oneSquare + "Billboards { align velocity; stretch 1 }; BoxVelocity { velocity " +
                              velocity + " }"))
                      .litPixels,
                  400);
}

TEST_P(Drawing, MeshesAreInstancesOfAnyGeometry) {
    const osg::ref_ptr<ParticleNode> node =
        nodeOf("sprite square; Burst { count 7 }; Size { width 2 }; PointShape { center -2 0 0 }");
    const osg::ref_ptr<osg::Geometry> arrow = trianglesOf({{-0.5F, 0, 0}, {0.5F, 0, 0}, {0, 0, 2}});
    const osg::Vec4 green(0, 1, 0, 1);
    arrow->setColorArray(new osg::Vec4Array(1, &green), osg::Array::BIND_OVERALL);
    EmitterConfig& emitter = *node->getEffect()->getEmitters()[0];
    emitter.addModule("Meshes", {{"mesh", arrow.get()}, {"align", "velocity"}, {"shading", 0}});
    emitter.addModule("BoxVelocity", {{"velocity", osg::Vec3d(1, 0, 0)}});
    node->seek(0.0);
    setDetail(*node->getOrCreateStateSet(), INFINITY);
    const osg::ref_ptr watch = new GlWatch(GL_PRIMITIVES_GENERATED);
    node->getChild(0)->asGeometry()->setDrawCallback(watch);
    const osg::ref_ptr<osg::Image> image = FlatView(node, GetParam()).capture(0.0);
    EXPECT_EQ(watch->last, 7U);
    EXPECT_NEAR(Light(*image).litPixels, 400, 10);
    EXPECT_NEAR(Light(*image).center.x(), 30.0 + 40.0 / 3.0, 0.3);
    EXPECT_EQ(pixelAt(*image, 40, 50), osg::Vec3d(0, 1, 0));
    EXPECT_EQ(Light(*draw(oneSquare + "Meshes { align fixed; shading 0 }")).litPixels, 400);
    EXPECT_GT(Light(*draw(oneSquare + "Burst { count 20 }; Meshes")).litPixels, 650);
}

INSTANTIATE_TEST_SUITE_P(Profiles, Drawing, testing::Values(Profile::Compatibility, Profile::Core));

TEST(Depth, NearerObjectsHideParticlesUnlessTold) {
    for (const bool tested : {true, false}) {
        const osg::ref_ptr scene = new osg::Group;
        scene->addChild(new osg::ShapeDrawable(new osg::Box({0, -5, 0}, 3)));
        scene->addChild(nodeOf(oneSquare + "Color { color 1 0 0 1 }; depthTest " + (tested ? "true" : "false")));
        EXPECT_EQ(pixelAt(*FlatView(scene).capture(0.0), 50, 50) == osg::Vec3d(1, 0, 0), !tested);
    }
}

TEST(Textures, AnImageIsFoundBesideTheFileAndStandsUpright) {
    const TemporaryFolder folder;
    const std::string path = folder.write(
        "sub/effect.osgt", effectFile("emitter { texture \"halves.png\"; Burst { count 1 }; Size { width 8 } }"));
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(6, 6, 1, GL_RGB, GL_UNSIGNED_BYTE);
    for (int pixel = 0; pixel < 36; ++pixel)
        image->setColor({pixel % 6 < 3 ? 0.0F : 1.0F, pixel < 18 ? 0.0F : 1.0F, 1, 1}, pixel % 6, pixel / 6);
    ASSERT_TRUE(osgDB::writeImageFile(*image, folder / "sub/halves.png"));
    const osg::ref_ptr<osg::Image> picture = FlatView(makeNode(loadEffect(path))).capture(0.0);
    EXPECT_EQ(pixelAt(*picture, 80, 20), osg::Vec3d(1, 0, 1));
    EXPECT_EQ(pixelAt(*picture, 20, 80), osg::Vec3d(0, 1, 1));
}

TEST(Textures, AMissingOrBrokenImageGivesAWarningAndTheSprite) {
    const TemporaryFolder folder;
    folder.write("broken.xyz", "not an image");
    for (const std::string name : {"missing.png", "broken.xyz"}) {
        const osg::ref_ptr node = new ParticleNode(
            loadEffect(folder.write("e.osgt", effectFile("emitter { texture \"" + name + "\"; " + oneSquare + "}"))));
        EXPECT_THAT(toString(node->getDiagnostics()), testing::AllOf(testing::StartsWith("warning"), HasSubstr(name)));
        EXPECT_EQ(Light(*FlatView(node).capture(0.0)).litPixels, 400);
    }
}

TEST(Time, AFrameBetweenStepsShowsItsOwnMoment) {
    FlatView moving(nodeOf(oneSquare + "BoxVelocity { velocity 4 0 0 }", "step 1"));
    moving.capture(0.0);
    EXPECT_NEAR(Light(*moving.capture(0.75)).center.x(), 80.0, 0.01);

    FlatView stream(
        nodeOf("sprite square; Rate { perSecond 4 }; Size { width 0.4 }; BoxVelocity { velocity 4 0 0 }", "step 1"));
    stream.capture(0.0);
    const Light light(*stream.capture(0.75));
    EXPECT_EQ(light.litPixels, 3 * 16);
    EXPECT_NEAR(light.center.x(), 65.0, 0.01);
}

TEST(Space, WorldParticlesStayBehindAndLocalOnesFollowEvenOnAGlobe) {
    const osg::Vec3d place(6378137.3, 100.7, -2000.1);
    for (const std::string space : {"world", "local"}) {
        const osg::ref_ptr vehicle = new osg::MatrixTransform(osg::Matrixd::translate(place));
        vehicle->addChild(nodeOf(oneSquare + "space " + space));
        FlatView view(vehicle, Profile::Compatibility, place);
        view.capture(0.0);
        vehicle->setMatrix(osg::Matrixd::translate(place + osg::Vec3d(3, 0, 0)));
        EXPECT_NEAR((Light(*view.capture(1.0)).center - osg::Vec2d(space == "world" ? 50 : 80, 50)).length(), 0.0, 0.01)
            << space;
    }
}

} // namespace
} // namespace tests
