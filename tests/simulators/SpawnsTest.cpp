#include "pictures/Hosted.h"

#include <osg/CoordinateSystemNode>

#include <set>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Spawning);

TEST_P(Spawning, EachHitHasItsPlaceNormalVelocityColourCapacityAndRandomNumbers) {
    for (const std::string space : {"world", "local"}) {
        Hosted host(nodeOf("capacity 4; space " + space +
                           "; Burst { count 4 }; Lifetime { seconds 2 }; BoxVelocity { velocity 0 0 2 }; Size { width "
                           "random(0.1 1) }"),
                    GetParam());
        host.node->setSpawnsOnly(true);
        host.moveTo({0, 0, 1});
        host.viewer().frame(0.0);
        const std::vector<SpawnPoint> points{
            {{1, 0, 0}}, {{2, 0, 0}, {1, 0, 0}}, {{3, 0, 0}, {0, 0, -3}, {0, 4, 0}, {1, 0.5, 0, 1}}};
        for (const SpawnPoint& point : points) EXPECT_TRUE(host.node->spawn(point));
        EXPECT_FALSE(host.node->spawn({{std::nan(""), 0, 0}}));
        host.viewer().frame(0.5);
        const std::vector<Particle> all = host.particles();
        ASSERT_EQ(all.size(), 12U);
        const osg::Vec3d lift(0, 0, space == "world" ? 1 : 0);
        EXPECT_TRUE(isNear(all[0].position - lift, {1, 0, 1}, 1e-3));
        EXPECT_TRUE(isNear(all[4].position - lift, {3, 0, 0}, 1e-3));
        EXPECT_TRUE(isNear(all[8].position - lift, {3, 2, -1}, 1e-3));
        EXPECT_EQ(all[8].color, points[2].color);
        std::set<float> sizes;
        for (const Particle& each : all) sizes.insert(each.size);
        EXPECT_EQ(sizes.size(), 12U);
    }
}

TEST_P(Spawning, HundredsASecondComeAtAnyFrameRateAndAreReplayed) {
    for (const int rate : {20, 200}) {
        Hosted host(nodeOf("capacity 10; space world; Burst { count 3 }; Rate { perSecond 20; duration 0.1 }; Lifetime "
                           "{ seconds 5 }; RadialVelocity { speed 1 }"),
                    GetParam());
        host.node->setSpawnsOnly(true);
        std::vector<Particle> earlier;
        for (int frame = 0, hit = 0; frame <= rate; ++frame) {
            for (; hit < 200 * frame / rate; ++hit) host.node->spawn({{0.01 * hit, 0, 0}});
            host.viewer().frame(1.0 * frame / rate);
            if (frame == rate / 2) earlier = host.particles();
        }
        host.viewer().frame(1.3);
        EXPECT_EQ(host.particles().size(), 1000U);
        EXPECT_EQ(toString(host.node->getDiagnostics()).find("dropped"), std::string::npos);
        host.viewer().frame(0.5);
        ASSERT_EQ(host.particles().size(), earlier.size());
        EXPECT_TRUE(isNear(host.particles().back().position, earlier.back().position, 1e-4));
    }
}

TEST_P(Spawning, OnAGlobeEachFallsItsOwnWayOntoItsOwnPlane) {
    Hosted host(nodeOf("capacity 1; space world; Burst { count 1 }; Lifetime { seconds 9 }; PointShape { center 0 0 1 "
                       "}; Acceleration; PlaneCollider { response stick }"),
                GetParam());
    const osg::ref_ptr earth = new osg::EllipsoidModel;
    setGlobe(*host.root, earth);
    host.node->setSpawnsOnly(true);
    for (const double latitude : {-0.8, -0.8001}) {
        osg::Matrixd place;
        earth->computeLocalToWorldTransformFromLatLongHeight(latitude, 2.0, 0.0, place);
        host.node->spawn({place.getTrans(), osg::Matrixd::transform3x3(osg::Z_AXIS, place)});
        host.viewer().frame(latitude == -0.8 ? 0.0 : 1.1);
        host.viewer().frame(latitude == -0.8 ? 1.0 : 2.0);
        const std::vector<Particle> particles = host.particles();
        const auto isYounger = [](const Particle& one, const Particle& other) { return one.age < other.age; };
        EXPECT_TRUE(
            isNear(std::min_element(particles.begin(), particles.end(), isYounger)->position, place.getTrans(), 0.005));
    }
}

TEST(Spawns, LeaveTheNodesOwnParticlesAloneAndPassTheirFrameToChildren) {
    const osg::ref_ptr<Effect> effect =
        parseEffect("emitter parent { space world; Burst { count 1 }; Lifetime { seconds 0.5 }; RadialVelocity { speed "
                    "1 }; OnDeath { do emit; target child; count 2 } }\n"
                    "emitter child { capacity 2; Lifetime { seconds 9 }; BoxVelocity { velocity 0 0 1 } }");
    Simulation simulation(effect);
    simulation.advanceTo(0.2);
    simulation.spawn({{10, 0, 0}, {0, 1, 0}, {}, {0, 1, 0, 1}});
    simulation.advanceTo(1.0);
    const std::vector<Particle> alone = particlesAt(effect, 1.0);
    ASSERT_EQ(simulation.getCount(), 4U);
    for (const Particle& each : simulation.getParticles()) {
        const bool isSpawned = each.position.x() > 5.0;
        EXPECT_TRUE(isNear(each.velocity, isSpawned ? osg::Y_AXIS : osg::Z_AXIS, 1e-6));
        EXPECT_EQ(each.color.r(), isSpawned ? 0.0F : 1.0F);
        if (!isSpawned) EXPECT_EQ(each.position, alone[0].position);
    }
    EXPECT_FALSE(simulation.isFinished());
    simulation.advanceTo(10.0);
    EXPECT_TRUE(simulation.isFinished());
}

TEST(Spawns, WarnOfWhatTheyCannotPlay) {
    Simulation simulation(parseEmitter("Rate { }; Refill { count 3 }; OnTime { seconds 1; do stop }"));
    simulation.spawn({});
    EXPECT_THAT(
        toString(simulation.getDiagnostics()),
        testing::AllOf(HasSubstr("leave its Refill out"), HasSubstr("no end"), HasSubstr("OnTime acts on the node")));
}

TEST(Parameters, CanBeVectorsColoursAndTheAxesOfCurves) {
    const std::string declarations = "parameter aim 0 0 1 range -9 9\nparameter tint 1 1 1 1 range 0 1 \"Its "
                                     "colour\"\nparameter throttle 0 range 0 1\n";
    const std::string emitter = "Rate { perSecond curve(throttle 0: 10  1: 110) }; Lifetime { seconds 9 }; BoxVelocity "
                                "{ velocity aim.xyz*2 }; Color { color tint.rgb curve(throttle 0: 0  1: 0.5) }";
    const TemporaryFolder folder;
    const osg::ref_ptr<ParticleNode> saved = nodeOf(emitter, declarations);
    EXPECT_TRUE(saved->setVectorParameter("aim", {1, 2, 3}));
    EXPECT_TRUE(saved->setColorParameter("tint", {0.25, 0.5, 0.75, 1}));
    EXPECT_FALSE(saved->setVectorParameter("tint", {}));
    saved->setParameter("throttle", 0.5);
    saved->setHistoryLength(30.0);
    ASSERT_EQ(toString(saveFile(*saved, folder / "node.osgt")), "");
    EXPECT_THAT(readText(folder / "node.osgt"), HasSubstr("parameter tint 1 1 1 1 range 0 1 \"Its colour\""));

    const osg::ref_ptr<ParticleNode> node = dynamic_cast<ParticleNode*>(loadFile(folder / "node.osgt").object.get());
    ASSERT_TRUE(node);
    EXPECT_EQ(node->getHistoryLength(), 30.0);
    node->advance(1.0);
    ASSERT_EQ(node->getSimulation().getCount(), 60U);
    EXPECT_EQ(node->getSimulation().getParticles()[0].velocity, osg::Vec3f(2, 4, 6));
    EXPECT_EQ(node->getSimulation().getParticles()[0].color, osg::Vec4f(0.25, 0.5, 0.75, 0.25));
}

} // namespace
} // namespace tests
