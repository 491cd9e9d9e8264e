#include "pictures/Hosted.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/CoordinateSystemNode>

namespace tests {

namespace {

ON_BOTH_BACK_ENDS(Weather);

osg::ref_ptr<ParticleNode> hangingDrops() {
    return nodeOf("capacity 900; Burst { count 900 }; blend additive; Size { width 0.5 }; Wrap");
}

void standAt(Hosted& view, const osg::Vec3d& eye) { view.lookAt(eye + osg::Vec3d(0, 1, 0), 1.0); }

TEST_P(Weather, DropsStayFixedInTheWorldWhileTheCameraFlies) {
    constexpr double repeat = 9.0;
    for (const osg::Vec3d& start : {osg::Vec3d(), onTheEquator}) {
        for (const osg::Vec3d& axis : {osg::Vec3d(1, 0, 0), osg::Vec3d(0, 1, 0), osg::Vec3d(0, 0, 1)}) {
            Hosted view(nodeOf(still + "Size { width 0.5 }; Wrap { size 9 }"), GetParam());
            view.moveTo(start);
            standAt(view, start);
            for (std::uint32_t seed = 0; seed < 50 && Light(*view.capture(0.0)).total < 74.0; ++seed)
                view.node->setSeed(seed);
            const osg::Vec2d first = Light(*view.capture(0.0)).center * 0.1;
            int sightings = 0;
            for (int frame = 1; frame <= 20; ++frame) {
                const osg::Vec3d flown = axis * 50.0 * frame;
                standAt(view, start + flown);
                const Light drop(*view.capture(frame * 0.5));
                if (drop.litPixels == 0) continue;
                ++sightings;
                // In 10 s, 0.01 m/s would be twice this.
                EXPECT_NEAR(std::remainder(drop.center.x() * 0.1 + flown.x() - first.x(), repeat), 0.0, 0.05);
                EXPECT_NEAR(std::remainder(drop.center.y() * 0.1 + flown.z() - first.y(), repeat), 0.0, 0.05);
            }
            EXPECT_GT(sightings, 8);
        }
    }
}

TEST_P(Weather, TheCountWithinTenMetresIsSteadyOnAGlobe) {
    const osg::ref_ptr globe = new osg::CoordinateSystemNode;
    globe->setEllipsoidModel(new osg::EllipsoidModel);
    Hosted view(nodeOf("capacity 20000; Burst { count 20000 }; Lifetime { seconds 50 }; blend additive; sprite square; "
                       "Size { width 0.2 }\n"
                       "Color { color 0.04 0.04 0.04 1 }; BoxVelocity { velocity 0 0 -8 }; Wrap { size 30 }; NearFade "
                       "{ gone hole; whole hole }",
                       "step 0.25; parameter hole 0 range 0 10"),
                GetParam(), Profile::Compatibility, globe);
    view.moveTo(onTheEquator);
    view.viewer().getCamera()->setProjectionMatrixAsOrtho(-10, 10, -10, 10, 1, 100);
    const auto dropsBeyond = [&](double metres, double time) {
        view.node->setParameter("hole", metres);
        // Each adds 10/255 to the three channels of one pixel.
        return Light(*view.capture(time)).total / (30.0 / 255.0);
    };
    const double expected = 20000.0 / 27000.0 * 4000.0 / 3.0 * osg::PI;
    for (int second = 0; second <= 10; ++second) {
        standAt(view, onTheEquator + osg::Vec3d(100, 100, 100) * second);
        const double all = dropsBeyond(0.0, second);
        EXPECT_NEAR(all - dropsBeyond(10.0, second), expected, 0.1 * expected) << second;
    }
}

TEST_P(Weather, EachViewHasItsOwnDrops) {
    Hosted alone(hangingDrops(), GetParam());
    standAt(alone, {5000, 0, 0});
    const osg::ref_ptr<osg::Image> expected = alone.capture(0.0);

    Hosted both(hangingDrops(), GetParam());
    standAt(both, {});
    const osg::ref_ptr second = new osg::Camera(*alone.viewer().getCamera());
    second->removeChildren(0, second->getNumChildren());
    second->setGraphicsContext(nullptr);
    second->setRenderer(nullptr);
    second->setReferenceFrame(osg::Transform::ABSOLUTE_RF);
    second->setRenderOrder(osg::Camera::POST_RENDER);
    second->addChild(both.mover);
    both.root->addChild(second);
    EXPECT_GT(Light(*expected).litPixels, 100);
    EXPECT_LE(largestDifference(*both.capture(0.0), *expected), 2);
}

} // namespace

} // namespace tests
