#include "pictures/Hosted.h"

#include <osg/CoordinateSystemNode>
#include <osg/PagedLOD>

#include <numeric>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Sceneries);

/// A square that no camera draws, which rises along X.
osg::ref_ptr<osg::Node> sheetAt(float height, float half, float slope = 0.0F) {
    struct Hide : osg::DrawableCullCallback {
        bool cull(osg::NodeVisitor* /*visitor*/, osg::Drawable* /*drawable*/,
                  osg::RenderInfo* /*info*/) const override {
            return true;
        }
    };
    const osg::ref_ptr sheet = osg::createTexturedQuadGeometry({-half, -half, height - slope * half},
                                                               {2 * half, 0, 2 * slope * half}, {0, 2 * half, 0});
    sheet->setCullCallback(new Hide);
    return sheet;
}

const std::string drops = "capacity 9000; sprite square; Burst { count 9000 }; Lifetime { seconds 99 }; Size { width "
                          "0.1 }; Wrap { size 30 }\n";

TEST_P(Sceneries, KeepRainOutFromUnderARoofThatMovesOrIsPagedOnAGlobe) {
    for (const std::string form : {"sorted false", "sorted true", "Points { }"}) {
        Hosted host(nodeOf(drops + form), GetParam());
        osg::Matrixd place;
        const osg::ref_ptr earth = new osg::EllipsoidModel;
        earth->computeLocalToWorldTransformFromLatLongHeight(-0.7, 1.0, 0.0, place);
        setGlobe(*host.root, earth);
        const osg::ref_ptr shelter = new osg::MatrixTransform(place);
        const osg::ref_ptr tile = new osg::PagedLOD;
        tile->setRange(0, 0.0F, 1e9F);
        tile->setRadius(100.0F);
        shelter->addChild(tile);
        const osg::ref_ptr scenery = new osg::Group;
        scenery->addChild(shelter);
        host.root->addChild(scenery);
        setScenery(*host.mover, scenery);
        host.viewer().getCamera()->setViewMatrix(osg::Matrixd::inverse(place) *
                                                 osg::Matrixd::lookAt({0, 0, 2}, {0, 9, 0}, osg::Z_AXIS));
        host.viewer().getCamera()->setProjectionMatrixAsPerspective(40.0, 1.0, 0.1, 100.0);

        const double open = Light(*host.capture(0.0)).total;
        ASSERT_GT(open, 300.0);
        tile->addChild(sheetAt(8.0F, 20.0F), 0.0F, 1e9F);
        EXPECT_LT(Light(*host.capture(0.0)).total, 0.02 * open) << form;
        shelter->setMatrix(osg::Matrixd::translate(20, 0, 0) * place);
        EXPECT_NEAR(Light(*host.capture(0.0)).total / open, 0.5, 0.2) << form;
        tile->removeChildren(0, 1);
        EXPECT_EQ(Light(*host.capture(0.0)).total, open) << form;
    }
}

TEST_P(Sceneries, LayALevelOfWeatherOnTheTerrain) {
    Hosted host(nodeOf("capacity 3000; sprite square; Burst { count 3000 }; BoxShape { size 20 20 0 }; Size { width "
                       "0.2 }; Wrap { size 20; fills level }"),
                GetParam());
    const osg::ref_ptr<osg::Node> hill = sheetAt(1.0F, 100.0F, 0.5F);
    setScenery(*host.root, hill);
    host.lookAt({}, 5.0);
    const osg::ref_ptr<osg::Image> image = host.capture(0.0);
    ASSERT_GT(Light(*image).litPixels, 150);
    for (int index = 0; index < 10000; ++index)
        if (const int x = index % 100, y = index / 100; pixelAt(*image, x, y).x() > 0.0)
            ASSERT_NEAR((y - 49.5) / 10.0, 1.0 + 0.5 * (x - 49.5) / 10.0, 0.2);
}

TEST_P(Sceneries, GroundAndMeshCollidersFollowTilesAsTheyComeAndGo) {
    for (const std::string collider :
         {"GroundCollider { level -3; bounce 0 }", "MeshCollider { node terrain; bounce 0 }"}) {
        Hosted host(nodeOf("capacity 40; space world; Rate { perSecond 10 }; Lifetime { seconds 2 }; Acceleration\n" +
                           collider),
                    GetParam());
        const osg::ref_ptr tile = new osg::PagedLOD;
        tile->addChild(sheetAt(-2.0F, 50.0F), 500.0F, 1e9F);
        tile->setRange(1, 0.0F, 500.0F);
        const osg::ref_ptr terrain = new osg::MatrixTransform(osg::Matrixd::translate(7, 0, 0));
        terrain->setName("terrain");
        terrain->addChild(tile);
        host.root->addChild(terrain);
        double time = 0.0;
        const auto restsAt = [&] {
            for (int frame = 0; frame < 7; ++frame) host.viewer().frame(time += 0.5);
            return host.particles().at(0).position.z();
        };
        if (collider[0] == 'G') EXPECT_NEAR(restsAt(), -3.0, 0.01);
        setScenery(*host.root, terrain);
        EXPECT_NEAR(restsAt(), -2.0, 0.01) << collider;
        tile->addChild(sheetAt(-1.0F, 50.0F), 0.0F, 500.0F);
        EXPECT_NEAR(restsAt(), -1.0, 0.01) << collider;
        tile->osg::Group::removeChildren(1, 1);
        EXPECT_NEAR(restsAt(), -2.0, 0.01) << collider;
    }
}

TEST_P(Sceneries, AGroundColliderFollowsATileThatChangesOnlyItsIndices) {
    Hosted host(nodeOf("capacity 40; Rate { perSecond 10 }; Lifetime { seconds 2 }; Acceleration\n"
                       "GroundCollider { level -3; bounce 0 }"),
                GetParam());
    const osg::ref_ptr tile = new osg::Geometry;
    const osg::ref_ptr corners = new osg::Vec3Array;
    for (const float z : {-1.0F, -2.0F})
        corners->asVector().insert(corners->end(), {{-9, -9, z}, {9, -9, z}, {0, 9, z}});
    tile->setVertexArray(corners);
    tile->setInitialBound({-9, -9, -2, 9, 9, -1});
    const osg::ref_ptr triangle = new osg::DrawElementsUShort(GL_TRIANGLES, 3);
    tile->addPrimitiveSet(triangle);
    setScenery(*host.root, tile);
    double time = 0.0;
    for (const int level : {0, 1}) {
        std::iota(triangle->begin(), triangle->end(), 3 * level);
        triangle->dirty();
        for (int frame = 0; frame < 7; ++frame) host.viewer().frame(time += 0.5);
        EXPECT_NEAR(host.particles().at(0).position.z(), -1.0 - level, 0.01);
    }
}

TEST(SavedScenery, IsFoundAgainByItsName) {
    const TemporaryFolder folder;
    const osg::ref_ptr root = new osg::Group;
    const osg::ref_ptr ground = osg::createTexturedQuadGeometry({-9, -9, -1}, {18, 0, 0}, {0, 18, 0});
    ground->setName("ground");
    root->addChild(ground);
    root->addChild(
        nodeOf("Burst { count 1 }; Lifetime { seconds 9 }; Acceleration; GroundCollider { level -5; bounce 0 }"));
    setScenery(*root, ground);
    ASSERT_EQ(toString(saveFile(*root, folder / "scene.osgt")), "");
    const osg::ref_ptr<osg::Node> loaded = makeNode(loadFile(folder / "scene.osgt").object);
    FlatView view(loaded);
    for (const double time : {0.0, 2.0}) view.viewer().frame(time);
    EXPECT_NEAR(findParticleNodes(*loaded)[0]->getSimulation().getParticles().at(0).position.z(), -1.0, 0.01);
}

TEST_P(Sceneries, StreaksLeanWithTheCamerasOwnSpeed) {
    Hosted host(nodeOf(still + "Size { width 0.2 }; BoxVelocity { velocity 0 0 -8 }; Billboards { align velocity; "
                               "stretch 0.25; relativeToEye true }"),
                GetParam());
    host.lookAt({-0.16, 0, 0});
    const osg::BoundingBox upright = litBox(*host.capture(0.0));
    EXPECT_NEAR(upright.xMax() - upright.xMin(), 0.2, 0.15);
    host.lookAt({});
    const osg::BoundingBox leaning = litBox(*host.capture(0.01));
    EXPECT_NEAR(leaning.xMax() - leaning.xMin(), 4.2, 0.3);
    EXPECT_NEAR(leaning.yMax() - leaning.yMin(), 2.2, 0.3);
}

} // namespace
} // namespace tests
