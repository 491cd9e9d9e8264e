#include "cpu/KernelPass.h"
#include "kernel/Compilation.h"
#include "support/Effects.h"

#include <hwy/targets.h>

#include <random>

namespace tests {
namespace {

void expectLinearMotionMatchesSteps(const CompiledEffect& compiled, std::uint32_t count) {
    const CompiledEmitter& emitter = compiled.emitters.at(0);
    const BlockShape shape = compiled.derived<EffectCode>().emitters[0].shape;
    const Code fused(emitter.update.quick, shape);
    const Code plain(emitter.update.quick, shape, Packing::Lanes);
    ASSERT_TRUE(fused.linearMotion && !plain.linearMotion);
    Inputs inputs(compiled);
    inputs.setVector(input::Wind, {1, -2, 0.5});
    inputs.setVector(input::Anchor, {8, 16, 0});

    Pool pool(shape.columns, nullptr);
    const auto stepWith = [&](const Code& code) {
        Population population(compiled, 0);
        population.moveTo(pool);
        population.add(Births{0, count});
        std::minstd_rand random(count);
        for (const Block& block : population.blocks())
            std::generate(block.columns, block.column(shape.columns),
                          [&] { return std::uniform_real_distribution(-9.0F, 9.0F)(random); });
        // None may die.
        if (const Layout::Attribute& life = emitter.layout.attributes[attribute::Life]; !life.constant)
            for (const Block& block : population.blocks())
                std::for_each(block.column(life.column), block.column(life.column + 1),
                              [](float& each) { each += 10.0F; });
        KernelPass::Target all{&population, &inputs, population.blocks()};
        KernelPass{compiled, 0, code}.run({&all, 1});

        std::vector<std::uint32_t> bits;
        osg::BoundingBoxd box;
        float speed = 0.0F;
        for (const Block& block : population.blocks())
            for (std::uint32_t lane = 0; lane < block.count; ++lane) {
                const auto at = [&](int column) { return block.column(column)[lane]; };
                const auto vector = [&](int first) { return osg::Vec3f(at(first), at(first + 1), at(first + 2)); };
                for (int column = 0; column < shape.columns; ++column) bits.push_back(bitsOf(at(column)));
                const osg::Vec3d anchor = shape.world ? inputs.anchor() : osg::Vec3d();
                box.expandBy(anchor + (vector(attribute::Position) +
                                       (shape.world ? vector(attribute::Anchor) - anchor : osg::Vec3f())));
                for (int axis = 0; axis < 3; ++axis) speed = std::max(speed, std::abs(at(attribute::Velocity + axis)));
            }
        EXPECT_EQ(bits.size(), count * shape.columns);
        EXPECT_EQ(population.bound(), box);
        EXPECT_EQ(population.fastest(), speed);
        return bits;
    };
    EXPECT_EQ(stepWith(fused), stepWith(plain));
}

TEST(LinearMotion, GivesTheBitsAndTheBoundOfItsStepsOnEveryInstructionSet) {
    for (const char* forces : {"", "Acceleration; Lifetime { seconds random(1 2) }", "Drag { linear 3 }",
                               "space world; Acceleration; Drag { linear 40 }; KillPlane"})
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            SCOPED_TRACE(std::string(forces) + " on " + hwy::TargetName(target));
            hwy::SetSupportedTargetsForTest(target);
            const auto compiled =
                Compilation::of(parseEmitter(std::string("Rate; RadialVelocity; ") + forces))->compiled();
            for (const std::uint32_t count : {1U, 16U, 37U, launchLanes + 44})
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
