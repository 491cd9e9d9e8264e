#include "sim/replay/Player.h"
#include "sim/replay/PlayerOwner.h"
#include "support/Effects.h"

namespace tests {
namespace {

TEST(Snow, HasItsFigures) {
    const osg::ref_ptr<Effect> snow = loadEffect(dataPath("effects/snow.osgt"));
    EXPECT_EQ(particlesAt(snow, 10.0).size(), 400U);
    const std::vector<Particle> later = particlesAt(snow, 60.0);
    EXPECT_EQ(later.size(), 2000U);
    expectUniform(later, [](const Particle& each) { return each.size * 2.0 - 1.0; });
    expectUniform(later, [](const Particle& each) { return (-each.velocity.z() - 1.5) / 2.5; });
    for (const Particle& flake : later) ASSERT_LT(std::abs(flake.velocity.x()), 3.051);
    expectFigures(snow, 10.0, {{0, 5, 26.3}, {29, 0.29, 9.0}}, 24);
    expectFigures(snow, 60.0, {{0, 5, -28.7}, {35, 0.29, 44.6}}, 5);
}

osg::ref_ptr<Effect> loadFountain() { return loadEffect(dataPath("effects/fountain.osgt")); }

void stopTheWind(Effect& fountain) {
    std::vector<Parameter> parameters = fountain.getParameters();
    parameters.back().value = 0.0;
    fountain.setParameters(parameters);
}

TEST(Fountain, StaysInItsCylinder) {
    Simulation stormy(loadFountain());
    stormy.setParameter("spread", 45.0);
    stormy.advanceTo(3.0);
    for (const Particle& drop : stormy.getParticles())
        ASSERT_TRUE(drop.position.z() >= 0.0 && std::hypot(drop.position.x(), drop.position.y()) <= 6.00001);
}

TEST(Fountain, FeelsItsWind) {
    const osg::ref_ptr<Effect> fountain = loadFountain();
    const std::uint64_t windy = hashAt(fountain, 1.0);
    stopTheWind(*fountain);
    EXPECT_NE(hashAt(fountain, 1.0), windy);
}

TEST(Fountain, HasItsFiguresInCalmAir) {
    const osg::ref_ptr<Effect> fountain = loadFountain();
    stopTheWind(*fountain);
    EXPECT_NEAR(particlesAt(fountain, 3.0).size(), 17800, 180);
    expectFigures(fountain, 3.5, {{0, 0, 2.71}, {1.16, 1.16, 1.18}}, 1);
}

TEST(SnowAndFountain, SeekExactly) {
    for (const char* name : {"effects/snow.osgt", "effects/fountain.osgt"}) {
        const osg::ref_ptr<Effect> effect = loadEffect(dataPath(name));
        const double time = 1.5 * effect->get("previewTime").toNumber();
        Simulation sought(effect);
        sought.seek(3600.0);
        EXPECT_TRUE(sought.isExact());
        sought.seek(time);
        EXPECT_EQ(sought.getHash(), hashAt(effect, time)) << name;
    }
}

TEST(SnowAndFountain, SeekingAnHourTakesTheStepsOfOneLife) {
    for (const auto& [name, life] : std::map<std::string, double>{
             {"effects/snow.osgt", 50.0}, {"effects/fountain.osgt", 3.0}, {"bench/fountain-10k.osgt", 2.0}}) {
        const auto stepsTo = [effect = loadEffect(dataPath(name))](double time) {
            Simulation simulation(effect);
            simulation.seek(time);
            return PlayerOwner::of(simulation).player().stepsTaken();
        };
        EXPECT_LE(stepsTo(3600.0), stepsTo(life) + 3) << name;
    }
}

} // namespace
} // namespace tests
