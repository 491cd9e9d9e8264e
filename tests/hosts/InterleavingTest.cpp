#include "pictures/GlWatch.h"
#include "pictures/Hosted.h"

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgUtil/RenderBin>

#include <array>
#include <random>

namespace tests {
namespace {

/// An emitter of one half-clear square, 2 m wide, at that distance along the view.
std::string squareAt(double y, const std::string& color, const std::string& fields = {}) {
    return "emitter { " + still + "Size { width 2 }; PointShape { center 0 " + std::to_string(y) +
           " 0 }; Color { color " + color + " 0.5 }\n" + fields + " }\n";
}

class Interleaving : public testing::Test {
protected:
    /// The field that gives an emitter a plain image of its own.
    std::string image(const osg::Vec4& color = {1, 1, 1, 1}) {
        const osg::ref_ptr plain = new osg::Image;
        plain->allocateImage(2 + _images, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        for (int pixel = 0; pixel < 4 * plain->s(); ++pixel) plain->setColor(color, pixel / 4, pixel % 4);
        const std::string path = _folder / (std::to_string(_images++) + ".png");
        EXPECT_TRUE(osgDB::writeImageFile(*plain, path));
        return "texture \"" + path + "\"";
    }

    /// Adds a node below a group of its own, and returns that.
    osg::Group& add(const std::string& emitters) {
        const osg::ref_ptr group = new osg::Group;
        group->addChild(new ParticleNode(parseEffect(emitters)));
        root->addChild(group);
        return *group;
    }

    osg::Vec3d middle(Profile profile = Profile::Compatibility) {
        return pixelAt(*FlatView(root, profile).capture(0.0), 50, 50) * 255.0;
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;

private:
    TemporaryFolder _folder;
    int _images = 0;
};

TEST_F(Interleaving, BlueOfAnotherNodeLiesBetweenTwoReds) {
    const std::vector<std::string> kinds{"",       image(),           "space world",
                                         "Points", "depthWrite true", "softness 1; lighting 1"};
    for (const std::string& red : kinds) {
        for (const std::string& blue : kinds) {
            root = new osg::Group;
            setLight(*root->getOrCreateStateSet(), {1, 1, 1});
            add(squareAt(-1, "1 0 0", red) + squareAt(3, "1 0 0", red));
            add(squareAt(0, "0 0 1", blue));
            EXPECT_TRUE(isNear(middle(), {159, 0, 64}, 1.0)) << red << " round " << blue;
        }
    }
    EXPECT_TRUE(isNear(middle(Profile::Core), {159, 0, 64}, 1.0));
}

TEST_F(Interleaving, AnyMixOfImagesSpritesAndHostObjectsBlendsFromFarToNear) {
    std::minstd_rand random(1);
    for (int round = 0; round < 4; ++round) {
        root = new osg::Group;
        std::array<std::string, 3> effects;
        osg::Vec3d expected;
        for (int layer = 0; layer < 30; ++layer) {
            const osg::Vec3d color(static_cast<double>(random() % 2), static_cast<double>(random() % 2),
                                   static_cast<double>(random() % 2));
            const std::string text = Value(color).toString();
            const auto kind = random() % 6;
            if (kind == 0) root->addChild(wallAt(static_cast<float>(15 - layer), {color, 0.5F}));
            else
                effects[random() % 3] +=
                    kind < 4 ? squareAt(15 - layer, "1 1 1", image({color, 1})) : squareAt(15 - layer, text);
            expected = (expected + color * 255.0) / 2.0;
        }
        for (const std::string& effect : effects) add(effect);
        EXPECT_TRUE(isNear(middle(), expected, 2.0)) << round;
    }
}

TEST_F(Interleaving, EachNodeKeepsItsOwnLightFogAndHook) {
    setLight(*root->getOrCreateStateSet(), {1, 1, 1});
    add(squareAt(-1, "1 0 0", "lighting 1") + squareAt(3, "1 0 0", "lighting 1"));
    osg::Group& other = add(squareAt(0, "1 1 1", "lighting 1"));
    const auto expectBlue = [&](const char* how) {
        EXPECT_TRUE(isNear(middle(), {159, 0, 64}, 1.0)) << how;
        other.setStateSet(nullptr);
    };
    setLight(*other.getOrCreateStateSet(), {0, 0, 1});
    expectBlue("light");

    const osg::ref_ptr fog = new osg::Fog;
    fog->setColor({0, 0, 1, 1});
    other.getOrCreateStateSet()->setAttributeAndModes(fog);
    expectBlue("fog");

    const ShaderHook tint{"", "uniform vec3 tint; void hookFragment(inout vec4 color) { color.rgb *= tint; }", ""};
    setShaderHook(*root->getOrCreateStateSet(), tint);
    root->getStateSet()->addUniform(new osg::Uniform("tint", osg::Vec3(1, 1, 1)));
    other.getOrCreateStateSet()->addUniform(new osg::Uniform("tint", osg::Vec3(0, 0, 1)));
    expectBlue("hook");
}

TEST_F(Interleaving, RenderBinsSortCallbacksAndDrawCallbacksAreHonoured) {
    add(squareAt(-1, "1 0 0") + squareAt(3, "1 0 0"));
    osg::Group& blue = add(squareAt(0, "0 0 1"));
    const osg::Vec3d blueLast(96, 0, 128);
    for (const auto mode : {osg::StateSet::USE_RENDERBIN_DETAILS, osg::StateSet::OVERRIDE_RENDERBIN_DETAILS}) {
        blue.getOrCreateStateSet()->setRenderBinDetails(11, "DepthSortedBin", mode);
        EXPECT_TRUE(isNear(middle(), blueLast, 1.0));
    }
    blue.setStateSet(nullptr);
    root->getOrCreateStateSet()->setRenderBinDetails(11, "DepthSortedBin", osg::StateSet::OVERRIDE_RENDERBIN_DETAILS);
    EXPECT_TRUE(isNear(middle(), {159, 0, 64}, 1.0));

    struct OwnSort : osgUtil::RenderBin::SortCallback {
        void sortImplementation(osgUtil::RenderBin* bin) override { bin->sortImplementation(); }
    };
    const osg::ref_ptr prototype = new osgUtil::RenderBin(osgUtil::RenderBin::SORT_BACK_TO_FRONT);
    prototype->setSortCallback(new OwnSort);
    osgUtil::RenderBin::addRenderBinPrototype("OwnBin", prototype);
    root->getStateSet()->setRenderBinDetails(11, "OwnBin", osg::StateSet::OVERRIDE_RENDERBIN_DETAILS);
    EXPECT_TRUE(isNear(middle(), blueLast, 1.0));
    osgUtil::RenderBin::removeRenderBinPrototype(prototype);
    root->setStateSet(nullptr);

    // A drawable with a callback is drawn by itself, and the others' particles still go round it.
    const osg::ref_ptr watch = new GlWatch(GL_PRIMITIVES_GENERATED);
    watch->attachTo(*findParticleNodes(blue).at(0));
    EXPECT_TRUE(isNear(middle(), {159, 0, 64}, 1.0));
    EXPECT_EQ(watch->written, 2U);
}

TEST_F(Interleaving, TheHostsOwnTexturesAndObjectsAreAsTheyWereAfterwards) {
    SKIP_WITHOUT_FIXED_FUNCTION();
    const osg::ref_ptr green = new osg::Image;
    green->allocateImage(1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    green->setColor({0, 1, 0, 1}, 0, 0);
    const osg::ref_ptr texture = new osg::Texture2D(green);
    for (const auto axis : {osg::Texture::WRAP_S, osg::Texture::WRAP_T}) texture->setWrap(axis, osg::Texture::REPEAT);
    root->getOrCreateStateSet()->setTextureAttributeAndModes(2, texture);
    add(squareAt(1, "1 0 0", image()) + squareAt(2, "1 0 0", image()) + squareAt(3, "1 0 0"));
    for (const float y : {5.0F, -5.0F}) root->addChild(wallAt(y, {1, 1, 1, 0.5F}));
    EXPECT_TRUE(isNear(middle(), {112, 135, 0}, 1.5));
}

TEST(Channels, YawedApartShowNoSeamThroughSmoke) {
    constexpr int size = 240;
    const osg::ref_ptr<ParticleNode> smoke =
        findParticleNodes(*osgDB::readRefNodeFile(dataPath("effects/smoke.osgt"))).at(0);
    Offscreen view(size, size);
    view.show(smoke);
    osg::Camera& camera = *view.viewer().getCamera();
    camera.setProjectionMatrixAsPerspective(60.0, 1.0, 0.1, 1000.0);
    for (const double time : {12.0, 17.0, 23.0}) {
        smoke->seek(time);
        const auto channel = [&](double degrees) {
            camera.setViewMatrix(osg::Matrixd::lookAt({0, -25, 6}, {0, 0, 11}, osg::Z_AXIS) *
                                 osg::Matrixd::rotate(osg::DegreesToRadians(degrees), osg::Y_AXIS));
            return view.capture(0.0);
        };
        const osg::ref_ptr<osg::Image> left = channel(-30.0);
        const osg::ref_ptr<osg::Image> right = channel(30.0);
        double across = 0.0;
        double between = 0.0;
        for (int y = 0; y < size; ++y) {
            across += (pixelAt(*left, size - 1, y) - pixelAt(*right, 0, y)).length();
            between += ((pixelAt(*left, size - 2, y) - pixelAt(*left, size - 1, y)).length() +
                        (pixelAt(*right, 0, y) - pixelAt(*right, 1, y)).length()) /
                       2.0;
        }
        EXPECT_GT(between, 0.5);
        EXPECT_LT(across, 2.0 * between) << time;
        RecordProperty("seamAt" + std::to_string(static_cast<int>(time)), std::to_string(across / between));
    }
}

TEST(Channels, ASpriteThatFacesTheEyeDoesNotRollWithTheCamera) {
    for (const Backend backend : {Backend::Cpu, Backend::Gpu}) {
        Hosted host(nodeOf(still + "Size { width 1 }; Billboards { align eye; aspect 8 }"), backend);
        host.viewer().getCamera()->setViewMatrixAsLookAt({0, -50, 0}, {}, osg::X_AXIS);
        const osg::ref_ptr<osg::Image> image = host.capture(0.0);
        EXPECT_EQ(pixelAt(*image, 85, 50).x(), 1.0);
        EXPECT_EQ(pixelAt(*image, 50, 85).x(), 0.0);
    }
}

} // namespace
} // namespace tests
