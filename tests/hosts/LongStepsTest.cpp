#include "gpu/GpuRun.h"
#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/internal/WorkCounts.h>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(LongSteps);

const std::string drifting = "space world; Rate { perSecond 50 }; Lifetime { seconds random(1 2) }; Drag { linear 1 }\n"
                             "ConeVelocity { angle 30; speed 5 }; Acceleration { }; Turbulence { }\n";

TEST(LongStep, StaysCloseToTheClosedForm) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("step 0.2; Rate { perSecond 37 }; Lifetime { seconds 9 }\n"
                     "BoxVelocity { velocity 4 0 10 }; Acceleration { acceleration 0 0 -2 }");
    const std::vector<Particle> particles = particlesAt(effect, 5.05);
    ASSERT_NEAR(particles.size(), 37 * 5.05, 1.5);

    // Between turns a particle follows a chord, which is at most a·t²/8 from the parabola.
    for (const Particle& each : particles)
        EXPECT_TRUE(isNear(each.position, {4 * each.age, 0, 10 * each.age - each.age * each.age}, 2 * 0.04 / 8 + 1e-3))
            << each.age;
}

TEST(LongStep, IsExactAfterASeek) {
    const osg::ref_ptr<Effect> effect = parseEmitter(drifting + "step 0.1");
    for (const double time : {0.07, 3.0, 7.55}) {
        Simulation played(effect);
        played.advanceTo(time);
        Simulation sought(effect);
        sought.seek(time);
        EXPECT_TRUE(sought.isExact());
        EXPECT_EQ(sought.getHash(), played.getHash()) << time;
    }
}

TEST(LongStep, GivesTheSameOnBothGpuBackEnds) {
    const osg::ref_ptr<Effect> effect = parseEmitter(drifting + "step 0.1");
    for (const Driver& driver : {withCompute, withFeedback}) {
        GpuRun run(new ParticleNode(effect), driver);
        for (const double time : {0.25, 2.55}) expectTwins(run.at(time).getParticles(), particlesAt(effect, time));
    }
}

TEST(LongStep, ThatCannotBeTakenHasAWarning) {
    const auto warningsOf = [](const std::string& emitter) {
        return toString(Simulation(parseEmitter("Rate { perSecond 5 }; " + emitter)).getDiagnostics());
    };
    EXPECT_EQ(warningsOf("step 0.0667"), "");
    EXPECT_THAT(warningsOf("step 0.06"), HasSubstr("not a multiple of the effect's step, so 4 of those"));
    EXPECT_THAT(warningsOf("step 0.1; PlaneCollider { }"), HasSubstr("because PlaneCollider needs that"));
    const std::string bouncing = drifting + "PlaneCollider { }\n";
    EXPECT_EQ(hashAt(parseEmitter(bouncing + "step 0.1"), 2.0), hashAt(parseEmitter(bouncing), 2.0));
}

TEST(LongStep, IsTakenByALikeShareOfACrowdInEachFrame) {
    const auto launchesOf = [](const std::string& step) {
        const osg::ref_ptr<Effect> effect =
            parseEmitter("Burst { count 300 }; Lifetime { seconds 9 }; Turbulence { }; step " + step);
        UpdatedScene scene;
        for (std::uint32_t seed = 0; seed < 600; ++seed) {
            const osg::ref_ptr node = new ParticleNode(effect);
            node->setSeed(seed);
            scene.add(node);
        }
        scene.play(0.2);
        std::vector<double> launches(6);
        for (double& each : launches)
            each = static_cast<double>(internal::countWork([&] { scene.play(1 / 60.0); }).kernelLaunches);
        return launches;
    };
    EXPECT_THAT(launchesOf("0.1"),
                testing::Each(testing::AllOf(testing::Gt(0.0), testing::Lt(launchesOf("0")[0] / 3))));
}

TEST_P(LongSteps, DrawAParticleWithNoJumpAtAnyFrameRate) {
    for (const double rate : {20.0, 60.0, 144.0}) {
        Hosted view(nodeOf("step 0.2; Burst { count 1 }; Lifetime { seconds 9 }; PointShape { center -4 0 0 }\n"
                           "BoxVelocity { velocity 10 0 0 }; Drag { linear 1 }; Size { width 2 }"),
                    GetParam());
        double before = Light(*view.capture(0.0)).center.x();
        for (int frame = 1; frame < 0.7 * rate; ++frame) {
            const double x = Light(*view.capture(frame / rate)).center.x();
            const double pixelsOfTheFrame = 100.0 * (std::exp(-(frame - 1) / rate) - std::exp(-frame / rate));
            EXPECT_NEAR(x - std::exchange(before, x), pixelsOfTheFrame, 0.15 * pixelsOfTheFrame + 0.05)
                << rate << " " << frame;
        }
    }
}

/// A missile that turns at 300 m/s, seen from above by a camera that follows it.
class TurningMissile : public Hosted {
public:
    TurningMissile(Backend backend, bool takesLongSteps) : Hosted(presetNode("missile"), backend) {
        for (const osg::ref_ptr<EmitterConfig>& emitter : node->getEffect()->getEmitters())
            if (!takesLongSteps) emitter->set("step", 0.0);
        viewer().getCamera()->setProjectionMatrixAsOrtho(-7, 7, -7, 7, 1, 200);
    }

    osg::ref_ptr<osg::Image> at(double time) {
        mover->setMatrix(osg::Matrixd::translate(300, 0, 0) * osg::Matrixd::rotate(time, osg::Z_AXIS));
        const osg::Vec3d behind = osg::Vec3d(0, -6, 0) * mover->getMatrix();
        viewer().getCamera()->setViewMatrixAsLookAt(behind + osg::Vec3d(0, 0, 100), behind, osg::Y_AXIS);
        return capture(time);
    }
};

TEST_P(LongSteps, ShowATurningMissileAsShortOnesDo) {
    for (const double rate : {20.0, 60.0, 144.0}) {
        const auto film = [&](bool takesLongSteps) {
            TurningMissile missile(GetParam(), takesLongSteps);
            std::vector<osg::ref_ptr<osg::Image>> pictures(std::lround(0.35 * rate));
            std::generate(pictures.begin(), pictures.end(),
                          [&, frame = 0]() mutable { return missile.at(frame++ / rate); });
            return pictures;
        };
        const auto fine = film(false);
        const auto coarse = film(true);
        ASSERT_GT(Light(*fine.back()).litPixels, 100);
        for (std::size_t frame = 1; frame < fine.size(); ++frame) {
            const Light expected(*fine[frame]);
            const Light actual(*coarse[frame]);
            EXPECT_NEAR(actual.total, expected.total, 0.03 * expected.total) << rate << " " << frame;
            EXPECT_LT((actual.center - expected.center).length(), 1.0) << rate << " " << frame;

            // A puff is 4 pixels wide, and is at most 0.4 pixels off its curve.
            EXPECT_LT(summedDifference(*coarse[frame], *fine[frame]), 0.2 * expected.total) << rate << " " << frame;
        }
    }
}

} // namespace
} // namespace tests
