#include "pictures/Hosted.h"

#include <osg/Fog>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Glare);

/// A source 1 m wide at night, at 2,000 pixels to the radian.
class GlareView : public Hosted {
public:
    explicit GlareView(Backend backend, double distance)
        : Hosted(nodeOf("capacity 1; blend additive; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 1 }; "
                        "Glare { brightness 3000 }"),
                 backend) {
        viewer().getCamera()->setProjectionMatrixAsPerspective(osg::RadiansToDegrees(0.05), 1.0, 1.0, 1e5);
        viewer().getCamera()->setCullingMode(osg::CullSettings::DEFAULT_CULLING);
        setLight(*root->getOrCreateStateSet(), {0.0F, 0.0F, 0.0F});
        lookAt({}, distance);
    }

    double light() { return Light(*capture(0.0)).total; }
};

TEST_P(Glare, IsAPointOfLightFromKilometresThatFadesWithDistance) {
    double nearer = 1e9;
    for (const double distance : {1000.0, 5000.0, 20000.0, 100000.0}) {
        GlareView view(GetParam(), distance);
        const double light = view.light();
        EXPECT_LT(light, nearer) << distance;
        if (distance <= 20000.0) EXPECT_GT(view.middle().x(), 0.8) << distance;
        else EXPECT_THAT(view.middle().x(), testing::AllOf(testing::Gt(0.03), testing::Lt(0.4)));
        nearer = light;
    }
}

TEST_P(Glare, IsSteadyAsItCrossesPixels) {
    GlareView view(GetParam(), 50000.0);
    const double first = view.light();
    for (const double shift : {6.0, 12.5, 19.0}) {
        view.moveTo({shift, 0.0, shift});
        EXPECT_NEAR(view.light(), first, 0.08 * first) << shift;
    }
}

TEST_P(Glare, SpillsOverNearerGroundButGoesWithItsSource) {
    GlareView view(GetParam(), 2000.0);
    const double open = view.light();
    const osg::ref_ptr ridge = new osg::MatrixTransform(osg::Matrixd::translate(0.0, 0.0, -22.0));
    ridge->addChild(wallAt(-100.0F, {0, 0, 0, 1}));
    view.root->addChild(ridge);
    EXPECT_NEAR(view.light(), open, 0.01 * open);
    ridge->setMatrix(osg::Matrixd::translate(0.0, 0.0, -18.0));
    EXPECT_EQ(view.light(), 0.0);

    // Without the scene's depth, the depth test cuts it.
    setCopiesSceneDepth(*view.root->getOrCreateStateSet(), false);
    EXPECT_THAT(view.light(), testing::AllOf(testing::Gt(0.0), testing::Lt(0.4 * open)));
}

TEST_P(Glare, BelongsToTheCameraWhoseDepthRangeHasItsSource) {
    GlareView view(GetParam(), 2000.0);
    view.viewer().getCamera()->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    for (const auto& [nearest, farthest] :
         {std::pair(1.0, 1900.0), std::pair(1900.0, 2100.0), std::pair(2100.0, 1e5)}) {
        view.viewer().getCamera()->setProjectionMatrixAsPerspective(3.0, 1.0, nearest, farthest);
        EXPECT_EQ(view.light() > 0.0, nearest == 1900.0) << nearest;
    }
}

TEST_P(Glare, DimsBehindSmokeInFogAndByDay) {
    GlareView view(GetParam(), 20000.0);
    const double open = view.light();
    const osg::ref_ptr<ParticleNode> smoke =
        nodeOf(still + "PointShape { center 0 -300 0 }; Size { width 900 }; Color { color 0 0 0 0.75 }");
    view.root->addChild(smoke);
    EXPECT_NEAR(view.light(), 0.25 * open, 0.05 * open);
    view.root->removeChild(smoke);

    const osg::ref_ptr fog = new osg::Fog;
    fog->setDensity(2e-4F);
    fog->setColor({0, 0, 0, 1});
    view.root->getStateSet()->setAttributeAndModes(fog);
    EXPECT_THAT(view.light(), testing::AllOf(testing::Gt(0.0), testing::Lt(0.2 * open)));
    view.root->getStateSet()->removeAttribute(fog);
    setLight(*view.root->getStateSet(), {1.0F, 1.0F, 1.0F});
    EXPECT_THAT(view.light(), testing::AllOf(testing::Gt(0.0), testing::Lt(0.2 * open)));
}

TEST_P(Glare, ReachesIntoTheViewFromASourceJustOutsideIt) {
    GlareView view(GetParam(), 2000.0);
    view.moveTo({55.0, 0.0, 0.0});
    EXPECT_GT(pixelAt(*view.capture(0.0), 99, 50).x(), 0.01);
    EXPECT_EQ(findTransmittance(*view.root, {55.0, -10.0, 0.0}, {55.0, 10.0, 0.0}), 1.0);
}

TEST(GlareOfAnEmitter, RefusesToBeOpaque) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate; Glare");
    effect->getEmitters()[0]->set("blend", "opaque");
    EXPECT_THAT(toString(effect->validate()), HasSubstr("cannot have 'blend opaque'"));
}

} // namespace
} // namespace tests
