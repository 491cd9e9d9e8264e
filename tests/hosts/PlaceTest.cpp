#include "pictures/Hosted.h"

#include <osg/CoordinateSystemNode>

#include <algorithm>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Place);

TEST_P(Place, ASlowParticleKeepsItsMillimetreOnAGlobeEvenAfterALongFlight) {
    for (const double flown : {0.0, 1e6}) {
        Hosted host(nodeOf("space world; capacity 1; Burst { count 1; time 10 }; Lifetime { seconds 20 }; BoxVelocity "
                           "{ velocity 0.01 0 0 }; Size { width 0.1 }"),
                    GetParam());
        const osg::Vec3d start = onTheEquator + osg::Vec3d(2.3, flown + 3.7, 0.9);
        host.viewer().getCamera()->setProjectionMatrixAsPerspective(10.0, 1.0, 0.1, 100.0);
        host.lookAt(start, 2.0);

        // The GPU's bound holds the whole flight, which would push the near plane out.
        if (GetParam() == Backend::Gpu)
            host.viewer().getCamera()->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        for (int second = 0; second <= 10; ++second) {
            host.moveTo(start - osg::Vec3d(0, flown * std::max(9 - second, 0) / 9.0, 0));
            host.viewer().frame(second);
        }
        const double pixelsPerMeter = 50.0 / (2.0 * std::tan(osg::DegreesToRadians(5.0)));
        for (int step = 6; step <= 600; step += 6) {
            const double age = step / 60.0;
            host.moveTo(start + osg::Vec3d(0, flown * age / 10.0, 0));
            const Light light(*host.capture(10.0 + age));
            ASSERT_NEAR(light.center.x(), 50.0 + 0.01 * age * pixelsPerMeter, 0.25) << age;
            ASSERT_NEAR(light.center.y(), 50.0, 0.25);
            ASSERT_TRUE(isNear(host.particles().at(0).position, start + osg::Vec3d(0.01 * age, 0, 0), 1e-3));
        }
    }
}

TEST_P(Place, ABurstLooksTheSameAnywhereAndScales) {
    for (const std::string space : {"world", "local"}) {
        const auto picture = [&](const osg::Vec3d& place, double scale) {
            Hosted host(nodeOf("space " + space +
                               "; capacity 400; sprite square; Burst { count 400 }; RadialVelocity { speed 3 }; Size { "
                               "width 0.6 }"),
                        GetParam());
            host.mover->setMatrix(osg::Matrixd::scale(scale, scale, scale) * osg::Matrixd::translate(place));
            host.lookAt(place);
            host.viewer().frame(0.0);
            return Light(*host.capture(0.5));
        };
        const Light home = picture({}, 1.0);
        const Light away = picture(onTheEquator, 1.0);
        EXPECT_LT((away.center - home.center).length(), 1.0);
        EXPECT_NEAR(away.litPixels, home.litPixels, 0.02 * home.litPixels);
        EXPECT_NEAR(std::sqrt(picture(onTheEquator, 2.0).total / home.total), 2.0, 0.04);
    }
}

TEST_P(Place, GravityAndWindFollowTheEllipsoid) {
    for (const std::string space : {"world", "local"}) {
        const osg::ref_ptr globe = new osg::CoordinateSystemNode;
        globe->setEllipsoidModel(new osg::EllipsoidModel);
        Hosted host(nodeOf("space " + space +
                           "; capacity 1; Burst { count 1 }; Lifetime { seconds 2 }; Acceleration { acceleration 0 0 "
                           "-10 }; Drag { linear 1 }"),
                    GetParam(), Profile::Compatibility, globe);
        setWind(*globe, {3, 4, 0});
        for (const double latitude : {-90.0, -33.0, 0.0, 45.0, 89.0}) {
            osg::Matrixd ground;
            globe->getEllipsoidModel()->computeLocalToWorldTransformFromLatLongHeight(osg::DegreesToRadians(latitude),
                                                                                      2.0, 100.0, ground);
            host.moveTo(ground.getTrans());
            host.viewer().frame(0.0);
            host.node->seek(1.0);
            const osg::Vec3d expected =
                osg::Matrixd::transform3x3(osg::Vec3d(3, 4, -10) * (1.0 - std::exp(-1.0)), ground);
            EXPECT_TRUE(isNear(host.particles().at(0).velocity, expected, 1e-3)) << space << latitude;
        }
    }
}

TEST_P(Place, ParticlesRestWhereTheyWereBornOrInheritTheEmittersVelocity) {
    for (const double share : {0.0, 0.5}) {
        Hosted host(
            nodeOf("space world; capacity 300; Rate { perSecond 50 }; Lifetime { seconds 5 }; Inherit { share " +
                   std::to_string(share) + " }"),
            GetParam());
        for (int frame = 0; frame <= 100; ++frame) {
            host.moveTo({20.0 * frame / 50.0, 0, 0});
            host.viewer().frame(frame / 50.0);
        }
        ASSERT_EQ(host.particles().size(), 100U);
        for (const Particle& particle : host.particles()) {
            const double birth = (static_cast<double>(particle.id) + 0.5) / 50.0;
            EXPECT_TRUE(isNear(particle.position, {20.0 * birth + 20.0 * share * (2.0 - birth), 0, 0}, 1e-3));
        }
    }
}

TEST_P(Place, BirthsPerMeterAreEvenAtAnySpeedAndEndWhenItRests) {
    Hosted host(nodeOf("space world; capacity 500; Distance { perMeter 4 }; Lifetime { seconds 9 }"), GetParam());
    for (int frame = 0; frame <= 120; ++frame) {
        host.moveTo({std::min(10.0 * std::pow(frame / 40.0, 2.0), 40.0), 0, 0});
        host.viewer().frame(frame / 40.0);
    }
    ASSERT_EQ(host.particles().size(), 160U);
    for (const Particle& particle : host.particles())
        EXPECT_NEAR(particle.position.x(), (static_cast<double>(particle.id) + 0.5) / 4.0, 1e-3);
}

TEST_P(Place, AFastEmitterLeavesAnEvenTrailRightUpToItsNozzle) {
    for (const double rate : {15.0, 60.0, 144.0}) {
        Hosted host(nodeOf("space world; capacity 3000; sprite square; Rate { perSecond 3000 }; Size { width 0.02 }"),
                    GetParam());
        host.viewer().getCamera()->setProjectionMatrixAsOrtho(-0.5, 0.5, -0.5, 0.5, 1, 100);
        for (int frame = 0; frame <= 11; ++frame) {
            const osg::Vec3d nozzle = onTheEquator + osg::Vec3d(300.0 * frame / rate, 0, 0);
            host.moveTo(nozzle);
            host.lookAt(nozzle);
            const osg::ref_ptr<osg::Image> image = host.capture(frame / rate);
            int newest = 99;
            while (newest > 0 && pixelAt(*image, newest, 50).x() == 0.0) --newest;
            if (frame > 0) {
                EXPECT_NEAR(newest, 45, 6) << rate << " frames a second, frame " << frame;
            }
        }
        const std::vector<Particle> particles = host.particles();
        ASSERT_GT(particles.size(), 190U);
        for (std::size_t index = 1; index < particles.size(); ++index)
            ASSERT_NEAR((particles[index].position - particles[index - 1].position).length(), 0.1, 0.001);
    }
}

TEST_P(Place, ATeleportOrAMoveWhilePausedLeavesNothingOnTheWay) {
    for (const bool pauses : {false, true}) {
        Hosted host(nodeOf("space world; capacity 2000; Rate { perSecond 1000 }; Distance { }; Inherit { }"),
                    GetParam());
        for (int frame = 0; frame <= 40; ++frame) {
            if (frame == 21 && !pauses) host.node->teleport();
            host.node->setPaused(pauses && frame == 21);
            host.moveTo({frame < 21 ? 0.0 : 5000.0, 0, 0});
            host.viewer().frame(frame / 50.0);
        }
        const std::vector<Particle> particles = host.particles();
        const auto countAt = [&](double x) {
            return std::count_if(particles.begin(), particles.end(),
                                 [&](const Particle& each) { return std::abs(each.position.x() - x) < 1e-3; });
        };
        EXPECT_GT(countAt(0.0), 300);
        EXPECT_GT(countAt(5000.0), 300);
        EXPECT_EQ(countAt(0.0) + countAt(5000.0), particles.size());
    }
}

TEST_P(Place, WindSetOnceReachesEveryEffectBelowAndKeepsThemInTheirBounds) {
    const std::string blown =
        "capacity 1; sprite square; Burst { count 1 }; Lifetime { seconds 3 }; Size { width 1 }; Drag { linear 1000 }";
    Hosted host(nodeOf(blown), GetParam());
    const osg::ref_ptr<ParticleNode> sheltered = nodeOf(blown);
    const osg::ref_ptr<ParticleNode> sibling = nodeOf("space world; " + blown);
    host.root->addChild(sibling);
    host.root->addChild(sheltered);
    setWind(*host.root, {40, 0, 0});
    setWind(*sheltered, {});
    sibling->setNodeMask(2);
    host.viewer().getCamera()->setCullMask(1);
    host.lookAt({80, 0, 0});
    host.viewer().frame(0.0);
    EXPECT_NEAR(Light(*host.capture(2.0)).center.x(), 49.6, 0.6);
    EXPECT_NEAR(sibling->getSimulation().getParticles().at(0).position.x(), 79.96, 0.01);
    EXPECT_EQ(sheltered->getSimulation().getParticles().at(0).position.x(), 0.0);
}

} // namespace

} // namespace tests
