#include "pictures/Hosted.h"

#include <osg/CoordinateSystemNode>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Poses);

osg::Vec3d litExtent(const osg::Image& image) {
    const osg::BoundingBox box = litBox(image);
    return box._max - box._min;
}

TEST_P(Poses, ADartStaysLevelOnceItSticks) {
    for (const std::string shape : {"Meshes { align velocity; shading 0 }", "Billboards { align velocity }",
                                    "Billboards { align axis; followsVelocity true }"}) {
        Hosted host(nodeOf(still +
                           "BoxVelocity { velocity 2 0 0 }; Size { width 0.4; height 4 }; PlaneCollider { center 1 0 "
                           "0; normal -1 0 0; response stick }\n" +
                           shape),
                    GetParam());
        for (const double time : {0.0, 0.25, 1.0})
            EXPECT_TRUE(isNear(litExtent(*host.capture(time)), {4, 0.4, 0}, 0.15)) << shape << time;
    }
}

TEST_P(Poses, ASpriteThatFacesTheEyeDoesNotRollWithTheCamera) {
    Hosted host(nodeOf(still + "Size { width 2; height 6 }; Billboards { align eye }"), GetParam());
    host.viewer().getCamera()->setProjectionMatrixAsFrustum(-0.1, 0.1, -0.1, 0.1, 1, 100);
    EXPECT_TRUE(isNear(litExtent(*host.capture(0.0)), {2, 6, 0}, 0.01));
    host.viewer().getCamera()->setViewMatrixAsLookAt({0, -50, 0}, {}, osg::X_AXIS);
    EXPECT_TRUE(isNear(litExtent(*host.capture(0.0)), {6, 2, 0}, 0.01));
}

TEST_P(Poses, LeastPixelsWidensAStreakAndKeepsItsLength) {
    Hosted host(nodeOf(still + "BoxVelocity { velocity 200 0 0 }; Size { width 0.01 }; Billboards { align velocity; "
                               "stretch 0.02; leastPixels 4 }"),
                GetParam());
    EXPECT_TRUE(isNear(litExtent(*host.capture(0.0)), {4, 0.4, 0}, 0.11));
}

TEST_P(Poses, EveryPrimitiveLooksTheSameOnAGlobeAsOnFlatGround) {
    for (const std::string shape :
         {"Meshes { mesh cone; align fixed }", "Meshes { mesh cone; align velocity }", "Billboards { align eye }",
          "Billboards { align axis }", "Billboards { align normal; direction 0 -1 1 }",
          "Trails { seconds 1 }; Acceleration { acceleration 0 0 -3 }"}) {
        const std::string emitter = still + "space world; Size { width 2 }\n" + shape;
        Hosted flat(nodeOf(emitter), GetParam());
        const osg::ref_ptr globe = new osg::CoordinateSystemNode;
        globe->setEllipsoidModel(new osg::EllipsoidModel);
        Hosted round(nodeOf(emitter), GetParam(), Profile::Compatibility, globe);
        osg::Matrixd place;
        globe->getEllipsoidModel()->computeLocalToWorldTransformFromLatLongHeight(osg::PI_4, 1.0, 0.0, place);
        round.mover->setMatrix(place);
        round.viewer().getCamera()->setViewMatrix(osg::Matrixd::inverse(place) *
                                                  flat.viewer().getCamera()->getViewMatrix());
        for (Hosted* host : {&flat, &round}) host->viewer().frame(0.0);
        const Light expected(*flat.capture(1.0));
        const Light seen(*round.capture(1.0));
        ASSERT_GT(expected.litPixels, 100) << shape;
        EXPECT_NEAR(seen.total, expected.total, 0.05 * expected.total) << shape;
        EXPECT_LT((seen.center - expected.center).length(), 0.5) << shape;
    }
}

TEST_P(Poses, WrappedTrailsAreShortAndVerticalOnFlatGroundAndOnAGlobe) {
    for (const bool isRound : {false, true}) {
        const osg::ref_ptr globe = new osg::CoordinateSystemNode;
        if (isRound) globe->setEllipsoidModel(new osg::EllipsoidModel);
        Hosted host(nodeOf(still + "Size { width 0.2 }; BoxVelocity { velocity 0 0 -5 }; Trails { seconds 0.2; points "
                                   "4 }; Wrap { size 8 }"),
                    GetParam(), Profile::Compatibility, globe);
        osg::Matrixd place = osg::Matrixd::translate(100, 200, 300);
        if (isRound)
            globe->getEllipsoidModel()->computeLocalToWorldTransformFromLatLongHeight(osg::PI_4, 1.0, 0.0, place);
        host.viewer().getCamera()->setViewMatrix(osg::Matrixd::inverse(place) *
                                                 osg::Matrixd::lookAt({}, osg::Y_AXIS, osg::Z_AXIS));
        int seen = 0;
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            host.node->setSeed(seed);
            host.node->seek(3.0);
            const osg::BoundingBox box = litBox(*host.capture(0.0));
            if (!box.valid()) continue;
            ++seen;
            EXPECT_LE(box.xMax() - box.xMin(), 0.41);
            EXPECT_NEAR(box.yMax() - box.yMin(), 0.85, 0.3);
        }
        EXPECT_GT(seen, 0);
    }
}

TEST_P(Poses, MeshesAndFixedSpritesFollowAnyTransformAsGeometryDoes) {
    for (const std::string shape : {"Meshes { align fixed; shading 0 }",
                                    "Billboards { align normal; axes emitter; direction 0 -1 0; up 0 0 1 }"}) {
        Hosted host(nodeOf(still + "Size { width 2 }\n" + shape), GetParam());
        host.mover->setMatrix(osg::Matrixd::scale(3, 1, 0.5));
        EXPECT_TRUE(isNear(litExtent(*host.capture(0.0)), {6, 1, 0}, 0.01)) << shape;
        host.mover->setMatrix(osg::Matrixd::scale(-3, 1, 0.5) * osg::Matrixd::rotate(osg::PI_2, osg::Y_AXIS));
        EXPECT_TRUE(isNear(litExtent(*host.capture(0.0)), {1, 6, 0}, 0.01)) << shape;
    }
}

} // namespace
} // namespace tests
