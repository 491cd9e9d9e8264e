#include "collision/TriangleTree.h"
#include "support/Effects.h"
#include "support/Meshes.h"

#include <hwy/targets.h>
#include <osg/Geometry>
#include <osg/LOD>
#include <osg/ShapeDrawable>

namespace tests {
namespace {

/// One long-lived emitter, whose collider "mesh" is `geometry`.
class Rig : public Simulation {
public:
    explicit Rig(const std::string& modules, const osg::ref_ptr<osg::Node>& geometry = nullptr,
                 const std::string& step = "0.0333333333333333")
        : Simulation(parseEmitter("Lifetime { seconds 1000 }\n" + modules, "step " + step)) {
        setCollider("mesh", geometry);
    }

    std::vector<Particle> at(double time) {
        advanceTo(time);
        return getParticles();
    }
};

const std::string hail = "Burst { count 10000 }; BoxShape { center 0 0 15; size 8 8 10 }; BoxVelocity { velocity "
                         "random(-9 9) random(-9 9) -300 }\n";

TEST(Colliders, GoingBackToBeforeOneCameIsNotExact) {
    for (const bool comesLate : {false, true}) {
        const osg::ref_ptr<osg::Node> floor = terrain(1, 10.0F);
        Simulation simulation(parseEmitter("Rate { }; Lifetime { seconds 1 }; MeshCollider { node mesh }"));
        if (!comesLate) simulation.setCollider("mesh", floor);
        simulation.advanceTo(2.0);
        simulation.setCollider("mesh", floor);
        simulation.advanceTo(2.5);
        simulation.advanceTo(2.2);
        EXPECT_EQ(simulation.isExact(), !comesLate);
    }
}

TEST(Tunnelling, NothingPassesAThinBoxOrAFlatMesh) {
    // The second stream is aimed exactly at the mesh's corners and shared edges.
    const std::string aimed = "Burst { count 10000 }; PointShape { center integer(-8 8)*0.5 integer(-8 8)*0.5 random(1 "
                              "20) }; BoxVelocity { velocity 0 0 -300 }\n";
    for (const std::string& stream : {hail, aimed}) {
        for (const char* collider : {"BoxCollider { size 20 20 0.01 }", "MeshCollider { node mesh }", "PlaneCollider",
                                     "SphereCollider { center 0 0 -500; radius 500.5 }"}) {
            Rig rig(stream + collider, terrain(20, 20.0F));
            const std::vector<Particle> particles = rig.at(0.2);
            ASSERT_EQ(particles.size(), 10000U);
            for (const Particle& particle : particles)
                ASSERT_TRUE(particle.position.z() > 0.0 && particle.velocity.z() > 140.0F) << collider;
            EXPECT_EQ(rig.getHitCount(), 10000U) << collider;
        }
    }
}

TEST(Tunnelling, FastElasticParticlesStayInClosedRooms) {
    const osg::ref_ptr<osg::Node> ball = new osg::ShapeDrawable(new osg::Sphere({}, 2.0F));
    const osg::ref_ptr<osg::Node> cube = new osg::ShapeDrawable(new osg::Box({}, 4.0F));
    using Room = std::pair<std::string, osg::ref_ptr<osg::Node>>;
    for (const auto& [collider, mesh] : {Room{"MeshCollider { node mesh", ball}, Room{"MeshCollider { node mesh", cube},
                                         Room{"BoxCollider { side inside; size 4 4 4", nullptr},
                                         Room{"SphereCollider { side inside; radius 2", nullptr}}) {
        Rig rig("Burst { count 300 }; BoxShape; RadialVelocity { speed 300 }\n" + collider + "; bounce 1 }", mesh);
        for (const Particle& particle : rig.at(2.0)) {
            ASSERT_TRUE(osg::BoundingBoxd(-2, -2, -2, 2, 2, 2).contains(particle.position)) << collider;
            ASSERT_LE(particle.velocity.length(), 300.1F) << collider;
        }
    }
}

TEST(Settling, NothingLeaksOrGainsEnergyInAMinute) {
    struct Case {
        std::string collider;
        osg::ref_ptr<osg::Node> mesh;
        std::function<double(const osg::Vec3d&)> clearance;
    };
    const auto inGroove = [](const osg::Vec3d& at) { return at.z() - 3.0 * std::abs(at.x()); };
    const std::vector<Case> cases{
        {"PlaneCollider { bounce B }", nullptr, [](const osg::Vec3d& at) { return at.z(); }},
        {"MeshCollider { node mesh; bounce B }", terrain(4, 40.0F), [](const osg::Vec3d& at) { return at.z(); }},
        {"PlaneCollider { normal 3 0 1; bounce B }; PlaneCollider { normal -3 0 1; bounce B }", nullptr, inGroove},
        {"MeshCollider { node mesh; bounce B }", terrain(4, 40.0F, [](float x, float) { return 3.0F * std::abs(x); }),
         inGroove},
        {"MeshCollider { node mesh; bounce B }", new osg::ShapeDrawable(new osg::Sphere({0, 0, 3}, 3.0F)),
         [](const osg::Vec3d& at) { return 3.0 - (at - osg::Vec3d(0, 0, 3)).length(); }},
        {"SphereCollider { center 0 0 3; radius 3; side inside; bounce B }", nullptr,
         [](const osg::Vec3d& at) { return 3.0 - (at - osg::Vec3d(0, 0, 3)).length(); }}};
    const auto energyOf = [](const Particle& each) { return 9.81 * each.position.z() + each.velocity.length2() / 2.0; };
    for (const Case& each : cases) {
        for (const char* bounce : {"0", "0.6", "1"}) {
            std::string collider = each.collider;
            for (std::size_t at = collider.find("B }"); at != std::string::npos; at = collider.find("B }"))
                collider.replace(at, 1, bounce);
            Rig rig("Burst { count 32 }; BoxShape { center 0 0 4; size 2 2 1 }; Acceleration\n" + collider, each.mesh);
            const std::vector<Particle> first = rig.at(0.0);
            for (int second = 1; second <= 60; ++second) {
                const std::vector<Particle> particles = rig.at(second);
                ASSERT_EQ(particles.size(), first.size());
                for (std::size_t index = 0; index < first.size(); ++index) {
                    ASSERT_GT(each.clearance(particles[index].position), 0.0) << collider << " at " << second;
                    ASSERT_LE(energyOf(particles[index]), energyOf(first[index]) * 1.001)
                        << collider << " at " << second;
                }
            }
        }
    }
}

/// A particle that has hit a floor on its way to 1 s.
class OneBounce : public testing::Test {
protected:
    OneBounce() {
        rig.setKeepsHits(true);
        particle = rig.at(1.0)[0];
    }

    Rig rig{"Burst { count 1 }; PointShape { center 0 0 1 }; BoxVelocity { velocity 2 0 -4 }; PlaneCollider { bounce "
            "0.25; slide 0.5 }",
            nullptr, "0.1"};
    Particle particle;
};

TEST_F(OneBounce, HasSeparateFactorsForBounceAndSlide) {
    EXPECT_TRUE(isNear(particle.velocity, {1, 0, 1}, 1e-5));
    EXPECT_TRUE(isNear(particle.position, {1.25, 0, 0.75}, 1e-3));
}

TEST_F(OneBounce, IsReportedAsAHit) {
    ASSERT_EQ(rig.getHits().size(), 1U);
    const Hit& hit = rig.getHits()[0];
    EXPECT_EQ(hit.id, particle.id);
    EXPECT_NEAR(hit.time, 0.25, 1e-4);
    EXPECT_TRUE(isNear(hit.position, {0.5, 0, 0}, 1e-3));
    EXPECT_TRUE(isNear(hit.normal, {0, 0, 1}, 1e-6));
}

TEST_F(OneBounce, IsForgottenAtTheNextAdvance) {
    rig.advanceTo(1.1);
    EXPECT_TRUE(rig.getHits().empty());
}

TEST(Response, EachBounceWithinOneStepIsOffTheNearestSurface) {
    const osg::ref_ptr layers = new osg::Group;
    for (const float height : {-3.0F, -1.0F, -2.0F, 1.0F})
        layers->addChild(terrain(1, 9.0F, [=](float, float) { return height; }));
    Rig rig("Burst { count 1 }; BoxVelocity { velocity 0 0 -5.5 }; PlaneCollider { center 0 0 -1.5; response kill }; "
            "MeshCollider { node mesh; bounce 1 }",
            layers, "1");
    const Particle particle = rig.at(1.0).at(0);
    EXPECT_NEAR(particle.position.z(), -0.5, 1e-3);
    EXPECT_NEAR(particle.velocity.z(), 5.5, 1e-4);
}

TEST(Response, SticksDiesOrSlidesWithoutFurtherHits) {
    const std::string drop =
        "Burst { count 1 }; PointShape { center 0 0 1 }; Acceleration; PlaneCollider { normal 1 0 1; ";
    EXPECT_TRUE(isNear(Rig(drop + "response stick }").at(9.0)[0].position, {}, 1e-3));
    EXPECT_TRUE(Rig(drop + "response kill }").at(1.0).empty());
    Rig slope(drop + "bounce 0 }");
    const Particle sliding = slope.at(3.0)[0];
    EXPECT_NEAR(sliding.position.x(), 9.81 / 2.0 * 9.0 / 2.0 - 0.5, 0.05);
    EXPECT_EQ(slope.getHitCount(), 1U);
}

TEST(MovingColliders, PassTheirMotionToParticlesInEitherSpace) {
    const osg::Vec3d onGlobe(6378137, 0, 0);
    for (const std::string space : {"local", "world"}) {
        for (const std::string response : {"bounce", "stick"}) {
            const osg::ref_ptr<osg::Geometry> paddle = terrain(2, 4.0F);
            Rig rig("Burst { count 100 }; BoxShape { center 0 0 5 }; space " + space +
                    "; MeshCollider { node mesh; bounce 1; response " + response + " }");
            rig.setPlacement(osg::Matrixd::translate(onGlobe));
            for (int frame = 0; frame <= 20; ++frame) {
                rig.setCollider("mesh", paddle,
                                osg::Matrixd::scale(2, 2, 2) *
                                    osg::Matrixd::translate(onGlobe + osg::Vec3d(0, 0, 3.0 * frame)));
                rig.advanceTo(frame / 20.0);
            }
            for (const Particle& particle : rig.getParticles()) {
                ASSERT_NEAR(particle.velocity.z(), response == "stick" ? 60.0 : 120.0, 0.01) << space << response;
                ASSERT_NEAR(particle.position.z(), response == "stick" ? 60.0 : 115.0, response == "stick" ? 0.01 : 0.6)
                    << space << response;
            }
        }
    }
}

TEST(MovingColliders, DragNothingThroughAFloor) {
    const osg::ref_ptr<osg::Geometry> wall = trianglesOf({{1, -9, -50}, {1, 9, -50}, {1, 0, 50}});
    Rig rig("Burst { count 200 }; BoxShape { center 0 0 1 }; Acceleration { acceleration 3 0 -9 }; PlaneCollider { "
            "bounce 0 }; MeshCollider { node mesh; bounce 0 }");
    for (int frame = 0; frame < 120; ++frame) {
        rig.setCollider("mesh", wall, osg::Matrixd::translate(0, 0, -0.01 * frame));
        rig.advanceTo(frame / 30.0);
    }
    for (const Particle& particle : rig.getParticles())
        ASSERT_TRUE(particle.position.z() > 0.0 && particle.position.x() < 1.0);
}

TEST(Response, ParticlesBornOnASurfaceComeToRestOnIt) {
    for (const std::string collider :
         {"PlaneCollider {", "BoxCollider { center 0 0 -1; size 40 40 2;", "MeshCollider { node mesh;"}) {
        Rig rig("Burst { count 50 }; DiscShape; BoxVelocity { velocity 1 0 random(0 1) }; Acceleration\n" + collider +
                    " bounce 0.9; path mirror; stopsEmitter true }",
                terrain(2, 40.0F));
        rig.advanceTo(9.0);
        const std::uint64_t hits = rig.getHitCount();
        for (const Particle& particle : rig.at(10.0)) ASSERT_NEAR(particle.position.z(), 0.001, 0.001) << collider;
        EXPECT_EQ(rig.getHitCount(), hits) << collider;
    }
}

TEST(Response, AStoppedEmitterStaysStoppedAfterAFarSeek) {
    Rig rig("capacity 1000000; Rate { perSecond 500 }; PointShape { center 0 0 1 }; Acceleration; PlaneCollider { "
            "response kill; stopsEmitter true }");
    rig.seek(1e5);
    EXPECT_FALSE(rig.isExact());
    EXPECT_EQ(rig.getCount(), 0U);
}

TEST(MeshColliders, GiveOneHashOnAnyThreadsAndInstructionSet) {
    const osg::ref_ptr<osg::Geometry> hills =
        terrain(30, 20.0F, [](float x, float y) { return std::sin(x) * std::cos(y); });
    const auto hash = [&] {
        Rig rig("capacity 30000; Burst { count 30000 }; BoxShape { center 0 0 0; size 9 9 3 }; RadialVelocity { speed "
                "9 }; Acceleration; MeshCollider { node mesh }; SphereCollider",
                hills);
        rig.advanceTo(0.3);
        EXPECT_GT(rig.getHitCount(), 100U);
        return rig.getHash();
    };
    std::set<std::uint64_t> hashes;
    unsigned int threads = 1;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        Simulation::setMaxThreads(threads++);
        hashes.insert(hash());
    }
    hwy::SetSupportedTargetsForTest(0);
    Simulation::setMaxThreads(0);
    EXPECT_EQ(hashes.size(), 1U);
}

TEST(MeshColliders, AreBuiltOnceUntilTheyChange) {
    const osg::ref_ptr<osg::Geometry> ground = terrain(4, 4.0F);
    const std::shared_ptr<const TriangleTree> tree = TriangleTree::of(*ground);
    const Rig first("MeshCollider { node mesh }", ground);
    const Rig second("Rate; MeshCollider { node mesh }", ground);
    EXPECT_EQ(tree.use_count(), 3);
    ground->getVertexArray()->dirty();
    EXPECT_NE(TriangleTree::of(*ground), tree);
}

TEST(MeshColliders, FlawsGiveAWarningThatNamesThem) {
    const float nan = std::nanf("");
    const auto warningsFor = [](const osg::ref_ptr<osg::Node>& geometry, std::uint64_t hits) {
        Rig rig(hail + "MeshCollider { node mesh }", geometry);
        rig.advanceTo(0.1);
        EXPECT_EQ(rig.getHitCount(), hits);
        return toString(rig.getDiagnostics());
    };
    EXPECT_EQ(warningsFor(nullptr, 0), "warning: collider 'mesh': no node has that name, so nothing hits it");
    EXPECT_EQ(warningsFor(new osg::Geometry, 0), "warning: collider 'mesh': it has no triangles");
    const osg::ref_ptr<osg::Geometry> flawed = trianglesOf(
        {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {nan, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-99, -50, 0}, {99, -50, 0}, {0, 99, 0}});
    flawed->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 900, 3));
    EXPECT_THAT(warningsFor(flawed, 10000), testing::AllOf(HasSubstr("collider 'mesh': 1 triangles with no area"),
                                                           HasSubstr("2 triangles with a NaN")));
}

TEST(AMeshCollider, MeetsTheFinestLevelOfAnLodWhateverItsRange) {
    const osg::ref_ptr lod = new osg::LOD;
    for (const float level : {1.0F, 2.0F})
        lod->addChild(osg::createTexturedQuadGeometry({-5, -5, -level}, {10, 0, 0}, {0, 10, 0}), 100 * level,
                      100 * level + 100);
    Simulation simulation(parseEmitter(
        "Burst { count 1 }; Lifetime { seconds 9 }; Acceleration; MeshCollider { node floor; response stick }"));
    simulation.setCollider("floor", lod);
    simulation.advanceTo(2.0);
    EXPECT_NEAR(simulation.getParticles().at(0).position.z(), -1.0, 1e-3);
}

} // namespace
} // namespace tests
