// Pictures that must be right with no call from the host.

#include "pictures/Hosted.h"
#include "support/Notices.h"

#include <osg/Light>
#include <osg/LightModel>
#include <osg/LightSource>
#include <osg/Material>
#include <osg/ShapeDrawable>
#include <osgDB/WriteFile>

#include <array>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Defaults);

const std::string lasting = "Burst { count 1 }; Lifetime { seconds 100 }; ";

/// Writes an image of 32 by 32 texels, and returns the field that names it.
std::string textureOf(const TemporaryFolder& folder, const std::function<osg::Vec4(int x, int y)>& colorAt) {
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(32, 32, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int y = 0; y < 32; ++y)
        for (int x = 0; x < 32; ++x) image->setColor(colorAt(x, y), x, y);
    EXPECT_TRUE(osgDB::writeImageFile(*image, folder / "image.png"));
    return "texture \"" + folder / "image.png" + "\"; ";
}

/// The pixels that are neither the background's grey nor the object's black.
int countSmoothed(const osg::Image& image) {
    int count = 0;
    const double full = pixelAt(image, 3, 3).x();
    for (int y = 0; y < 100; ++y)
        for (int x = 0; x < 100; ++x) count += std::abs(pixelAt(image, x, y).x() / full - 0.5) < 0.4 ? 1 : 0;
    return count;
}

TEST_P(Defaults, MultisampledEdgesStaySmoothInFrontOfSoftAndReducedParticles) {
    const auto pictureOf = [&](const std::string& softness, unsigned int divisor) {
        Hosted host(
            nodeOf("sprite square; Burst { count 8 }; Color { color 1 1 1 0.3 }; Size { width 12 }; " + softness),
            GetParam());
        const osg::ref_ptr square = new osg::MatrixTransform(osg::Matrixd::rotate(0.3, osg::Y_AXIS));
        square->addChild(wallAt(-5.0F, {0, 0, 0, 1}, 2.0F));
        host.root->addChild(square);
        setResolutionDivisor(*host.root->getOrCreateStateSet(), divisor);
        const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA8, 4);
        for (int frame = 0; frame < 4; ++frame) host.viewer().frame(0.0);
        return osg::ref_ptr(osg::clone(image.get(), osg::CopyOp::DEEP_COPY_ALL));
    };
    const osg::ref_ptr<osg::Image> hard = pictureOf("", 1);
    ASSERT_GT(countSmoothed(*hard), 90);
    for (const unsigned int divisor : {1, 2}) {
        const osg::ref_ptr<osg::Image> soft = pictureOf("softness 1", divisor);
        EXPECT_NEAR(countSmoothed(*soft), countSmoothed(*hard), 3) << divisor;
        EXPECT_LT(summedDifference(*soft, *hard), 0.005 * Light(*hard).total) << divisor;
    }
}

TEST_P(Defaults, HazeBendsOnlyWhatLiesBehindIt) {
    const auto redOf = [&](float postAt, bool hasHaze) {
        Hosted host(nodeOf(lasting + "blend haze; sprite billow; distortion 0.2; Size { width 8 }"), GetParam());
        host.node->setNodeMask(hasHaze ? ~0U : 0U);
        host.root->addChild(wallAt(postAt, {1, 0, 0, 1}, 1.0F));
        host.root->addChild(wallAt(9.0F, {0, 0, 1, 1}));
        return host.capture(0.0);
    };
    EXPECT_EQ(largestDifference(*redOf(-5.0F, true), *redOf(-5.0F, false)), 0);
    EXPECT_GT(summedDifference(*redOf(5.0F, true), *redOf(5.0F, false)), 50.0);
}

TEST_P(Defaults, WithNoDepthBufferSoftParticlesAreHardAndSaySoOnce) {
    Hosted host(nodeOf(still + "softness 1; Size { width 2 }"), GetParam());
    const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA8);
    host.viewer().getCamera()->setImplicitBufferAttachmentMask(0, 0);
    const Notices notices;
    for (int frame = 0; frame < 3; ++frame) host.viewer().frame(0.0);
    EXPECT_EQ(pixelAt(*image, 50, 50).x(), 1.0);
    const std::string& said = notices.text();
    EXPECT_THAT(said, HasSubstr("cannot copy the depth buffer"));
    EXPECT_EQ(said.find("cannot copy"), said.rfind("cannot copy"));
}

TEST_P(Defaults, AStripeStaysStraightOnAStripThatTapers) {
    const TemporaryFolder folder;
    const std::string stripe =
        textureOf(folder, [](int x, int) { return osg::Vec4(x / 2 == 7 || x / 2 == 8 ? 1.0F : 0.0F, 0, 0, 1); });
    for (const std::string strip :
         {"Burst { count 1 }; Lifetime { seconds 9 }; Trails { seconds 1; points 3; width curve(life 0: 1  1: 0.2) }",
          "Rate { perSecond 3 }; Lifetime { seconds 1.2 }; Resize { factor curve(life 0: 1  1: 0.2) }; Ribbon"}) {
        Hosted host(
            nodeOf(stripe + "PointShape { center -4 0 0 }; BoxVelocity { velocity 8 0 0 }; Size { width 8 }; " + strip),
            GetParam());
        host.viewer().frame(0.0);
        const osg::ref_ptr<osg::Image> image = host.capture(1.0);
        for (int x = 28; x < 72; ++x) {
            osg::Vec2d sum;
            for (int y = 0; y < 100; ++y) sum += osg::Vec2d(y + 0.5, 1.0) * pixelAt(*image, x, y).x();
            ASSERT_NEAR(sum.x() / sum.y(), 50.0, 0.25) << strip << ", column " << x;
        }
    }
}

TEST_P(Defaults, ARibbonKeepsItsWidthRoundACornerAndAHairpin) {
    const auto lightOf = [&](const osg::Vec3d& end) {
        Hosted host(
            nodeOf("space world; sprite square; blend additive; Color { color 0.2 0 0 1 }; Lifetime { seconds 9 }; "
                   "Burst { count 1; cycles 3; interval 0.5; time 0.25 }; Size { width 1 }; Ribbon"),
            GetParam());
        const std::array<osg::Vec3d, 3> points{{{-3, 0, 2}, {3, 0, 2}, end}};
        for (int frame = 0; frame < 15; ++frame) {
            host.moveTo(points.at(frame / 5));
            host.viewer().frame(frame / 10.0);
        }
        return Light(*host.capture(1.45)).total / 0.2 / 100.0;
    };
    EXPECT_NEAR(lightOf({3, 0, -4}), 12.0, 0.15);
    EXPECT_NEAR(lightOf({-3, 0, 2}), 12.0, 0.15);
    EXPECT_NEAR(lightOf({-3, 0, 0.9}), 12.1, 0.15);
}

TEST_P(Defaults, SmallSpritesAndThinStripsKeepTheirLightAsTheyMove) {
    for (const std::string form : {"", "sprite square", "sprite disc; Spin { angle 30 }", "Points",
                                   "Billboards { aspect 9 }", "sprite band; Trails { seconds 1 }"}) {
        for (const double pixels : {0.7, 1.5, 3.0, 5.8}) {
            Hosted host(nodeOf(lasting + "blend additive; BoxVelocity { velocity 2 0 0 }; Size { width " +
                               std::to_string(pixels / 10.0) + " }; " + form),
                        GetParam());
            const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA32F_ARB);
            std::vector<double> lights;
            host.viewer().frame(0.0);
            for (int sixteenth = 0; sixteenth < 16; ++sixteenth) {
                host.moveTo({sixteenth / 160.0, 0.0, sixteenth * 5 % 16 / 160.0});
                host.viewer().frame(1.0);
                double& light = lights.emplace_back();
                for (int index = 0; index < 10000; ++index)
                    light += reinterpret_cast<const osg::Vec4f*>(image->data())[index].r();
            }
            const auto [least, most] = std::minmax_element(lights.begin(), lights.end());
            EXPECT_LT(*most / *least, 1.15) << form << ", " << pixels << " pixels";
        }
    }
}

TEST_P(Defaults, ASpriteKeepsItsLightForItsAreaFromAfar) {
    for (const std::string sprite : {"flamelet", "billow", "glow"}) {
        const auto lightAt = [&](double pixels) {
            Hosted host(nodeOf(lasting + "blend additive; sprite " + sprite + "; Size { width " +
                               std::to_string(pixels / 10.0) + " }"),
                        GetParam());
            return Light(*host.capture(0.0)).total / (pixels * pixels);
        };
        EXPECT_NEAR(lightAt(2.0) / lightAt(64.0), 1.0, 0.08) << sprite;
    }
}

TEST_P(Defaults, AMirrorShowsTheMirrorImage) {
    const TemporaryFolder folder;
    const std::string picture = textureOf(folder, [](int x, int y) {
        return osg::Vec4(static_cast<float>(x) / 31.0F, static_cast<float>(y) / 31.0F, 0, 1);
    });
    for (const std::string form :
         {"Spin { angle 20 }", "sorted false; blend additive; Billboards { pivotX 0.3; pivotY 0.2 }",
          "Billboards { align eye }", "space world; Billboards { align velocity; stretch 0.4 }",
          "Billboards { align axis }", "Points", "Billboards { align normal; direction 0 -1 0.4; up 0 0 1 }",
          "Trails { seconds 1 }", "Meshes { align fixed; spin 40 }; blend opaque", "Rate { perSecond 9 }; Ribbon"}) {
        Hosted host(nodeOf(picture + lasting + "BoxVelocity { velocity 1 0 2 }; Size { width 3 }; " + form),
                    GetParam());
        host.viewer().frame(0.0);
        const osg::ref_ptr<osg::Image> direct = host.capture(1.0);
        const osg::Matrixd view = host.viewer().getCamera()->getViewMatrix();
        for (const bool isWater : {true, false}) {
            host.viewer().getCamera()->setViewMatrix(osg::Matrixd::scale(isWater ? 1 : -1, 1, isWater ? -1 : 1) * view);
            const osg::ref_ptr<osg::Image> mirrored = host.capture(1.0);
            isWater ? mirrored->flipVertical() : mirrored->flipHorizontal();
            EXPECT_LT(summedDifference(*mirrored, *direct), 0.01 * Light(*direct).total) << form << ", " << isWater;
        }
    }
}

osg::ref_ptr<osg::Light> lightFrom(const osg::Vec4& place, int number = 0) {
    osg::ref_ptr light = new osg::Light(number);
    light->setPosition(place);
    light->setDiffuse({0.6F, 0.3F, 0.1F, 1.0F});
    light->setAmbient({0.05F, 0.1F, 0.15F, 1.0F});
    return light;
}

void addSource(osg::Group& root, osg::Light* light) {
    const osg::ref_ptr source = new osg::LightSource;
    source->setLight(light);
    source->setStateSetModes(*root.getOrCreateStateSet(), osg::StateAttribute::ON);
    root.addChild(source);
}

TEST_P(Defaults, AMeshIsLitAsTheSameMeshBelowATransform) {
    for (const osg::Vec4& place : {osg::Vec4(0.5F, -0.4F, 0.7F, 0.0F), osg::Vec4(3.0F, -6.0F, 4.0F, 1.0F)}) {
        Hosted host(nodeOf(lasting + "blend opaque; sprite square; lighting 1; Size { width 8; height 2 }"),
                    GetParam());
        const osg::ref_ptr ball = new osg::ShapeDrawable(new osg::Sphere({}, 0.5F));
        host.node->getEffect()->getEmitters()[0]->addModule("Meshes", {{"mesh", ball.get()}, {"align", "fixed"}});
        addSource(*host.root, lightFrom(place));
        const osg::ref_ptr<osg::Image> particle = host.capture(0.0);
        const osg::ref_ptr material = new osg::Material;
        material->setColorMode(osg::Material::AMBIENT_AND_DIFFUSE);
        host.mover->getOrCreateStateSet()->setAttribute(material);
        host.mover->getStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
        host.mover->setMatrix(osg::Matrixd::scale(8, 8, 2));
        host.mover->setChild(0, ball);
        const osg::ref_ptr<osg::Image> model = host.capture(0.0);
        ASSERT_GT(Light(*model).total, 500.0);
        EXPECT_LT(summedDifference(*particle, *model), 0.02 * Light(*model).total) << place.w();
    }
}

TEST_P(Defaults, AMeshTurnsSmoothlyWhicheverWayItFlies) {
    for (const std::string pull : {"0 0 -1", "-1 0 0", "0.02 0 -1"}) {
        const std::string velocity = pull == "-1 0 0" ? "1 1.5 0" : "0 1.5 1";
        Hosted host(
            nodeOf(lasting +
                   "sprite square; Size { width 6 }; Meshes { mesh cube; align velocity }; BoxVelocity { velocity " +
                   velocity + " }; Acceleration { acceleration " + pull + " }"),
            GetParam());
        const osg::ref_ptr arm = osg::createTexturedQuadGeometry({0, -0.05F, 0}, {0.6F, 0, 0}, {0, 0.1F, 0});
        host.node->getEffect()->getEmitters()[0]->getModules()[3]->set("mesh", arm.get());
        osg::Vec2d last = Light(*host.capture(0.0)).center;
        for (int frame = 1; frame <= 40; ++frame) {
            const osg::Vec2d center = Light(*host.capture(frame / 20.0)).center;
            ASSERT_LT((center - std::exchange(last, center)).length(), 2.0) << pull << ", frame " << frame;
        }
    }
}

TEST_P(Defaults, EveryWayToStateALightReachesFlatAndVolumeShading) {
    const osg::Vec4 sun(0.5F, -0.4F, 0.7F, 0.0F);
    for (const std::string shading : {"flat", "volume"}) {
        const auto colorWith = [&](const std::function<void(osg::Group&)>& light) {
            Hosted host(nodeOf(lasting + "sprite disc; lighting 1; Size { width 4 }; shading " + shading), GetParam());
            light(*host.root);
            return host.middle();
        };
        const auto withoutHeadlight = [](osg::Group& root) {
            root.getOrCreateStateSet()->setMode(GL_LIGHT0, osg::StateAttribute::OFF);
        };
        const osg::Vec3d expected = colorWith([&](osg::Group& root) { addSource(root, lightFrom(sun)); });
        ASSERT_GT(expected.x(), expected.z() + 0.15);
        EXPECT_TRUE(isNear(
            colorWith([&](osg::Group& root) { root.getOrCreateStateSet()->setAttributeAndModes(lightFrom(sun)); }),
            expected, 0.01))
            << shading;
        EXPECT_TRUE(isNear(colorWith([&](osg::Group& root) {
                               withoutHeadlight(root);
                               addSource(root, lightFrom(sun, 3));
                           }),
                           expected, 0.01))
            << shading;

        const osg::Vec3d dark = colorWith(withoutHeadlight);
        EXPECT_LT(dark.x(), 0.15) << shading;
        const auto spotAlong = [&](const osg::Vec3& way) {
            return colorWith([&](osg::Group& root) {
                const osg::ref_ptr<osg::Light> spot = lightFrom({0, -20, 0, 1}, 1);
                spot->setDirection(way);
                spot->setSpotCutoff(20.0F);
                withoutHeadlight(root);
                addSource(root, spot);
            });
        };
        EXPECT_GT(spotAlong(osg::Y_AXIS).x(), dark.x() + 0.35) << shading;
        EXPECT_TRUE(isNear(spotAlong(osg::X_AXIS), dark, 0.01)) << shading;
        const osg::Vec3d stated = colorWith([](osg::Group& root) {
            setSunlight(*root.getOrCreateStateSet(), Sunlight{{0, -1, 1}, {0, 0.6F, 0}, {0, 0.1F, 0}, {}});
        });
        EXPECT_GT(stated.y(), stated.x() + 0.4) << shading;
    }
}

TEST_P(Defaults, HotColoursGoFromRedThroughYellowToWhite) {
    osg::Vec3d last;
    for (int kelvin = 1200; kelvin <= 4200; kelvin += 200) {
        const osg::Vec3d color = Hosted(nodeOf(still + "Size { width 2 }; Temperature { kelvin " +
                                               std::to_string(kelvin) + "; glows true; exposure 1500 }"),
                                        GetParam())
                                     .middle();
        EXPECT_TRUE(color.x() > color.y() && color.y() > color.z()) << kelvin;
        EXPECT_GT(color * osg::Vec3d(1, 1, 1), last * osg::Vec3d(1, 1, 1)) << kelvin;
        EXPECT_TRUE(color.y() < 0.92 || color.z() > 0.35) << kelvin << " K would be olive behind smoke";
        last = color;
    }
    EXPECT_GT(last.z(), 0.9);
}

/// A preset from its own view, on black.
struct PresetView : Offscreen {
    PresetView(const std::string& name, Backend backend)
        : Offscreen(320, 240), node(new ParticleNode(loadEffect(dataPath("effects/" + name + ".osgt")))),
          view(findView(*node)) {
        node->setBackend(backend);
        view.background = {0, 0, 0, 1};
        viewer().setSceneData(node);
    }

    osg::ref_ptr<osg::Image> from(const osg::Vec3d& offset, double time) {
        setView({view.eye + offset, view.target + offset, view.up, view.fieldOfView, view.background});
        return capture(time);
    }

    osg::ref_ptr<ParticleNode> node;
    PreferredView view;
};

TEST_P(Defaults, TheExplosionHasNoOlivePatch) {
    PresetView explosion("explosion", GetParam());
    explosion.from({}, 0.0);
    const osg::ref_ptr<osg::Image> image = explosion.from({0, 20, 0}, 0.7);
    int flames = 0;
    int olives = 0;
    for (int y = 0; y < image->t(); ++y)
        for (int x = 0; x < image->s(); ++x)
            if (const osg::Vec3d color = pixelAt(*image, x, y); color.x() > 0.2 && color.z() < 0.5 * color.x())
                ++(color.y() > 0.9 * color.x() && color.x() < 0.9 ? olives : flames);
    EXPECT_GT(flames, 3000);
    EXPECT_EQ(olives, 0);
}

TEST_P(Defaults, RainIsNoBrighterAtSpeedAndACutIsNoSpeed) {
    const auto lightAfter = [&](double speed, double cut) {
        PresetView rain("rain", GetParam());
        for (int frame = 0; frame < 4; ++frame) rain.from({0.0, speed * (frame - 4) / 60.0 - cut, 50.0}, frame / 60.0);
        return rain.from({0.0, 0.0, 50.0}, 4 / 60.0);
    };
    const osg::ref_ptr<osg::Image> atRest = lightAfter(0.0, 0.0);
    EXPECT_LE(largestDifference(*lightAfter(0.0, 10.0), *atRest), 1);
    EXPECT_NEAR(Light(*lightAfter(250.0, 0.0)).total / Light(*atRest).total, 1.0, 0.3);
}

TEST_P(Defaults, AStreakSpreadsItsLightAlongItsLength) {
    const auto lightAt = [&](double speed) {
        Hosted host(nodeOf(still + "Size { width 1 }; Billboards { align velocity; stretch 0.1; relativeToEye true }"),
                    GetParam());
        host.lookAt({-speed / 60.0, 0.0, 0.0});
        host.viewer().frame(0.0);
        host.lookAt({});
        return Light(*host.capture(1 / 60.0));
    };
    EXPECT_NEAR(lightAt(40.0).litPixels, 500, 25);
    EXPECT_NEAR(lightAt(40.0).total, lightAt(0.0).total, 6.0);
}

TEST_P(Defaults, DustHidesTheTrackBeneathIt) {
    const auto pictureWith = [&](const std::string& track) {
        Hosted host(new ParticleNode(parseEffect("emitter dust { sprite square; Burst { count 1 }; Lifetime { seconds "
                                                 "9 }; PointShape { center 0 0 0.5 }; Size { width 4 } }\n"
                                                 "emitter track { sprite square; Rate { perSecond 10 }; Lifetime { "
                                                 "seconds 9 }; BoxVelocity { velocity 0 -3 0 }; "
                                                 "Color { color 1 0 0 1 }; Size { width 1 }; " +
                                                 track + " }")),
                    GetParam());
        host.viewer().getCamera()->setViewMatrixAsLookAt({0, -40, 12}, {}, osg::Z_AXIS);
        for (int frame = 0; frame < 20; ++frame) host.viewer().frame(frame / 10.0);
        return pixelAt(*host.capture(2.0), 50, 44);
    };
    EXPECT_EQ(pictureWith("Ribbon { flat true }"), osg::Vec3d(1, 1, 1));
    EXPECT_EQ(pictureWith("Ribbon"), osg::Vec3d(1, 0, 0));
}

} // namespace
} // namespace tests
