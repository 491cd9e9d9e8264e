#include "support/Effects.h"

namespace tests {
namespace {

const std::string lasting = "Lifetime { seconds 1000 }\n";

TEST(Wander, SpreadsTheSameAtAnyStep) {
    for (const char* step : {"0.004", "0.05", "0.4"}) {
        const osg::ref_ptr<Effect> effect =
            parseEmitter(lasting + "Burst { count 8000 }; Wander { strength 1 0 3 }", std::string("step ") + step);
        const Moments moments = momentsOf(particlesAt(effect, 4.0));
        EXPECT_TRUE(isNear(moments.spread, osg::Vec3d(1, 0, 3) * std::sqrt(64.0 / 3.0), 0.4)) << step;
        EXPECT_EQ(moments.spread.y(), 0.0);
    }
}

TEST(Drag, QuadraticFollowsTheClosedForm) {
    const Particle falling = particlesAt(
        parseEmitter(lasting + "Burst { count 1 }; Acceleration; Drag { linear 0; quadratic 0.1 }"), 3.0)[0];
    const double terminal = std::sqrt(98.1);
    EXPECT_NEAR(falling.velocity.z(), -terminal * std::tanh(9.81 * 3.0 / terminal), 1e-3);
    EXPECT_NEAR(falling.position.z(), -10.0 * std::log(std::cosh(9.81 * 3.0 / terminal)), 5e-3);
}

TEST(Drag, OfEitherKindTendsToTheWind) {
    const std::string wind = lasting + "Burst { count 1 }; Drag { linear LINEAR }; Wind { velocity 4 0 0; gusts 0 }";
    EXPECT_NEAR(particlesAt(parseEmitter(wind, "parameter LINEAR 2 range 0 2"), 1.0)[0].velocity.x(),
                4.0 * (1.0 - std::exp(-2.0)), 1e-4);
    EXPECT_NEAR(
        particlesAt(parseEmitter(wind + "; Drag { linear 0; quadratic 1 }", "parameter LINEAR 0 range 0 2"), 1.0)[0]
            .velocity.x(),
        4.0 - 4.0 / 5.0, 1e-3);
}

/// The wind at every step of 200 s.
const std::vector<osg::Vec3>& gustsOverTime() {
    static const std::vector<osg::Vec3> gusts = [] {
        Simulation simulation(
            parseEmitter(lasting + "Burst { count 1 }; Drag { linear 1e5 }; Wind { gusts 2; period 1 }", "step 0.02"));
        std::vector<osg::Vec3> winds;
        for (int step = 1; step < 10000; ++step) {
            simulation.advanceTo(step * 0.02);
            winds.push_back(simulation.getParticles()[0].velocity);
        }
        return winds;
    }();
    return gusts;
}

TEST(Wind, GustsAreBounded) {
    for (const osg::Vec3& wind : gustsOverTime()) ASSERT_LE(wind.length(), 2.001);
}

TEST(Wind, GustsAreSmooth) {
    const std::vector<osg::Vec3>& winds = gustsOverTime();
    for (std::size_t step = 1; step < winds.size(); ++step) ASSERT_LT((winds[step] - winds[step - 1]).length(), 0.2);
}

TEST(Wind, GustsComeFromEveryLevelDirection) {
    osg::BoundingBox seen;
    for (const osg::Vec3& wind : gustsOverTime()) seen.expandBy(wind);
    EXPECT_TRUE(isNear(seen._max, {2, 2, 0}, 0.6));
    EXPECT_TRUE(isNear(seen._min, {-2, -2, 0}, 0.6));
}

TEST(KillZones, KeepExactlyOneSide) {
    using Inside = std::function<bool(const osg::Vec3d&)>;
    const std::map<std::string, Inside> zones{
        {"KillBox { size 2 4 6; center 1 0 0",
         [](const osg::Vec3d& at) {
             return std::abs(at.x() - 1) <= 1 && std::abs(at.y()) <= 2 && std::abs(at.z()) <= 3;
         }},
        {"KillSphere { radius 3", [](const osg::Vec3d& at) { return at.length() <= 3; }},
        {"KillCylinder { radius 2; height 4; axis 1 0 0",
         [](const osg::Vec3d& at) { return std::hypot(at.y(), at.z()) <= 2 && std::abs(at.x()) <= 2; }}};
    const auto expectSurvivors = [](const std::string& zone, const Inside& lives) {
        const std::string cloud = "Burst { count 3000 }; BoxShape { size 8 8 8 }\n";
        const std::vector<Particle> all = particlesAt(parseEmitter(cloud), 0.1);
        const std::vector<Particle> kept = particlesAt(parseEmitter(cloud + zone), 0.1);
        const auto isKept = [&](const Particle& each) { return lives(each.position); };
        EXPECT_TRUE(std::all_of(kept.begin(), kept.end(), isKept)) << zone;
        EXPECT_EQ(kept.size(), std::count_if(all.begin(), all.end(), isKept)) << zone;
    };
    for (const auto& [zone, inside] : zones) {
        expectSurvivors(zone + " }", inside);
        expectSurvivors(zone + "; side inside }", std::not_fn(inside));
    }
    expectSurvivors("KillPlane { center 0 1 0; normal 0 -2 0 }", [](const osg::Vec3d& at) { return at.y() <= 1; });
}

/// The velocity that forces give, in one short step, to particles at rest, for each second.
std::vector<Particle> pushed(const std::string& modules) {
    std::vector<Particle> particles = particlesAt(parseEmitter(modules, "step 0.001"), 0.001);
    for (Particle& each : particles) each.velocity *= 1000.0F;
    return particles;
}

TEST(Turbulence, HasItsStrength) {
    double power = 0.0;
    for (const Particle& each : pushed("Burst { count 9000 }; BoxShape { size 60 60 60 }; Turbulence { strength 3 }"))
        power += each.velocity.length2() / 9000.0;
    EXPECT_NEAR(std::sqrt(power), 3.0, 0.1);
}

TEST(Turbulence, HasNoDivergence) {
    const auto fieldAt = [](const osg::Vec3d& place) {
        return pushed("Burst { count 1 }; PointShape { center " + Value(place).toString() + " }; Turbulence")
            .at(0)
            .velocity;
    };
    for (const osg::Vec3d& place : {osg::Vec3d(0.3, 1.1, -0.7), osg::Vec3d(2, -1, 0.4)}) {
        double divergence = 0.0;
        double change = 0.0;
        for (int axis = 0; axis < 3; ++axis) {
            osg::Vec3d offset;
            offset[axis] = 0.005;
            const osg::Vec3 difference = fieldAt(place + offset) - fieldAt(place - offset);
            divergence += difference[axis];
            change += difference.length();
        }
        EXPECT_LT(std::abs(divergence), 0.005 * change);
    }
}

void expectAccelerations(const std::map<std::string, osg::Vec3d>& accelerations) {
    for (const auto& [module, acceleration] : accelerations)
        EXPECT_TRUE(isNear(pushed("Burst { count 1 }; PointShape { center 2 0 0 }\n" + module).at(0).velocity,
                           acceleration, 1e-3))
            << module;
}

TEST(Forces, AVortexFollowsItsFormula) {
    expectAccelerations(
        {{"Vortex { radius 2; swirl 5; pull 1 }", {-1, 5, 0}}, {"Vortex { radius 1; swirl 5 }", {0, 4, 0}}});
}

TEST(Forces, AnAttractorFollowsItsFormula) {
    expectAccelerations({{"Attractor { strength 8 }", {-8, 0, 0}},
                         {"Attractor { strength 8; falloff inverse; softening 2 }", {-2, 0, 0}},
                         {"Attractor { strength -8; falloff inverseSquare; softening 1e-9 }", {2, 0, 0}},
                         {"Attractor { reach 1.9 }", {}}});
}

TEST(Forces, SpeedsFollowTheirClosedForms) {
    const std::map<std::string, osg::Vec3d> velocities{
        {"SpeedLimit { most 2.5 }", {1.5, 2, 0}},
        {"SpeedLimit { least 10 }", {6, 8, 0}},
        {"SpeedLimit { least curve(life 0: 0  1: 2); most curve(life 0: 0.2  1: 1.8) }", {0.6, 0.8, 0}},
        {"Thrust { acceleration 5 }", {6, 8, 0}},
        {"Thrust { acceleration -9 }", {}},
        {"Thrust { acceleration 0; growth 0.693147 }", {6, 8, 0}},
        {"Orbit { speed 90 }", {-4, 3, 0}},
        {"Sway { acceleration 0 0 3.14159; frequency 0.5 }", {3, 4, 2}}};
    for (const auto& [module, velocity] : velocities)
        EXPECT_TRUE(isNear(
            particlesAt(
                parseEmitter("Burst { count 1 }; Lifetime { seconds 2 }; BoxVelocity { velocity 3 4 0 }\n" + module),
                1.0)
                .at(0)
                .velocity,
            velocity, 2e-3))
            << module;
}

} // namespace
} // namespace tests
