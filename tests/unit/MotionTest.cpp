#include "support/Effects.h"

namespace tests {
namespace {

TEST(Motion, GravityAndDragFollowTheClosedFormAtAnyStep) {
    const osg::Vec3d start(3, 0, 10);
    const osg::Vec3d gravity(0, 0, -9.81);
    for (const char* step : {"0.005", "0.25"}) {
        for (const double drag : {0.0, 0.1, 3.0, 500.0}) {
            const std::string modules = "Rate { perSecond 37 }; Lifetime { seconds 9 }; BoxVelocity { velocity 3 0 10 "
                                        "}; Acceleration; Drag { linear " +
                                        Value(drag).toString() + " }";
            const std::vector<Particle> particles =
                particlesAt(parseEmitter(modules, std::string("step ") + step), 2.0);
            ASSERT_EQ(particles.size(), 74U);
            for (const Particle& particle : particles) {
                const double t = particle.age;
                const osg::Vec3d expected =
                    drag == 0.0
                        ? start * t + gravity * (t * t / 2.0)
                        : gravity * (t / drag) + (start - gravity / drag) * ((1.0 - std::exp(-drag * t)) / drag);
                ASSERT_TRUE(isNear(particle.position, expected, 3e-4)) << "step " << step << ", drag " << drag;
            }
        }
    }
}

TEST(Motion, GravityPointsDownHoweverTheEmitterIsTurned) {
    const osg::Matrixd onItsSide = osg::Matrixd::rotate(osg::PI_2, osg::Y_AXIS);
    Simulation simulation(parseEffect(R"(emitter { Burst; Acceleration { acceleration 0 0 -8 } }
        emitter { space world; Burst; Acceleration { acceleration 0 0 -8; axes emitter } })"));
    simulation.setPlacement(onItsSide);
    simulation.advanceTo(0.5);
    EXPECT_TRUE(isNear(simulation.getParticles().front().position * onItsSide, {0, 0, -1}, 1e-5));
    EXPECT_TRUE(isNear(simulation.getParticles().back().position, {-1, 0, 0}, 1e-5));
}

TEST(Motion, ParticlesThatRunAwayAreRemoved) {
    Simulation simulation(parseEmitter(
        "space world; Burst; Lifetime { seconds 1e6 }; BoxVelocity { velocity 1e9 0 0 }; Motion { pace 1000 }"));
    simulation.setPlacement(osg::Matrixd::scale(1e7, 1, 1));
    simulation.advanceTo(0.0);
    EXPECT_EQ(simulation.getCount(), 100U);
    simulation.advanceTo(1.0);
    EXPECT_EQ(simulation.getCount(), 0U);
}

TEST(WorldSpace, KeepsMillimetresFarFromTheOrigin) {
    const osg::Vec3d place(6378137.25, -1234.5, 777.125);
    Simulation simulation(
        parseEmitter("space world; Burst { count 1 }; Lifetime { seconds 99 }; BoxVelocity { velocity 0.01 0 0 }"));
    for (int step = 0; step <= 600; ++step) {
        simulation.setPlacement(osg::Matrixd::translate(place + osg::Vec3d(0, 5.0 * step, 0)));
        simulation.advanceTo(step / 60.0);
    }
    EXPECT_TRUE(isNear(simulation.getParticles()[0].position, place + osg::Vec3d(0.1, 0, 0), 1e-3));
}

TEST(WorldSpace, BirthsAreSpreadAlongTheEmittersPath) {
    for (const int framesPerSecond : {15, 60, 144}) {
        Simulation simulation(parseEmitter("space world; Rate { perSecond 3000 }; Lifetime { seconds 9 }"));
        for (int frame = 0; frame <= framesPerSecond; ++frame) {
            const double time = static_cast<double>(frame) / framesPerSecond;
            simulation.setPlacement(osg::Matrixd::translate(300.0 * time, 0, 0));
            simulation.advanceTo(time);
        }
        ASSERT_EQ(simulation.getCount(), 3000U);
        for (const Particle& particle : simulation.getParticles())
            ASSERT_NEAR(particle.position.x(), (static_cast<double>(particle.id) + 0.5) * 0.1, 1e-4) << framesPerSecond;
    }
}

TEST(WorldSpace, AnActionBringsParticlesBackToTheEmitter) {
    Simulation simulation(parseEmitter(
        "space world; Burst { count 1 }; Lifetime { seconds 9 }; PointShape { center 1 0 0; action back }"));
    simulation.advanceTo(0.0);
    simulation.setPlacement(osg::Matrixd::translate(5000, 0, 0));
    simulation.advanceTo(1.0);
    simulation.trigger("back");
    simulation.advanceTo(2.0);
    EXPECT_TRUE(isNear(simulation.getParticles()[0].position, {5001, 0, 0}, 1e-5));
}

TEST(BenchmarkFountain, HasItsFigures) {
    const osg::ref_ptr<Effect> effect = loadEffect(dataPath("bench/fountain-10k.osgt"));
    expectFigures(effect, 2.5, {{0, 0, 2.72}, {2.24, 2.24, 1.95}}, 2);
    const std::vector<Particle> particles = particlesAt(effect, 3.0);
    ASSERT_EQ(particles.size(), 10000U);
    EXPECT_NEAR(particles[5000].size, 0.075, 1e-4);
    EXPECT_LT((particles[5000].color - osg::Vec4f(0.6F, 0.6F, 0.65F, 0.5F)).length(), 1e-3);
}

} // namespace
} // namespace tests
