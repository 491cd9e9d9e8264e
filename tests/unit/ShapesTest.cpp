#include "support/Effects.h"
#include "support/Meshes.h"

#include <osgDB/WriteFile>

namespace tests {
namespace {

std::vector<Particle> bornIn(const std::string& modules) {
    return particlesAt(parseEmitter("Burst { count 5000 }\n" + modules), 0.0);
}

double fromZ(const Particle& each) { return std::hypot(each.position.x(), each.position.y()); }
double roundZ(const Particle& each) { return std::atan2(each.position.y(), each.position.x()) / (2.0 * osg::PI) + 0.5; }

TEST(Shapes, ACylinderIsFilledEvenly) {
    const std::vector<Particle> cylinder = bornIn("CylinderShape { radius 2; height 6 }");
    expectUniform(cylinder, [](const Particle& each) { return osg::square(fromZ(each) / 2.0); });
    expectUniform(cylinder, [](const Particle& each) { return each.position.z() / 6.0 + 0.5; });
    expectUniform(cylinder, roundZ);
}

TEST(Shapes, TheShellOfACylinderOrDiscIsCoveredEvenly) {
    for (const char* shell : {"CylinderShape { radius 2; fill shell }", "DiscShape { radius 2; fill shell }"}) {
        const std::vector<Particle> particles = bornIn(shell);
        expectUniform(particles, roundZ);
        for (const Particle& each : particles) ASSERT_NEAR(fromZ(each), 2.0, 1e-5);
    }
}

TEST(Shapes, ADiscIsFilledEvenlyRoundItsAxis) {
    const std::vector<Particle> disc = bornIn("DiscShape { radius 2; axis 3 0 0; center 5 0 0 }");
    expectUniform(disc, [](const Particle& each) { return (each.position - osg::Vec3d(5, 0, 0)).length2() / 4.0; });
    for (const Particle& each : disc) ASSERT_NEAR(each.position.x(), 5.0, 1e-5);
}

TEST(Shapes, ARingIsFilledEvenly) {
    expectUniform(bornIn("RingShape { innerRadius 1; outerRadius 3 }"),
                  [](const Particle& each) { return (osg::square(fromZ(each)) - 1.0) / 8.0; });
}

TEST(Shapes, AConeIsFilledEvenly) {
    const std::vector<Particle> cone = bornIn("ConeShape { radius 2; height 4 }");
    expectUniform(cone, [](const Particle& each) { return std::pow(each.position.z() / 4.0, 3.0); });
    expectUniform(cone, [](const Particle& each) { return osg::square(fromZ(each) / (each.position.z() / 2.0)); });
}

TEST(Shapes, AConeShellIsCoveredEvenly) {
    const std::vector<Particle> side = bornIn("ConeShape { radius 2; height 4; fill shell }");
    expectUniform(side, [](const Particle& each) { return osg::square(each.position.z() / 4.0); });
    for (const Particle& each : side) ASSERT_NEAR(fromZ(each), each.position.z() / 2.0, 1e-5);
}

TEST(Shapes, ALineIsCoveredEvenly) {
    expectUniform(bornIn("LineShape { from 0 0 0; to 0 3 4 }"),
                  [](const Particle& each) { return each.position * osg::Vec3d(0, 3, 4) / 25.0; });
}

/// A strip 7 long, in pieces of unequal size.
osg::ref_ptr<osg::Geometry> unevenStrip() {
    std::vector<osg::Vec3> corners;
    for (const auto& [from, to] : {std::pair(0.0F, 0.1F), std::pair(0.1F, 1.0F / 3.0F), std::pair(1.0F / 3.0F, 7.0F)})
        corners.insert(corners.end(), {{from, 0, 0}, {to, 0, 0}, {to, 1, 0}, {from, 0, 0}, {to, 1, 0}, {from, 1, 0}});
    return trianglesOf(corners);
}

osg::ref_ptr<Effect> burstFromAStrip() {
    osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 5000 }");
    effect->getEmitters()[0]->addModule("MeshShape", {{"mesh", unevenStrip().get()}, {"speed", 2}});
    return effect;
}

TEST(Shapes, AMeshIsCoveredByArea) {
    const std::vector<Particle> particles = particlesAt(burstFromAStrip(), 0.0);
    expectUniform(particles, [](const Particle& each) { return each.position.x() / 7.0; });
    expectUniform(particles, [](const Particle& each) { return each.position.y(); });
}

TEST(Shapes, AMeshThrowsAlongItsNormal) {
    EXPECT_TRUE(isNear(particlesAt(burstFromAStrip(), 0.0)[0].velocity, {0, 0, 2}, 1e-6));
}

TEST(Shapes, AMeshIsSavedWithTheEffect) {
    const osg::ref_ptr<Effect> effect = burstFromAStrip();
    const TemporaryFolder folder;
    for (const char* name : {"e.osgt", "e.osgb", "e.osgx"}) {
        ASSERT_EQ(toString(saveFile(*effect, folder / name)), "");
        EXPECT_EQ(hashAt(loadEffect(folder / name), 0.5), hashAt(effect, 0.5));
    }
}

TEST(Shapes, AMeshMayBeNamedByItsFile) {
    const TemporaryFolder folder;
    osgDB::writeNodeFile(*unevenStrip(), folder / "strip.osgb");
    const std::string file = effectFile("emitter { Burst { count 5000 }; MeshShape { mesh \"strip.osgb\"; speed 2 } }");
    EXPECT_EQ(hashAt(loadEffect(folder.write("named.osgt", file)), 0.5), hashAt(burstFromAStrip(), 0.5));
}

TEST(Shapes, ABadMeshIsReported) {
    const auto problems = [](const std::string& mesh) {
        return toString(
            loadFile(TemporaryFolder().write("e.osgt", effectFile("emitter { Meshes { mesh " + mesh + " } }")))
                .diagnostics);
    };
    EXPECT_THAT(problems("none.obj"), HasSubstr(":8: warning: Meshes: mesh: cannot read 'none.obj'"));
    EXPECT_THAT(problems("\"e.osgt\""), HasSubstr("it has no triangles"));
    EXPECT_THAT(problems("{ vertices 0 0 0  1 0 0  0 1 0; triangles 0 1 3 }"),
                HasSubstr("error: mesh: a triangle names a vertex beyond the 3"));
    EXPECT_THAT(problems("{ vertices 0 0 nan }"), HasSubstr("error: vertices: 'nan'"));
}

TEST(Velocities, MayDependOnTheBirthPosition) {
    for (const Particle& each : bornIn("DiscShape { radius 2 }; FanVelocity { radius 2; angle 40; speed 3 }")) {
        const double tilt = osg::DegreesToRadians(40.0 * fromZ(each) / 2.0);
        ASSERT_TRUE(isNear(each.velocity,
                           (each.position * (std::sin(tilt) / fromZ(each)) + osg::Vec3d(0, 0, std::cos(tilt))) * 3.0,
                           1e-5));
    }
    for (const Particle& each : bornIn("SphereShape { fill shell }; RadialVelocity { speed -2 }"))
        ASSERT_TRUE(isNear(each.velocity, each.position * -2.0, 1e-5));
}

TEST(Shapes, AnEmitterFollowsACurveOverTime) {
    for (const Particle& each :
         particlesAt(parseEmitter("Rate { perSecond 500 }; PointShape { center curve(time 0: 0  1: 10) 0 0 }"), 0.9))
        ASSERT_NEAR(each.position.x(), 10.0 * (0.9 - each.age), 1e-5);
}

TEST(Shapes, AReshapedPolarShapeStepsRoundAnEllipse) {
    const std::vector<Particle> particles = particlesAt(
        parseEmitter("Burst { count 9 }; PolarShape { radius 2; step 30 }; Reshape { x 0 0 3; center 1 0 0 }"), 0.0);
    for (const Particle& each : particles) {
        const double angle = static_cast<double>(each.id) * osg::PI / 6.0;
        EXPECT_TRUE(isNear(each.position, {1.0, 2.0 * std::sin(angle), 6.0 * std::cos(angle)}, 1e-5));
    }
    EXPECT_EQ(particles.size(), 9U);
}

} // namespace
} // namespace tests
