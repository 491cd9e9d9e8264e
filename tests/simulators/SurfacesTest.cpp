#include "pictures/Hosted.h"

#include <osgDB/WriteFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Surfaces);

/// Writes a picture of 64 by 32 texels, and returns its path in quotes.
std::string paint(const TemporaryFolder& folder, const std::string& name,
                  const std::function<osg::Vec4(int x)>& colorAt) {
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(64, 32, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int texel = 0; texel < 64 * 32; ++texel) image->setColor(colorAt(texel % 64), texel % 64, texel / 64);
    EXPECT_TRUE(osgDB::writeImageFile(*image, folder / name));
    return " \"" + folder / name + "\"\n";
}

std::string paint(const TemporaryFolder& folder, const std::string& name, const osg::Vec4& color) {
    return paint(folder, name, [&](int) { return color; });
}

/// The brightness of a faint sprite, which hardly shades itself, with the sun in that direction.
double litFrom(Hosted& host, const osg::Vec3f& direction) {
    setSunlight(*host.root->getOrCreateStateSet(), Sunlight{direction, {4, 4, 4}, {}, {}});
    return host.middle().y();
}

const std::string faintSprite =
    "lighting 1; shading volume; Burst { count 1 }; Size { width 6 }; Color { color 0.2 0.2 0.2 0.2 }\ntexture";

TEST_P(Surfaces, ANormalMapTurnsWithItsSprite) {
    const TemporaryFolder folder;
    const std::string sprite = faintSprite + paint(folder, "white.png", {1, 1, 1, 1}) + "normalMap" +
                               paint(folder, "right.png", {1, 0.5, 0.5, 1});
    Hosted host(nodeOf(sprite), GetParam());
    EXPECT_GT(litFrom(host, osg::X_AXIS), 4.0 * litFrom(host, -osg::X_AXIS));
    host.node->setEffect(parseEmitter(sprite + "Spin { angle 180 }"));
    EXPECT_GT(litFrom(host, -osg::X_AXIS), 4.0 * litFrom(host, osg::X_AXIS));
}

TEST_P(Surfaces, SixWayMapsGiveEachDirectionItsChannel) {
    const TemporaryFolder folder;
    Hosted host(nodeOf(faintSprite + paint(folder, "white.png", {1, 1, 1, 1}) + "sixWayPositive" +
                       paint(folder, "positive.png", {1, 0.8, 0.6, 1}) + "sixWayNegative" +
                       paint(folder, "negative.png", {0, 0.2, 0.4, 1})),
                GetParam());
    const double darkest = litFrom(host, -osg::X_AXIS);
    const double range = litFrom(host, osg::X_AXIS) - darkest;
    ASSERT_GT(range, 0.1);
    for (const auto& [direction, share] : {std::pair(osg::Z_AXIS, 0.8), std::pair(osg::Y_AXIS, 0.6),
                                           std::pair(-osg::Z_AXIS, 0.2), std::pair(-osg::Y_AXIS, 0.4)})
        EXPECT_NEAR((litFrom(host, direction) - darkest) / range, share, 0.05);
}

TEST_P(Surfaces, AMotionMapSlidesOneCellIntoTheNext) {
    const TemporaryFolder folder;

    // A bar is a quarter of the way across the first cell, and three quarters across the second.
    const std::string bars =
        "Burst { count 1 }; Lifetime { seconds 9 }; Size { width 8 }; Flipbook { columns 2; perSecond 1; blend true "
        "}\ntexture" +
        paint(folder, "bars.png",
              [](int x) { return osg::Vec4(1, 1, 1, x / 4 == 1 || x / 4 == 2 || x / 4 == 13 || x / 4 == 14 ? 1 : 0); });
    const auto halfWay = [&](const std::string& emitter) {
        Hosted host(nodeOf(emitter), GetParam());
        host.node->seek(0.5);
        const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
        return osg::Vec3d(pixelAt(*picture, 30, 50).x(), pixelAt(*picture, 50, 50).x(), pixelAt(*picture, 70, 50).x());
    };
    EXPECT_TRUE(isNear(halfWay(bars), {0.5, 0.0, 0.5}, 0.03));
    EXPECT_TRUE(isNear(halfWay(bars + "motionStrength 0.5; motionMap" + paint(folder, "motion.png", {1, 0.5, 0, 1})),
                       {0.0, 1.0, 0.0}, 0.03));
}

TEST_P(Surfaces, AGlowHasABlackBodysColourAndBrightnessInBothRanges) {
    struct Body {
        int kelvin;
        double green; ///< Of red, in linear sRGB, from Planck's law and the CIE's observer of 1931.
        double blue;
    };
    for (const Body body :
         {Body{1500, 0.14, 0.0}, Body{2000, 0.26, 0.01}, Body{3000, 0.48, 0.15}, Body{5000, 0.79, 0.63}}) {
        const auto glowOf = [&](int kelvin, int exposure) {
            return parseEmitter(still + "Size { width 4 }; Temperature { glows true; kelvin " + std::to_string(kelvin) +
                                "; exposure " + std::to_string(exposure) + " }");
        };
        Hosted display(new ParticleNode(glowOf(body.kelvin, body.kelvin)), GetParam());
        const osg::Vec3d shown = display.middle();
        const auto decoded = [](double value) { return std::pow((value + 0.055) / 1.055, 2.4); };
        EXPECT_TRUE(
            isNear({decoded(shown.x()), decoded(shown.y()), decoded(shown.z())}, {1.0, body.green, body.blue}, 0.03))
            << body.kelvin;

        Hosted linear(new ParticleNode(glowOf(body.kelvin, body.kelvin * 4 / 5)), GetParam());
        Conventions conventions;
        conventions.linearColor = true;
        setConventions(*linear.root->getOrCreateStateSet(), conventions);
        const osg::ref_ptr<osg::Image> floats = drawToObject(linear, GL_RGBA32F_ARB);
        linear.viewer().frame(0.0);
        const osg::Vec4 light = floats->getColor(50, 50);

        // Planck's law at 620 nm.
        const auto radiance = [](double kelvin) { return 1.0 / std::expm1(0.014388 / 620e-9 / kelvin); };
        EXPECT_NEAR(light.r() * radiance(0.8 * body.kelvin) / radiance(body.kelvin), 1.0, 0.03) << body.kelvin;
        EXPECT_NEAR(light.g() / light.r(), body.green, 0.03) << body.kelvin;
    }
}

TEST_P(Surfaces, HazeShiftsWhatIsBehindItUnlessTheHostForbidsACopy) {
    const TemporaryFolder folder;
    Hosted host(nodeOf("blend haze; distortion 0.1; Burst { count 1 }; Size { width 6 }; texture" +
                       paint(folder, "slope.png", {1, 0.5, 0, 1})),
                GetParam());
    host.root->addChild(wallAt(5.0F, {1, 1, 1, 1}, 1.0F));
    setCopiesSceneColor(*host.root->getOrCreateStateSet(), false);
    const osg::BoundingBox plain = litBox(*host.capture(0.0));
    EXPECT_TRUE(isNear(plain._max, {1, 1, 0}, 0.01));
    setCopiesSceneColor(*host.root->getOrCreateStateSet(), true);
    const osg::BoundingBox bent = litBox(*host.capture(0.0));
    EXPECT_TRUE(isNear(bent.center(), {-0.6, 0, 0}, 0.11));
    EXPECT_NEAR(bent.radius(), plain.radius(), 0.15);
}

} // namespace
} // namespace tests
