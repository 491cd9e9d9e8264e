#include "support/Effects.h"

#include <array>

namespace tests {
namespace {

std::vector<Particle> born(const std::string& modules) {
    return particlesAt(parseEmitter("Burst { count 5000 }\n" + modules), 0.0);
}

double turnOf(const osg::Vec3d& vector) { return std::atan2(vector.y(), vector.x()) / (2.0 * osg::PI) + 0.5; }

TEST(Shapes, APointGivesBirthAtItsCenter) {
    EXPECT_EQ(born("PointShape { center 1 2 3 }")[9].position, osg::Vec3d(1, 2, 3));
}

TEST(Shapes, ABoxIsFilledEvenly) {
    const std::vector<Particle> box = born("BoxShape { center 10 0 0; size 2 4 6 }");
    expectUniform(box, [](const Particle& each) { return (each.position.x() - 9.0) / 2.0; });
    expectUniform(box, [](const Particle& each) { return (each.position.z() + 3.0) / 6.0; });
    expectUniform(
        box, [](const Particle& each) { return std::fmod(each.position.x() / 2.0 + each.position.y() / 4.0, 1.0); });
}

TEST(Shapes, ABoxShellSharesBirthsByArea) {
    const osg::Vec3d half(1, 2, 3);
    osg::Vec3d shares;
    for (const Particle& each : born("BoxShape { size 2 4 6; fill shell }"))
        for (int axis = 0; axis < 3; ++axis)
            shares[axis] += std::abs(each.position[axis]) == half[axis] ? 1.0 / 5000 : 0.0;
    EXPECT_TRUE(isNear(shares, osg::Vec3d(24, 12, 8) / 44.0, 0.025));
}

TEST(Shapes, Sphere) {
    const std::vector<Particle> ball = born("SphereShape { radius 2 }");
    expectUniform(ball, [](const Particle& each) { return std::pow(each.position.length() / 2.0, 3.0); });
    expectUniform(ball, [](const Particle& each) { return turnOf(each.position); });
    const std::vector<Particle> shell = born("SphereShape { radius 2; fill shell }");
    expectUniform(shell, [](const Particle& each) { return each.position.z() / 4.0 + 0.5; });
    for (const Particle& each : shell) ASSERT_NEAR(each.position.length(), 2.0, 1e-5);
}

TEST(Velocities, AConeIsFilledEvenlyRoundAnyAxis) {
    for (osg::Vec3d axis : {osg::Vec3d(0, 0, 1), osg::Vec3d(0, 0, -5), osg::Vec3d(1, -2, 0.5)}) {
        const std::vector<Particle> cone =
            born("ConeVelocity { angle 60; speed 3; axis " + Value(axis).toString() + " }");
        axis.normalize();
        osg::Quat upright;
        upright.makeRotate(axis, osg::Vec3d(0, 0, 1));
        expectUniform(cone, [&](const Particle& each) { return (1.0 - each.velocity * axis / 3.0) / 0.5; });
        expectUniform(cone, [&](const Particle& each) { return turnOf(upright * osg::Vec3d(each.velocity)); });
    }
}

std::set<float> speedsAlongX(const std::string& modules) {
    std::set<float> seen;
    for (const Particle& each : born(modules)) seen.insert(each.velocity.x());
    return seen;
}

TEST(Velocities, IntegerRangesIncludeBothEnds) {
    EXPECT_THAT(speedsAlongX("BoxVelocity { velocity integer(-2 1)*10 0 0 }"), testing::ElementsAre(-20, -10, 0, 10));
}

TEST(Velocities, ASecondOneCanAddToTheFirst) {
    EXPECT_THAT(
        speedsAlongX("BoxVelocity { velocity 100 0 0 }; BoxVelocity { velocity integer(-2 1)*10 0 0; combine add }"),
        testing::ElementsAre(80, 90, 100, 110));
}

std::vector<Particle> bornWithAttributes() {
    return born("Lifetime { seconds random(1 3) }; Size { width random(0 1) }; Color { color 0.25 0.5 1 0.75 }");
}

TEST(Attributes, LifeAndSizeAreDrawnIndependently) {
    const std::vector<Particle> particles = bornWithAttributes();
    expectUniform(particles, [](const Particle& each) { return (each.life - 1.0) / 2.0; });
    expectUniform(particles, [](const Particle& each) { return std::fmod(each.size + each.life / 2.0, 1.0); });
}

TEST(Attributes, AColorIsGivenAtBirth) {
    EXPECT_EQ(bornWithAttributes()[0].color, osg::Vec4f(0.25F, 0.5F, 1.0F, 0.75F));
}

TEST(Attributes, AFadeRateSetsTheLife) { EXPECT_EQ(born("FadeRate { perSecond 4 }")[0].life, 0.25F); }

TEST(Attributes, APaletteCyclesOrPicksByChance) {
    const std::string colors = "colors 0 0 0 1  1 0 0 1  2 0 0 1";
    for (const Particle& each : born("Palette { " + colors + "; pick cycle; first 1 }"))
        ASSERT_EQ(each.color.r(), (each.id + 1) % 3);
    std::array<int, 3> counts{};
    for (const Particle& each : born("Palette { " + colors + " }")) ++counts.at(static_cast<int>(each.color.r()));
    for (const int count : counts) EXPECT_NEAR(count, 5000.0 / 3.0, 120);
}

Particle withCurvesAt(double time) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter(R"(Burst { count 1 }; Lifetime { seconds 2 }; Size { width 2 }; BoxVelocity { velocity 3 0 4 }
        Resize { factor curve(life 0: 1  0.5: 3  1: 0) }
        Tint { color curve(speed 0: 0  10: 1) curve(time 1: 0.2  2: 0.4) 1 1 })");
    return particlesAt(effect, time)[0];
}

TEST(Attributes, ACurveFollowsLife) {
    EXPECT_NEAR(withCurvesAt(0.5).size, 4.0, 1e-5);
    EXPECT_NEAR(withCurvesAt(1.5).size, 3.0, 1e-5);
}

TEST(Attributes, ACurveFollowsTime) {
    EXPECT_NEAR(withCurvesAt(0.5).color.g(), 0.2, 1e-6);
    EXPECT_NEAR(withCurvesAt(1.5).color.g(), 0.3, 1e-6);
}

TEST(Attributes, ACurveFollowsSpeed) { EXPECT_NEAR(withCurvesAt(1.5).color.r(), 0.5, 1e-6); }

} // namespace
} // namespace tests
