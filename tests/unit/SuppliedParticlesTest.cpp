#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>

namespace tests {
namespace {

struct SuppliedScene : UpdatedScene {
    explicit SuppliedScene(const std::string& modules = "Rate { perSecond 50 }; Acceleration { }")
        : node(new ParticleNode(
              parseEffect("emitter data { capacity 2; sprite square; " + modules +
                          " }\nemitter own { Burst { count 3 }; Lifetime { seconds 1e3 }; blend additive }"))),
          mover(add(node)) {
        update(0.0);
    }

    std::vector<Particle> particles() const {
        std::vector<Particle> all = node->getSimulation().getParticles();
        EXPECT_EQ(std::count_if(all.begin(), all.end(), [](const Particle& each) { return each.emitter == 1; }), 3);
        all.resize(all.size() - 3);
        return all;
    }

    osg::ref_ptr<ParticleNode> node;
    osg::MatrixTransform* mover;
};

SuppliedParticle labelled(std::uint64_t id, double x, float size = 1.0F) {
    return {{x, 0, 0}, size, {1, 1, 1, 1}, 0.5F, id};
}

TEST(SuppliedParticles, TakeThePlaceOfTheEmittersOwnAndStayWithTheirNodeUntilReplaced) {
    SuppliedScene scene;
    scene.play(0.5);
    std::vector<SuppliedParticle> given;
    given.reserve(40000);
    for (int index = 0; index < 40000; ++index)
        given.push_back({{6.4e6 + 0.001 * index, -3e6, 1e6}, 2.0F, {0.25F, 0.5F, 1.0F, 0.75F}});
    ASSERT_TRUE(scene.node->setParticles("data", given));
    EXPECT_EQ(scene.node->getSimulation().getCount(), 40003U);
    moveTo(*scene.mover, {0, 0, 7});
    scene.play(2.0);
    scene.update(0.7);
    const std::vector<Particle> particles = scene.particles();
    ASSERT_EQ(particles.size(), given.size());
    for (std::size_t index = 0; index < given.size(); index += 997) {
        ASSERT_TRUE(isNear(particles[index].position, given[index].position + osg::Vec3d(0, 0, 7), 1e-5));
        ASSERT_EQ(particles[index].size, 2.0F);
        ASSERT_EQ(particles[index].color, given[index].color);
    }
    EXPECT_TRUE(scene.node->getBound().contains(given.back().position));
    ASSERT_TRUE(scene.node->setParticles("data", {}));
    EXPECT_EQ(scene.particles().size(), 0U);
}

TEST(SuppliedParticles, AreDrawnByTheRenderModulesAndOutliveEditsSpawnsAndTheGpu) {
    SuppliedScene scene("Lifetime { seconds random(1 9) }; Resize { factor curve(life 0: 0 1: 8) }");
    ASSERT_TRUE(scene.node->setParticles("data", {{{1, 2, 3}, 2.0F, {1, 1, 1, 1}, 0.25F}}));
    EXPECT_NEAR(scene.particles().at(0).size, 4.0, 1e-5);
    scene.node->getEffect()->getEmitters()[0]->addModule("Resize")->set("factor", 3.0);
    scene.node->getEffect()->getEmitters()[0]->addModule("Spin")->set("angle", *Value::parse("random(0 90)"));
    scene.node->setSpawnsOnly(true);
    scene.node->setSpawnsOnly(false);
    scene.node->setBackend(ParticleNode::Backend::Gpu);
    scene.play(0.1);
    const Particle shown = scene.node->getSimulation().getParticles().at(0);
    EXPECT_NEAR(shown.size, 12.0, 1e-4);
    EXPECT_TRUE(isNear(shown.position, {1, 2, 3}, 1e-6));
    EXPECT_THAT(toString(scene.node->getDiagnostics()), HasSubstr("warning: it stays on the CPU"));
}

TEST(SuppliedParticles, WithIdsAndTimesAreInterpolatedAndAreExactOnlyBetweenTheirTimes) {
    SuppliedScene scene;
    ASSERT_TRUE(scene.node->setParticlesAt(0.0, "data", {labelled(9, 500.0)}));
    ASSERT_TRUE(scene.node->setParticlesAt(1.0, "data", {labelled(7, 0.0), labelled(0, 10.0), labelled(3, 50.0)}));
    ASSERT_TRUE(
        scene.node->setParticlesAt(2.0, "data", {labelled(0, 30.0, 5.0F), labelled(8, 70.0), labelled(7, -4.0)}));
    EXPECT_FALSE(scene.node->getSimulation().isExact());
    scene.play(1.25);
    EXPECT_TRUE(scene.node->getSimulation().isExact());
    std::vector<Particle> shown = scene.particles();
    ASSERT_EQ(shown.size(), 4U);
    EXPECT_NEAR(shown[0].position.x(), 15.0, 1e-4);
    EXPECT_NEAR(shown[0].size, 2.0, 1e-4);
    EXPECT_NEAR(shown[0].velocity.x(), 20.0, 1e-4);
    EXPECT_NEAR(shown[1].color.a(), 0.75, 1e-4);
    EXPECT_NEAR(shown[2].position.x(), -1.0, 1e-4);
    EXPECT_NEAR(shown[3].color.a(), 0.25, 1e-4);
    scene.play(1.0);
    EXPECT_FALSE(scene.node->getSimulation().isExact());
    EXPECT_EQ(scene.particles().at(0).position.x(), 30.0);

    // A debrief that runs backwards supplies its sets in falling order.
    ASSERT_TRUE(scene.node->setParticlesAt(0.5, "data", {labelled(0, 0.0)}));
    scene.node->seek(1.0);
    EXPECT_TRUE(scene.node->getSimulation().isExact());
    EXPECT_NEAR(scene.particles().at(0).position.x(), 10.0, 1e-4);
}

TEST(SuppliedParticles, AreRefusedWholeIfANumberIsNotFiniteOrTheEmitterCannotTakeThem) {
    SuppliedScene scene;
    ASSERT_TRUE(scene.node->setParticles("data", {labelled(1, 4.0)}));
    for (const float bad : {std::nanf(""), std::numeric_limits<float>::infinity()})
        for (int field = 0; field < 4; ++field) {
            std::vector<SuppliedParticle> given(20001);
            SuppliedParticle& last = given.back();
            if (field == 0) last.position.y() = bad;
            else (field == 1 ? last.size : field == 2 ? last.color.b() : last.progress) = bad;
            EXPECT_FALSE(scene.node->setParticles("data", given)) << bad << field;
        }
    EXPECT_FALSE(scene.node->setParticles("data", {labelled(1, 0.0, -1.0F)}));
    EXPECT_FALSE(scene.node->setParticlesAt(std::nan(""), "data", {}));
    EXPECT_FALSE(scene.node->setParticles("unknown", {}));
    EXPECT_FALSE(presetNode("rain")->setParticles("near", {}));
    scene.node->setMemoryLimit(100000);
    EXPECT_FALSE(scene.node->setParticles("data", std::vector<SuppliedParticle>(1000)));
    EXPECT_EQ(scene.particles().at(0).position.x(), 4.0);
}

TEST(SuppliedParticles, HideWhatIsBehindThemAtOnceAndToACentimetreOnAGlobe) {
    SuppliedScene scene;
    const osg::Vec3d place(4e6 + 0.3, 3e6, 4e6);
    const auto seenAt = [&](double x) {
        return findTransmittance(*scene.root, place + osg::Vec3d(x, -9, 0), place + osg::Vec3d(x, 9, 0));
    };
    for (const float alpha : {0.25F, 0.5F}) {
        ASSERT_TRUE(scene.node->setParticles("data", {{place, 0.2F, {1, 1, 1, alpha}}}));
        EXPECT_NEAR(seenAt(0.0), 1.0 - alpha, 0.01);
        EXPECT_EQ(seenAt(0.15), 1.0);
    }
}

} // namespace
} // namespace tests
