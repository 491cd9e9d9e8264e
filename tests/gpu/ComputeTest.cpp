#include "gpu/GpuRun.h"
#include "pictures/GlWatch.h"
#include "pictures/Hosted.h"
#include "support/EffectMaker.h"
#include "support/Presets.h"

#include <osgDB/ReadFile>

#include <array>

namespace tests {
namespace {

using PresetsOnTheGpu = testing::TestWithParam<std::string>;

TEST_P(PresetsOnTheGpu, LookAsOnTheCpu) {
    SKIP_UNLESS_THOROUGH_OR(GetParam() == "fire" || GetParam() == "fireworks" || GetParam() == "rain");
    std::array<osg::ref_ptr<osg::Image>, 2> pictures;
    for (const Backend backend : {Backend::Cpu, Backend::Gpu}) {
        GpuRun run(osgDB::readRefNodeFile(dataPath("effects/" + GetParam() + ".osgt")), withCompute, backend, 128);
        run.viewer().getCamera()->setClearColor({0, 0, 0, 1});
        run.node->seek(std::min(run.node->getEffect()->get("previewTime").toNumber(), 4.0) + 0.004);
        pictures.at(backend == Backend::Gpu ? 1 : 0) = run.capture(0.0);
        EXPECT_EQ(toString(run.node->getDiagnostics()), "");
    }
    double difference = 0.0;
    for (int pixel = 0; pixel < 128 * 128; ++pixel)
        for (int channel = 0; channel < 3; ++channel)
            difference += std::abs(pixelAt(*pictures[0], pixel % 128, pixel / 128)[channel] -
                                   pixelAt(*pictures[1], pixel % 128, pixel / 128)[channel]);
    RecordProperty("difference", std::to_string(difference / Light(*pictures[0]).total));
    EXPECT_LT(difference / Light(*pictures[0]).total, 0.02);
}

INSTANTIATE_TEST_SUITE_P(, PresetsOnTheGpu, testing::ValuesIn(presetNames),
                         [](const auto& info) { return info.param; });

using RandomEffectsOnTheGpu = testing::TestWithParam<unsigned int>;

TEST_P(RandomEffectsOnTheGpu, AgreeWithTheCpu) {
    SKIP_UNLESS_THOROUGH_OR(GetParam() < 3);
    const osg::ref_ptr<Effect> effect = EffectMaker(GetParam()).make();
    GpuRun run(new ParticleNode(effect), withCompute);
    const std::vector<Particle> cpu = particlesAt(effect, 0.5);
    const std::vector<Particle> gpu = run.at(0.5).getParticles();
    ASSERT_EQ(gpu.size(), cpu.size());
    std::size_t unlike = 0;
    for (std::size_t index = 0; index < cpu.size(); ++index)
        unlike += gpu[index].id == cpu[index].id &&
                          isNear(gpu[index].position, cpu[index].position, 1e-3 * (1.0 + cpu[index].position.length()))
                      ? 0
                      : 1;

    // Rounding can send a particle that grazes something the other way.
    EXPECT_LE(unlike, cpu.size() / 100);
}

INSTANTIATE_TEST_SUITE_P(, RandomEffectsOnTheGpu, testing::Range(0U, 16U));

void expectTwinsAt(const std::string& body, std::initializer_list<double> times) {
    SCOPED_TRACE(body);
    const auto play = [&](Backend backend) {
        const osg::ref_ptr turned =
            new osg::MatrixTransform(osg::Matrixd::rotate(0.5, osg::X_AXIS) * osg::Matrixd::translate(900, 0, 0));
        turned->addChild(new ParticleNode(parseEffect(body)));
        return std::make_unique<GpuRun>(turned, withCompute, backend);
    };
    const std::unique_ptr<GpuRun> gpu = play(Backend::Gpu);
    const std::unique_ptr<GpuRun> cpu = play(Backend::Cpu);
    for (const double time : times) {
        const std::size_t count = cpu->at(time).getCount();
        gpu->node->advance(time - gpu->node->getSimulation().getTime());
        EXPECT_GE(gpu->node->getSimulation().getCount(), count);
        const std::vector<Particle> twins = gpu->at(time).getParticles();
        const std::vector<Particle> expected = cpu->node->getSimulation().getParticles();
        expectTwins(twins, expected);
        for (std::size_t index = 0; index < std::min(twins.size(), expected.size()); ++index)
            ASSERT_NEAR(twins[index].age, expected[index].age, 1e-4);
        EXPECT_EQ(gpu->node->getSimulation().getBornCount(), cpu->node->getSimulation().getBornCount());
    }
}

TEST(GpuTriggers, ChildrenHaveTheCpusIdsTimesAndPlacesInAnySpace) {
    for (const auto& [from, to] : {std::pair("local", "world"), std::pair("world", "local")})
        expectTwinsAt(std::string("emitter { space ") + from +
                          "; Rate { perSecond 37 }; Lifetime { seconds random(0.3 0.6) }; ConeVelocity { speed 4 }; "
                          "Acceleration; Color { color 1 0.5 0 1 }\n"
                          "OnDeath { target stars; count 9; inheritVelocity 0.5; inheritColor 1 }; OnTheWay { "
                          "perSecond 23; do emit; target smoke } }\n"
                          "emitter stars { space " +
                          to +
                          "; Lifetime { seconds 0.71 }; SphereShape { radius 0.1 }; RadialVelocity; Acceleration; "
                          "PlaneCollider { center 0 0 -0.3 }; OnCollision { do emit; target smoke; count 2 } }\n"
                          "emitter smoke { space " +
                          to + "; Rate { perSecond 5 }; Lifetime { seconds 0.43 }; Drag; SphereShape }",
                      {0.6, 1.5});
}

TEST(GpuTriggers, LargeBroodsAreThoseOfTheCpuHoweverManyComeAtOnce) {
    expectTwinsAt(
        "emitter { Burst { count 2 }; Burst { count 20; time 0.3 }; Lifetime { seconds 0.2 }; ConeVelocity { speed 4 "
        "}\n"
        "OnDeath { target stars; count 700; inheritVelocity 0.5 } }\n"
        "emitter stars { capacity 20000; Lifetime { seconds 2 }; SphereShape { radius 0.1 }; RadialVelocity }",
        {0.25, 0.6});
}

TEST(GpuTriggers, CyclesSwitchesAndTriggersOfWholeEmittersActAsOnTheCpu) {
    const std::string lives = "Lifetime { seconds 0.41 }; SphereShape; ";
    expectTwinsAt("emitter a { Burst { count 3 }; " + lives + "OnDeath { target a; count 2 } }", {0.5, 1.5});
    expectTwinsAt("emitter { Burst { count 2 }; " + lives +
                      "OnDeath { do enable; target \"late, fall\" } }\nemitter late { enabled false; Rate; " + lives +
                      "Acceleration fall { enabled false } }",
                  {0.3, 0.7, 1.2});
    expectTwinsAt("emitter { Rate; " + lives +
                      "OnTime { seconds 0.21; interval 0.3; do emit; target b; count 7 }; OnCount { births 80; do kill "
                      "} }\nemitter b { Refill { count 5 }; " +
                      lives + "OnTime { seconds 0.5; do kill } }",
                  {0.55, 0.9, 1.3});
}

TEST(GpuTriggers, AnEffectWithChildrenFinishesOnlyAfterThem) {
    GpuRun run(new ParticleNode(parseEffect("emitter { Burst { count 1 }; OnDeath { target b } }\nemitter b { }")),
               withCompute);
    run.viewer().frame(1.9);
    EXPECT_FALSE(run.node->isFinished());
    run.viewer().frame(2.3);
    EXPECT_TRUE(run.node->isFinished());
}

TEST(GpuPool, AFullOneDropsTheBirthsThatTheCpuDoes) {
    expectTwinsAt(
        "emitter { capacity 700; Rate { perSecond 3000 }; Lifetime { seconds random(0.1 0.9) }; SphereShape }",
        {0.5, 1.5});
}

TEST(GpuSorting, ManyParticlesOfSeveralEmittersAreOrderedForEachView) {
    const auto cloud = [](const char* color) {
        return std::string("emitter { sprite square; Burst { count 3000 }; BoxShape { size 8 8 8 }; Size { width 0.7 "
                           "}; Color { color ") +
               color + " 0.9 } }\n";
    };
    // The clear ones fill more than one run of the sort's tiles.
    const osg::ref_ptr<Effect> effect = parseEffect(cloud("1 0 0") +
                                                    "emitter { sprite square; capacity 140000; Burst { count 140000 }; "
                                                    "BoxShape { size 8 8 8 }; Color { color 1 1 1 0 } }\n" +
                                                    cloud("random(0 1) 1 random(0 1)"));
    Hosted gpu(new ParticleNode(effect), Backend::Gpu);
    Hosted cpu(new ParticleNode(effect), Backend::Cpu);
    for (const double distance : {50.0, -20.0}) {
        std::array<osg::ref_ptr<osg::Image>, 2> pictures;
        for (Hosted* host : {&gpu, &cpu}) {
            setDetail(*host->root->getOrCreateStateSet(), INFINITY);
            host->lookAt({}, distance);
            if (distance < 0.0) host->viewer().getCamera()->setProjectionMatrixAsPerspective(30.0, 1.0, 1.0, 100.0);
            pictures.at(host == &gpu ? 0 : 1) = host->capture(0.0);
        }
        int unlike = 0;
        for (int pixel = 0; pixel < 10000; ++pixel)
            unlike += isNear(pixelAt(*pictures[0], pixel % 100, pixel / 100),
                             pixelAt(*pictures[1], pixel % 100, pixel / 100), 0.05)
                          ? 0
                          : 1;
        EXPECT_LT(unlike, 30) << distance;
    }
}

TEST(GpuCost, ADrawHasThePrimitivesOfTheLivingAndNotOfTheCapacity) {
    for (const char* form : {"sorted true", "sorted false"}) {
        GpuRun run(nodeOf(std::string("capacity 500000; Rate { perSecond 120 }; ") + form), withCompute);
        const osg::ref_ptr watch = new GlWatch(GL_PRIMITIVES_GENERATED);
        run.node->getChild(0)->asDrawable()->setDrawCallback(watch);
        run.viewer().frame(3.0);
        EXPECT_NEAR(watch->last, 2 * 121, 4) << form;
    }
}

TEST(GpuBounds, HoldEveryParticleOfAMovingEffectWithCollidersAndLetItBeCulled) {
    const auto scene = [](Backend backend) {
        return std::make_unique<Hosted>(
            new ParticleNode(parseEffect("emitter { space world; Rate { perSecond 200 }; Burst { time 0.8; count 50 }; "
                                         "ConeVelocity { speed random(2 9); angle 80 }; Acceleration\n"
                                         "PlaneCollider { center 0 0 -1 }; OnCollision { do emit; target b } "
                                         "}\nemitter b { space world; blend additive; ConeVelocity { speed 5 } }")),
            backend);
    };
    const std::unique_ptr<Hosted> gpu = scene(Backend::Gpu);
    const std::unique_ptr<Hosted> cpu = scene(Backend::Cpu);
    for (int frame = 0; frame < 90; ++frame) {
        const osg::Vec3d place(0.1 * frame, 0.0, 0.0);
        for (Hosted* host : {gpu.get(), cpu.get()}) {
            host->moveTo(place);
            host->viewer().frame(frame / 60.0);
        }
        for (const Particle& each : cpu->node->getSimulation().getParticles())
            ASSERT_TRUE(frame < 3 ||
                        gpu->node->getChild(0)->asDrawable()->getBoundingBox().contains(each.position - place))
                << frame;
    }
    EXPECT_LT(gpu->node->getBound().radius(), 4.0 * cpu->node->getBound().radius());
    const osg::ref_ptr watch = new GlWatch(GL_PRIMITIVES_GENERATED);
    gpu->node->getChild(0)->asDrawable()->setDrawCallback(watch);
    gpu->lookAt({200, 0, 0});
    gpu->viewer().frame(1.5);
    EXPECT_EQ(watch->written, 0U);
    gpu->lookAt({9, 0, 0});
    gpu->viewer().frame(1.5);
    EXPECT_GT(watch->written, 0U);
}

TEST(GpuLimits, AnEffectBeyondTheDriversIsRefusedWithTheLimit) {
    for (const Driver& driver : {withCompute, withFeedback}) {
        const osg::ref_ptr<ParticleNode> node = nodeOf("capacity 16000000; sorted false; Rate; Trails { points 64 }");
        node->setMemoryLimit(std::size_t{1} << 40U);
        GpuRun run(node, driver);
        EXPECT_THAT(toString(node->getDiagnostics()),
                    testing::ContainsRegex("error: it cannot run on the GPU: it needs [0-9]+ .* allows [0-9]+"));
        node->setBackend(Backend::Auto);
        EXPECT_EQ(run.at(0.5).getCount(), 50U);
        EXPECT_EQ(toString(node->getDiagnostics()), "");
    }
}

TEST(GpuLimits, SpawnsBeyondTheMemoryLimitGetAWarningUntilItIsRaised) {
    const osg::ref_ptr<ParticleNode> node =
        nodeOf("space world; capacity 1000; sorted false; Burst { count 1000 }; Lifetime { seconds 1 }");
    node->setSpawnsOnly(true);
    node->setMemoryLimit(1000000);
    GpuRun run(node, withCompute);
    const auto spawnAll = [&] {
        for (int index = 0; index < 64; ++index) node->spawn({osg::Vec3d(index, 0, 0)});
    };
    spawnAll();
    EXPECT_LT(run.at(0.5).getCount(), 64000U);
    EXPECT_THAT(toString(node->getDiagnostics()), HasSubstr("memory limit of 1000000 bytes"));
    node->setMemoryLimit(100000000);
    run.at(2.0);
    spawnAll();
    EXPECT_EQ(run.at(2.5).getCount(), 64000U);
}

} // namespace
} // namespace tests
