#include "gpu/GpuRun.h"
#include "pictures/Hosted.h"

namespace tests {
namespace {

class FormulasOnGpu : public testing::TestWithParam<Driver> {};

INSTANTIATE_TEST_SUITE_P(, FormulasOnGpu, testing::Values(withCompute, withFeedback),
                         testing::PrintToStringParamName());

TEST_P(FormulasOnGpu, GiveWhatTheCpuDoesWhereFloatsWouldFailToo) {
    const osg::ref_ptr<ParticleNode> node =
        nodeOf(R"(sorted false; origin 1 2 3; start 0.25; Rate { perSecond 60 }; Set { value k; to integer(-2 2) }
        PointShape { center 1/k+zero/zero+mod(1 k) sqrt(k)+k^0.5+log(k)/50 atan2(k zero)+asin(k)+min(exp(k*1e9)*1e18*1e18 1) }
        Size { width 2+noise(k time) }; Acceleration { acceleration curve(life smooth 0: 0  0.5: k  1: 1) tan(age/2) if(height>4 -1 speed/9) })",
               "parameter zero 0 range -1 1");
    GpuRun gpu(node, GetParam());
    expectTwins(gpu.at(1.5).getParticles(), particlesAt(node->getEffect(), 1.5));
}

TEST(ValuesOnGpu, PassToChildren) {
    const osg::ref_ptr node = new ParticleNode(parseEffect(R"(
        emitter a { sorted false; capacity 9; Burst { count 9 }; Set { value u1; to random(1 2) }; Set { value u2; to u1*u1 }; BoxVelocity { velocity 0 0 -3 }
                    PlaneCollider { center 0 0 -1 }; OnCollision { do emit; target b; turnsChildren true } }
        emitter b { sorted false; capacity 9; Lifetime { seconds 5 }; Size { width parent.u1 }; BoxVelocity { velocity 0 0 parent.u2 } })"));
    GpuRun gpu(node, withCompute);
    expectTwins(gpu.at(1.5).getParticles(), particlesAt(node->getEffect(), 1.5));
}

ON_BOTH_BACK_ENDS(ViewInputs);

TEST_P(ViewInputs, AreTheDistanceAndTheSizeInPixels) {
    for (const std::string form : {"", "Meshes { align fixed; shading 0 }", "space world"}) {
        Hosted view(nodeOf(still + "Size { width 2 }; Tint { color distance/100 pixels/100 0 1 }\n" + form),
                    GetParam());
        view.mover->setMatrix(osg::Matrixd::scale(2.0, 2.0, 2.0));
        view.lookAt({}, 30.0);
        EXPECT_TRUE(isNear(view.middle(), {0.3, 0.4, 0.0}, 0.01)) << form;
        view.viewer().getCamera()->setProjectionMatrixAsPerspective(90.0, 1.0, 1.0, 100.0);
        view.lookAt({}, 10.0);
        EXPECT_TRUE(isNear(view.middle(), {0.1, 0.2, 0.0}, 0.01)) << form;
    }
}

TEST_P(ViewInputs, TwoEmittersCrossFadeAndLinesOfSightMeetTheNearOne) {
    const std::string common = "blend additive; " + still + "Size { width 20 }\n";
    Hosted view(new ParticleNode(parseEffect("emitter { " + common +
                                             "Color { color 1 0 0 1 }; ScreenSize { least 2 } }\n"
                                             "emitter { " +
                                             common + "Color { color 0 1 0 1 }; ScreenSize { most 2 } }")),
                GetParam());
    view.viewer().getCamera()->setProjectionMatrixAsPerspective(90.0, 1.0, 1.0, 100.0);
    for (const auto& [distance, nearShare] : {std::pair(15.0, 1.0), {25.0, 0.417}, {40.0, 0.0}}) {
        view.lookAt({}, distance);
        EXPECT_TRUE(isNear(view.middle(), {nearShare, 1.0 - nearShare, 0.0}, 0.01)) << distance;
    }
    for (const auto& [field, clear] : {std::pair("least", 0.0), {"most", 1.0}}) {
        Hosted hiding(nodeOf(still + "Size { width 5 }; ScreenSize { " + field + " 2 }"), GetParam());
        hiding.middle();
        EXPECT_EQ(findTransmittance(*hiding.root, {0, -900, 0}, {0, 9, 0}), clear);
    }
}

} // namespace
} // namespace tests
