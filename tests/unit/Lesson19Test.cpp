#include "support/Effects.h"

namespace tests {
namespace {

class Lesson19 : public testing::Test {
protected:
    /// Red to rose in 30-degree steps, with every channel from 0.5 to 1.
    static osg::Vec3d hue(std::uint64_t index) {
        const auto channel = [&](int peak) {
            return std::clamp(0.25 * std::abs((static_cast<int>(index) - peak + 12) % 12 - 6), 0.5, 1.0);
        };
        return {channel(0), channel(4), channel(8)};
    }
    static osg::Vec3d rgb(const Particle& particle) {
        return {particle.color.r(), particle.color.g(), particle.color.b()};
    }

    static osg::BoundingBox velocitiesOf(const std::vector<Particle>& particles) {
        osg::BoundingBox box;
        for (const Particle& particle : particles) box.expandBy(particle.velocity);
        return box;
    }

    std::vector<Particle> rebornWithin(int steps) {
        std::vector<Particle> reborn;
        for (int step = 0; step < steps; ++step) {
            simulation.advanceTo(simulation.getTime() + 0.01);
            EXPECT_EQ(simulation.getCount(), 1000U);
            for (const Particle& particle : simulation.getParticles())
                if (particle.age == 0.0F) reborn.push_back(particle);
        }
        return reborn;
    }

    std::vector<Particle> rebornAtOtherSpeeds() {
        simulation.setParameter("speed_x", 100.0);
        simulation.setParameter("speed_y", -7.0);
        return rebornWithin(80);
    }

    std::vector<Particle> justAfterABurst() {
        simulation.advanceTo(3.0);
        simulation.trigger("burst");
        simulation.advanceTo(3.01);
        return simulation.getParticles();
    }

    osg::ref_ptr<Effect> effect = loadEffect(dataPath("effects/lesson19.osgt"));
    Simulation simulation{effect};
};

TEST_F(Lesson19, HasItsTableOfMeansAndSpreads) {
    expectFigures(effect, 0.08, {{-0.06, 0.02, -0.03}, {0.575, 0.575, 0.575}}, 16);
    expectFigures(effect, 1.0, {{-0.08, 0.02, -0.40}, {1.94, 1.95, 2.06}}, 32);
    expectFigures(effect, 6.0, {{-0.06, 0.02, -1.36}, {0.72, 0.72, 3.28}}, 16);
}

TEST_F(Lesson19, TheFirstGenerationHasTwelveBands) {
    const std::vector<Particle> particles = particlesAt(effect, 0.0);
    ASSERT_EQ(particles.size(), 1000U);
    EXPECT_EQ(velocitiesOf(particles), osg::BoundingBox(-260, -240, -250, 230, 250, 240));
    std::set<long> fades;
    for (const Particle& particle : particles) {
        ASSERT_EQ(rgb(particle), hue(particle.id * 12 / 1000)) << particle.id;
        ASSERT_EQ(particle.position, osg::Vec3d());
        ASSERT_EQ(particle.size, 1.0F);
        fades.insert(std::lround(10.0 / particle.life));
    }
    EXPECT_EQ(fades.size(), 100U);
    EXPECT_EQ(*fades.begin(), 3);
}

TEST_F(Lesson19, EachStepFollowsTheRule) {
    simulation.setParameter("slowdown", 3.0);
    simulation.setParameter("gravity_x", 0.5);
    simulation.advanceTo(0.03);
    const std::vector<Particle> before = simulation.getParticles();
    simulation.advanceTo(0.04);
    const std::vector<Particle> after = simulation.getParticles();
    for (std::size_t index = 0; index < 1000; ++index) {
        ASSERT_TRUE(isNear(after[index].position, before[index].position + before[index].velocity / 3000.0, 1e-6));
        ASSERT_TRUE(isNear(after[index].velocity, before[index].velocity + osg::Vec3f(0.5F, 0.0F, -0.8F), 1e-4));
        ASSERT_NEAR(after[index].color.a(), 1.0 - 4 * 0.01 / after[index].life, 1e-5);
    }
}

TEST_F(Lesson19, LaterGenerationsFollowTheSpeeds) {
    EXPECT_EQ(velocitiesOf(rebornAtOtherSpeeds()), osg::BoundingBox(68, -29, -37, 127, 30, 22));
}

TEST_F(Lesson19, LaterGenerationsCycleThroughTheColors) {
    std::set<osg::Vec3d> colors;
    for (const Particle& particle : rebornAtOtherSpeeds()) colors.insert(rgb(particle));
    EXPECT_EQ(colors.size(), 12U);
}

TEST_F(Lesson19, WithoutTheRainbowLaterGenerationsTakeTheChosenColor) {
    rebornAtOtherSpeeds();
    simulation.setParameter("rainbow", 0.0);
    simulation.setParameter("color", 11.0);
    for (const Particle& particle : rebornWithin(5)) ASSERT_EQ(rgb(particle), hue(11));
}

TEST_F(Lesson19, ABurstKeepsLifeAndColor) {
    Simulation undisturbed(effect);
    undisturbed.advanceTo(3.01);
    const std::vector<Particle> particles = justAfterABurst();
    const std::vector<Particle> twins = undisturbed.getParticles();
    for (std::size_t index = 0; index < 1000; ++index) ASSERT_EQ(particles[index].color, twins[index].color);
}

TEST_F(Lesson19, ABurstThrowsTheParticlesFromTheOriginAgain) {
    const std::vector<Particle> particles = justAfterABurst();
    EXPECT_EQ(velocitiesOf(particles).xMin(), -260.0F);
    for (std::size_t index = 0; index < 1000; ++index) {
        if (particles[index].age > 0.0F)
            ASSERT_TRUE(
                isNear(particles[index].position, (particles[index].velocity + osg::Vec3f(0, 0, 0.8F)) / 2000.0, 1e-6));
    }
}

} // namespace
} // namespace tests
