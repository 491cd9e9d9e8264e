#include "cpu/Interpreter.h"
#include "kernel/Compilation.h"
#include "support/Effects.h"

#include <hwy/targets.h>

#include <random>

namespace tests {
namespace {

void expectLinearMotionMatchesSteps(const CompiledEffect& compiled, std::uint32_t count) {
    const CompiledEmitter& emitter = compiled.emitters.at(0);
    const PageShape shape = compiled.derived<EffectCode>().emitters[0].shape;
    const Code linearMotion(emitter.update.quick, shape);
    const Code steps(emitter.update.quick, {shape.stride});
    ASSERT_TRUE(linearMotion.linearMotion && !steps.linearMotion);
    Inputs inputs(compiled);
    inputs.setVector(input::Wind, {1, -2, 0.5});
    inputs.setVector(input::Anchor, {8, 16, 0});
    std::minstd_rand random(count);
    std::vector<float> page(std::size_t{shape.stride} * shape.columns);
    for (float& value : page) value = std::uniform_real_distribution(-9.0F, 9.0F)(random);

    Interpreter plain(steps, inputs, Interpreter::Nesting::Inner);
    plain.run(page.data(), nullptr, count);
    Interpreter fused(linearMotion, inputs);
    fused.run(page.data(), page.data(), count);
    for (const Kernel::Output& output : emitter.update.quick.outputs)
        for (std::uint32_t index = 0; index < count && output.slot < shape.columns; ++index)
            ASSERT_EQ(bitsOf(page[shape.stride * output.slot + index]), bitsOf(plain.extra(output.slot)[index]));

    osg::BoundingBox box;
    float speed = 0.0F;
    for (std::uint32_t index = 0; index < count; ++index) {
        const auto vector = [&](int first) {
            const auto at = [&](int column) { return page[shape.stride * column + index]; };
            return osg::Vec3f(at(first), at(first + 1), at(first + 2));
        };
        box.expandBy(vector(attribute::Position) +
                     (shape.world ? vector(attribute::Anchor) - inputs.anchor() : osg::Vec3f()));
        for (int axis = 0; axis < 3; ++axis) speed = std::max(speed, std::abs(vector(attribute::Velocity)[axis]));
    }
    const lanes::Extent& extent = *fused.extent();
    EXPECT_EQ(
        osg::BoundingBox(extent.low[0], extent.low[1], extent.low[2], extent.high[0], extent.high[1], extent.high[2]),
        box);
    EXPECT_EQ(extent.speed, speed);
    EXPECT_TRUE(extent.finite);
}

TEST(LinearMotion, GivesTheBitsAndTheBoundOfItsStepsOnEveryInstructionSet) {
    for (const char* forces :
         {"", "Acceleration", "Drag { linear 3 }", "space world; Acceleration; Drag { linear 40 }; KillPlane"})
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            SCOPED_TRACE(std::string(forces) + " on " + hwy::TargetName(target));
            hwy::SetSupportedTargetsForTest(target);
            const auto compiled =
                Compilation::of(parseEmitter(std::string("Rate; RadialVelocity; ") + forces))->compiled();
            for (const std::uint32_t count : {1U, 16U, 37U, largestPage})
                expectLinearMotionMatchesSteps(*compiled, count);
        }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(LinearMotion, IsNotUsedWhereParticlesFeelDifferentForces) {
    for (const char* forces : {"Drag { linear random(1 2) }", "Drag { quadratic 1 }", "Turbulence", "PlaneCollider"}) {
        const auto compiled = Compilation::of(parseEmitter(std::string("Rate; RadialVelocity; ") + forces))->compiled();
        EXPECT_FALSE(compiled->derived<EffectCode>().emitters.at(0).update.quick.linearMotion) << forces;
    }
}

TEST(LinearMotion, SimulationsThatTakeTurnsEachFeelTheirOwnWind) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 1 }; Lifetime { seconds 9 }; Drag { linear 2 }");
    Simulation calm(effect);
    Simulation windy(effect);
    windy.setWind({4, 0, 0});
    for (int step = 0; step <= 60; ++step)
        for (Simulation* simulation : {&calm, &windy}) simulation->advanceTo(step / 60.0);
    EXPECT_EQ(calm.getParticles().at(0).velocity, osg::Vec3f());
    EXPECT_NEAR(windy.getParticles().at(0).velocity.x(), 4.0 * (1.0 - std::exp(-2.0)), 1e-4);
}

} // namespace
} // namespace tests
