#include "gpu/GpuRun.h"
#include "support/Meshes.h"

#include <osg/MatrixTransform>
#include <osgDB/ReadFile>

#include <set>

namespace tests {
namespace {

using Backend = ParticleNode::Backend;

class Refills : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(, Refills, testing::Values("a", "b"));

TEST_P(Refills, EndOnlyInTheEmitterWhoseRefillATriggerDisables) {
    const auto emitter = [](const std::string& name) {
        return "emitter " + name + " { sorted false; capacity 8; Refill { count 8 }; Lifetime { seconds 0.2 }; " +
               (name == GetParam() ? "OnTime { seconds 0.5; do disable; target " + name + " }" : "") + " }\n";
    };
    GpuRun gpu(new ParticleNode(parseEffect(emitter("a") + emitter("b"))), withCompute);
    const std::vector<Particle> alive = gpu.at(1.5).getParticles();
    EXPECT_EQ(alive.size(), 8U);
    for (const Particle& particle : alive) EXPECT_EQ(particle.emitter, GetParam() == "a" ? 1U : 0U);
    EXPECT_EQ(particlesAt(gpu.node->getEffect(), 1.5).size(), 8U);
}

class EveryModule : public testing::TestWithParam<std::tuple<const ModuleInfo*, Driver>> {};

TEST_P(EveryModule, AgreesWithTheCpu) {
    const auto [type, driver] = GetParam();
    const bool needsCompute = std::set<std::string>{"OnCount", "OnPool", "OnTime"}.count(type->name) > 0;
    SKIP_UNLESS_THOROUGH_OR(!driver.hasCompute || needsCompute);
    const auto scene = [type = type] {
        const osg::ref_ptr<ParticleNode> node = nodeOf(
            "capacity 1500; Rate { perSecond 90 }; Lifetime { seconds 1.3 }; BoxShape { center 0.1 0.2 2.5 }\n"
            "BoxVelocity { velocity random(-0.2 0.2) 0.1 -1 }; Size { width 0.5 }; Acceleration; Drag { linear 0.2 }",
            "eye 0 -12 0");
        Module& module = *node->getEffect()->getEmitters()[0]->addModule(type->name);
        if (module.findProperty("node")) module.set("node", "ground");
        if (module.findProperty("inheritColor")) module.set("do", "freeze");
        if (module.findProperty("of")) module.set("do", "stop");
        const osg::ref_ptr<osg::Geometry> ground = terrain(4, 9.0F, [](float x, float) { return 0.2F * x; });
        ground->setName("ground");
        ground->setNodeMask(0);
        node->addChild(ground);
        return node;
    };
    GpuRun gpu(scene(), driver, Backend::Gpu, 64);
    if (!driver.hasCompute && needsCompute) {
        EXPECT_THAT(toString(gpu.node->getDiagnostics()), HasSubstr("needs OpenGL 4.3"));
        return;
    }
    GpuRun cpu(scene(), driver, Backend::Cpu, 64);
    const auto resultOf = [&](GpuRun& run) {
        const std::vector<Particle> particles = run.at(1.5).getParticles();
        return particles.empty() ? getMarks(*run.viewer().getSceneData(), 1.5) : particles;
    };
    expectTwins(resultOf(gpu), resultOf(cpu));
    EXPECT_EQ(gpu.node->getSimulation().getBornCount(), cpu.node->getSimulation().getBornCount());
    EXPECT_EQ(gpu.node->getSimulation().getHitCount(), cpu.node->getSimulation().getHitCount());
    EXPECT_NEAR(Light(*gpu.capture(1.5)).total / Light(*cpu.capture(1.5)).total, 1.0, 0.02);
}

INSTANTIATE_TEST_SUITE_P(Gpu, EveryModule,
                         testing::Combine(testing::ValuesIn(Module::getTypes()),
                                          testing::Values(withCompute, withFeedback)),
                         [](const auto& info) {
                             return std::get<0>(info.param)->name + testing::PrintToString(std::get<1>(info.param));
                         });

class Agreement : public testing::TestWithParam<Driver> {
protected:
    static osg::ref_ptr<osg::Node> file(const std::string& name) { return osgDB::readRefNodeFile(dataPath(name)); }

    /// As expectFigures(), for one run after another in one context.
    static void expectGpuFigures(GpuRun& run, double time, const Moments& expected, std::uint32_t seeds) {
        expectFigures(
            [&](std::uint32_t seed) {
                run.node->setSeed(seed);
                return run.at(time).getParticles();
            },
            expected, seeds);
    }
};

TEST_P(Agreement, GravityAndDragAreWithinAMillimetreAfter120Steps) {
    GpuRun run(file("bench/fountain-10k.osgt"), GetParam());
    for (const double time : {2.0, 3.0})
        expectTwins(run.at(time).getParticles(), particlesAt(run.node->getEffect(), time));
    EXPECT_EQ(toString(run.node->getDiagnostics()), "");
}

TEST_P(Agreement, PicturesDifferByUnderTwoPerCentEvenBetweenSteps) {
    for (const char* name : {"bench/fountain-10k.osgt", "effects/lesson19.osgt", "effects/fountain.osgt"}) {
        const osg::ref_ptr<osg::Image> gpu = GpuRun(file(name), GetParam(), Backend::Gpu, 160).capture(0.712);
        const osg::ref_ptr<osg::Image> cpu = GpuRun(file(name), GetParam(), Backend::Cpu, 160).capture(0.712);
        double difference = 0.0;
        double light = 0.0;
        for (unsigned int byte = 0; byte < cpu->getTotalSizeInBytes(); ++byte) {
            if (byte % 4 == 3) continue;
            difference += std::abs(gpu->data()[byte] - cpu->data()[byte]);
            light += std::abs(cpu->data()[byte] - cpu->data()[byte % 4]);
        }
        EXPECT_LT(difference, 0.02 * light) << name;
    }
}

TEST_P(Agreement, TheLessonHasItsFiguresAndItsKeys) {
    GpuRun run(file("effects/lesson19.osgt"), GetParam());
    expectGpuFigures(run, 0.08, {{-0.06, 0.02, -0.03}, {0.575, 0.575, 0.575}}, 8);
    expectGpuFigures(run, 1.0, {{-0.08, 0.02, -0.40}, {1.94, 1.95, 2.06}}, 16);
    expectGpuFigures(run, 6.0, {{-0.06, 0.02, -1.36}, {0.72, 0.72, 3.28}}, 4);
    run.viewer().getEventQueue()->keyPress(osgGA::GUIEventAdapter::KEY_Tab, 0.0);
    run.viewer().frame(6.0);
    EXPECT_EQ(run.at(6.01).getCount(), 1000U);
    EXPECT_LT(momentsOf(run.node->getSimulation().getParticles()).spread.z(), 0.1);
}

TEST_P(Agreement, SnowAndFountainHaveTheirFigures) {
    GpuRun snow(file("effects/snow.osgt"), GetParam());
    expectGpuFigures(snow, 10.0, {{0, 5, 26.3}, {29, 0.29, 9.0}}, 6);
    expectGpuFigures(snow, 60.0, {{0, 5, -28.7}, {35, 0.29, 44.6}}, 1);
    EXPECT_EQ(snow.node->getSimulation().getCount(), 2000U);
    GpuRun fountain(file("effects/fountain.osgt"), GetParam());
    fountain.node->setParameter("wind", 0.0);
    expectGpuFigures(fountain, 3.0, {{0, 0, 2.71}, {1.16, 1.16, 1.18}}, 1);
    EXPECT_NEAR(fountain.node->getSimulation().getCount(), 17800, 180);
}

TEST_P(Agreement, TheSplashStopsAtItsFirstHitAndTheHostHearsLate) {
    GpuRun run(file("scenes/splash.osgt"), GetParam());
    run.node->setKeepsHits(true);
    std::vector<Hit> hits;
    for (int frame = 1; frame <= 70; ++frame) {
        run.viewer().frame(frame * 0.05);
        hits.insert(hits.end(), run.node->getSimulation().getHits().begin(), run.node->getSimulation().getHits().end());
    }
    ASSERT_FALSE(hits.empty());
    EXPECT_EQ(hits[0].id, 0U);
    EXPECT_NEAR(hits[0].time, 3.25, 0.01);
    EXPECT_NEAR(hits[0].position.z(), -0.5, 1e-3);
    EXPECT_TRUE(isNear(hits[0].normal, {0, 0, 1}, 1e-5));
    EXPECT_NEAR(run.at(4.0).getBornCount(), 975, 5);
    run.node->setParameter("speed", 150.0);
    run.node->seek(0.0);
    EXPECT_NEAR(run.at(2.0).getBornCount(), 200, 5);
}

TEST_P(Agreement, NothingTunnels) {
    for (const char* start : {"BoxShape { center 0 0 15; size 8 8 10 }",
                              "PointShape { center integer(-8 8)*0.5 integer(-8 8)*0.5 random(1 20) }"}) {
        for (const char* collider : {"BoxCollider { size 20 20 0.01 }", "MeshCollider { node mesh }"}) {
            const osg::ref_ptr<ParticleNode> node =
                nodeOf(std::string("Burst { count 10000 }; BoxVelocity { velocity 0 0 -300 }; ") + start + collider,
                       "step 0.0333333333333333");
            node->addChild(terrain(20, 20.0F));
            node->getChild(1)->setName("mesh");
            GpuRun run(node, GetParam());
            EXPECT_EQ(run.at(0.2).getHitCount(), 10000U);
            for (const Particle& particle : node->getSimulation().getParticles())
                ASSERT_GT(particle.position.z(), 0.0) << start << collider;
        }
    }
}

TEST_P(Agreement, WorldParticlesTrailAVehicleOnAGlobeInsideTheirBound) {
    const auto trail = [&](Backend backend) {
        const osg::ref_ptr vehicle = new osg::MatrixTransform(osg::Matrixd::translate(6378137, 0, 0));
        vehicle->addChild(
            nodeOf("space world; capacity 400; Rate { perSecond 200 }; ConeVelocity { speed 9 }; Acceleration"));
        GpuRun run(vehicle, GetParam(), backend);
        for (int frame = 1; frame <= 40; ++frame) {
            vehicle->setMatrix(osg::Matrixd::translate(6378137, 12.0 * frame, 0));
            run.viewer().frame(frame / 20.0);
        }
        const std::size_t estimate = run.node->getSimulation().getCount();
        EXPECT_TRUE(estimate >= 200 && estimate < 250) << estimate;
        std::vector<Particle> particles = run.at(2.0).getParticles();
        for (const Particle& each : particles)
            EXPECT_TRUE(run.node->getBound().contains(each.position - vehicle->getMatrix().getTrans()));
        return particles;
    };
    expectTwins(trail(Backend::Gpu), trail(Backend::Cpu));
}

INSTANTIATE_TEST_SUITE_P(Drivers, Agreement, testing::Values(withCompute, withFeedback),
                         testing::PrintToStringParamName());

} // namespace
} // namespace tests
