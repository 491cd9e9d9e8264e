
#include "pictures/Hosted.h"

#include <osg/Image>
#include <osgDB/WriteFile>

#include <set>

namespace tests {

namespace {

ON_BOTH_BACK_ENDS(Looks);

TEST_P(Looks, BillboardsHaveTheirShapeAndFacing) {
    const std::map<std::string, osg::Vec4> boxes{
        {"", {-1, -2, 1, 2}},
        {"Spin { speed 90 }", {-2, -1, 2, 1}},
        {"Billboards { pivotX 0.5; pivotY -0.5 }", {-2, 0, 0, 4}},
        {"Billboards { pivotY -0.5 }; Spin { angle 90 }", {-4, -1, 0, 1}},
        {"Billboards { align axis; direction 1 0 0 }", {-2, -1, 2, 1}},
        {"Billboards { align axis; direction 0 0.866 0.5 }", {-1, -1, 1, 1}},
        {"Billboards { align normal; direction 0.866 -0.5 0; up 0 0 1 }", {-0.5, -2, 0.5, 2}},
        {"Billboards { leastPixels 40 }", {-2, -4, 2, 4}},
        {"Billboards { mostPixels 10 }", {-0.5, -1, 0.5, 1}},
        {"Grow { width 2; height -2 }", {-2, -1, 2, 1}},
        {"Resize { factor 0.5; height 3 }", {-0.5, -3, 0.5, 3}}};
    Hosted view(nodeOf(still), GetParam());
    for (const auto& [modules, expected] : boxes) {
        view.node->setEffect(parseEmitter(still + "Size { width 2; height 4 }\n" + modules));
        view.node->seek(1.0);
        const osg::BoundingBox box = litBox(*view.capture(0.0));
        EXPECT_LT((osg::Vec4(box.xMin(), box.yMin(), box.xMax(), box.yMax()) - expected).length(), 0.11) << modules;
    }
}

TEST_P(Looks, FacingTheEyeDiffersFromFacingThePlaneOffTheAxis) {
    const auto widthOf = [&](const std::string& align) {
        Hosted view(
            nodeOf(still + "PointShape { center 30 0 0 }; Size { width 6 }; Billboards { align " + align + " }"),
            GetParam());
        view.viewer().getCamera()->setProjectionMatrixAsFrustum(0.5, 0.7, -0.1, 0.1, 1, 100);
        const osg::BoundingBox box = litBox(*view.capture(0.0));
        return box.xMax() - box.xMin();
    };
    EXPECT_NEAR(widthOf("screen"), 6.0, 0.15);
    EXPECT_NEAR(widthOf("eye"), 6.0 * std::hypot(30.0, 50.0) / 50.0, 0.2);
}

TEST_P(Looks, ColourFollowsSpeedFadesAndNearness) {
    const std::map<std::string, osg::Vec3d> colors{
        {"BoxVelocity { velocity 0 3 0 }; Tint { color gradient(speed 0: 1 0 0 1  4: 0 0 1 1) }", {0.25, 0, 0.75}},
        {"Fade { color -0.5 -2 3; alpha 0 }", {0.5, 0, 1}},
        {"NearFade { gone 40; whole 60 }", {0.5, 0.5, 0.5}},
        {"NearFade { gone 51; whole 60 }", {}}};
    Hosted view(nodeOf(still), GetParam());
    for (const auto& [modules, color] : colors) {
        view.node->setEffect(parseEmitter(still + "Size { width 2 }\n" + modules));
        view.node->seek(1.0);
        EXPECT_TRUE(isNear(view.middle(), color, 0.01)) << modules;
    }
}

TEST_P(Looks, AFlipbookPlaysFromTheTopLeftBlendsAndStartsAnywhere) {
    const std::vector<osg::Vec3d> cells{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
    const osg::ref_ptr sheet = new osg::Image;
    sheet->allocateImage(32, 32, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int texel = 0; texel < 32 * 32; ++texel)
        sheet->setColor(osg::Vec4d(cells[texel % 32 / 16 + (texel < 512 ? 2 : 0)], 1.0), texel % 32, texel / 32);
    const TemporaryFolder folder;
    ASSERT_TRUE(osgDB::writeImageFile(*sheet, folder / "sheet.png"));
    const auto playing = [&](const std::string& more) {
        return nodeOf(still + "Size { width 4 }; texture \"" + folder / "sheet.png" +
                      "\"; Flipbook { columns 2; rows 2; " + more + " }");
    };

    Hosted plain(playing("perSecond 1"), GetParam());
    plain.middle();
    for (int second = 0; second < 5; ++second)
        EXPECT_TRUE(isNear(plain.middle(second + 0.5), cells[second % 4], 0.01)) << second;
    Hosted blended(playing("perSecond 1; blend true"), GetParam());
    blended.middle();
    EXPECT_TRUE(isNear(blended.middle(1.25), {0, 0.75, 0.25}, 0.01));

    Hosted random(playing("randomStart true"), GetParam());
    std::set<osg::Vec3d> seen;
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        random.node->setSeed(seed);
        seen.insert(random.middle());
    }
    EXPECT_EQ(seen.size(), 4U);
}

/// Expects an unbroken line of one layer of half-transparent white, on a circle of 3 m.
void expectArc(const osg::Image& image, int fromDegrees, int toDegrees) {
    for (int degrees = fromDegrees; degrees <= toDegrees; ++degrees) {
        for (const double radius : {27.5, 30.0, 31.5}) {
            const double angle = osg::DegreesToRadians(static_cast<double>(degrees));
            ASSERT_NEAR(pixelAt(image, static_cast<int>(50.0 + radius * std::cos(angle)),
                                static_cast<int>(50.0 + radius * std::sin(angle)))
                            .x(),
                        0.5, 0.01)
                << degrees;
        }
    }
}

TEST_P(Looks, ARibbonHasNoGapOrOverlapAtJointsAndIsOneDrawable) {
    Hosted view(nodeOf("capacity 20; sprite square; Burst { count 13 }; Color { color 1 1 1 0.5 }; Size { width 1 }\n"
                       "PolarShape { radius 3; step 22.5 }; Reshape { y 0 0 1 }; Ribbon"),
                GetParam());
    expectArc(*view.capture(0.0), 5, 265);
    EXPECT_EQ(pixelAt(*view.capture(0.0), 71, 29), osg::Vec3d());
    EXPECT_EQ(view.node->getNumChildren(), GetParam() == Backend::Gpu ? 2U : 1U);
}

TEST_P(Looks, ARibbonChangesWidthAndColourAlongItsLength) {
    Hosted view(
        nodeOf(
            "capacity 30; sprite square; Rate { perSecond 10 }; Lifetime { seconds 2 }; PointShape { center -4 0 0 }\n"
            "BoxVelocity { velocity 4 0 0 }; Size { width 4 }; Ribbon; Resize { factor curve(life 0: 0  1: 1) }\n"
            "Tint { color gradient(life 0: 1 0 0 1  1: 0 0 1 1) }"),
        GetParam());
    view.node->seek(3.0);
    const osg::ref_ptr<osg::Image> image = view.capture(0.0);
    EXPECT_TRUE(isNear(pixelAt(*image, 30, 50), {0.75, 0, 0.25}, 0.03));
    EXPECT_TRUE(isNear(pixelAt(*image, 70, 63), {0.25, 0, 0.75}, 0.03));
    EXPECT_EQ(pixelAt(*image, 70, 66), osg::Vec3d());
    EXPECT_EQ(pixelAt(*image, 30, 56), osg::Vec3d());
}

TEST_P(Looks, ATrailFollowsItsParticlesPath) {
    Hosted view(nodeOf(still + "PointShape { center 3 0 0 }; Size { width 1 }; Orbit { axis 0 -1 0; speed 90 }\n"
                               "Trails { seconds 2; points 9; color 1 1 1 0.5 }"),
                GetParam());
    view.node->seek(3.0);
    const osg::ref_ptr<osg::Image> image = view.capture(0.0);
    expectArc(*image, 100, 262);
    EXPECT_EQ(pixelAt(*image, 71, 71), osg::Vec3d());
}

} // namespace

} // namespace tests
