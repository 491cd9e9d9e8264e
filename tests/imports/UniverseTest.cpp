#include "imports/Imports.h"

#include <filesystem>
#include <regex>

namespace tests {

namespace {

osg::ref_ptr<Effect> technique(const std::string& body, const std::string& system = {}) {
    return importClean("system S {\n" + system + "\ntechnique T {\nrenderer Billboard { }\n" + body + "\n} }");
}

/// One particle that lives 2 s, and starts at (2, 0, 0) with 3 m/s upwards.
const std::string shot = "emitter Point Gun { force_emission true emission_rate 1 angle 0 velocity 3 time_to_live 2 "
                         "position 2 0 0 all_particle_dimensions 1 }\n";

TEST(Universe, AffectorsMoveAParticleByTheirRules) {
    const std::map<std::string, osg::Vec3d> places{
        {"", {2, 0, 3}},
        {"affector LinearForce { force_aff_vector 0 0 4 }", {2, -2, 3}},
        {"affector LinearForce { force_vector 12 0 0 affect_specialisation special_ttl_increase }", {3, 0, 3}},
        {"affector LinearForce { force_vector 0 9 0 exclude_emitter Gun }", {2, 0, 3}},
        {"affector LinearForce { force_vector 0 5 0 force_application average }", {2, 0, 5 - 2 / (60 * std::log(2))}},
        {"affector SineForce { force_vector 1 0 0 }", {3 - std::sin(1.0), 0, 3}},
        {"affector ScaleVelocity { velocity_scale 2 }", {2, 0, 4}},
        {"affector Jet { acceleration 1 }", {2, 0, 3 * (std::pow(61.0 / 60.0, 60) - 1) / (60 * std::log(61.0 / 60.0))}},
        {"affector Vortex { rotation_axis 0 1 0 rotation_speed 1.570796 }", {0, 2, 3}},
        {"affector PathFollower { path_follower_point 5 0 0\npath_follower_point 5 0 7\npath_follower_point 9 9 9 }",
         {2, -7, 3}},
        {"affector PlaneCollider { position 0 1.5 0 normal 0 -1 0 bouncyness 0.5 }", {2, 0, 0.75}},
        {"affector BoxCollider { inner_collision true box_height 4 intersection box collision_type flow }",
         {2, 0, 1.5}},
        {"max_velocity 3\nposition 0 0 1", {2, -1, 3}}};
    for (const auto& [affector, place] : places)
        EXPECT_TRUE(isNear(particlesAt(technique(shot + affector), 1.0).at(0).position, place, 3e-3)) << affector;
    EXPECT_TRUE(
        isNear(particlesAt(technique(shot, "scale 2 2 2 scale_velocity 3 fast_forward 0.5 0.1"), 0.5).at(0).position,
               {4, 0, 9}, 1e-4));
    EXPECT_NEAR(
        particlesAt(technique(shot + "affector Gravity { gravity 3 mass_affector 2 }"), 0.05).at(0).velocity.x(), -0.15,
        2e-3);
}

Particle colouredAndScaledShot() {
    return particlesAt(
               technique(shot +
                         "affector Colour { time_colour 0.75 0.4 0 1 1\ntime_colour 1 0.2 0 1 1 }\n"
                         "affector Scale { xyz_scale dyn_curved_linear { control_point 0 0 control_point 1 8 } }"),
               1.0)
        .at(0);
}

TEST(Universe, SizesFollowTheirCurves) { EXPECT_NEAR(colouredAndScaledShot().size, 3.0, 1e-3); }

TEST(Universe, ColoursFollowTheirCurves) {
    const Particle particle = colouredAndScaledShot();
    EXPECT_TRUE(isNear({particle.color.r(), particle.color.g(), particle.color.b()}, {0.6, 0, 1}, 1e-5));
}

std::vector<Particle> birthsOf(const std::string& emitter) {
    return particlesAt(technique("visual_particle_quota 9000\nemitter " + emitter + " }"), 2.0);
}

TEST(Universe, EmittersHaveTheirShapes) {
    const std::string many = " { emission_rate 2000 velocity 0 ";
    const std::map<std::string, osg::Vec3d> spreads{
        {"Box" + many + "box_width 12 box_height 0 box_em_depth 24", osg::Vec3d(12, 24, 0) / std::sqrt(12.0)},
        {"Circle" + many + "radius 2 normal 1 0 0", {0, std::sqrt(2.0), std::sqrt(2.0)}},
        {"SphereSurface" + many + "radius 3", osg::Vec3d(1, 1, 1) * std::sqrt(3.0)},
        {"Line" + many + "end 0 12 0", {0, 0, std::sqrt(12.0)}},
        {"Position" + many + "add_position 1 0 0\nadd_position 7 0 0", {3, 0, 0}}};
    for (const auto& [emitter, spread] : spreads)
        EXPECT_TRUE(isNear(momentsOf(birthsOf(emitter)).spread, spread, 0.03 * spread.length())) << emitter;
}

TEST(Universe, EmittersSpreadEvenlyOverTheirAngle) {
    expectUniform(birthsOf("Point { emission_rate 2000 angle 40"), [](const Particle& each) {
        return osg::RadiansToDegrees(std::acos(each.velocity.z() / 100.0)) / 40.0;
    });
}

TEST(Universe, EmittersHaveTheirRates) {
    const std::map<std::string, std::size_t> counts{
        {"Point { duration 0.5 repeat_delay 1", 10},
        {"Position { random_position false add_position 0 0 0\nadd_position 1 0 0", 2},
        {"Point { emission_rate dyn_oscillate { oscillate_base 50 oscillate_amplitude 50 }", 100},
        {"Point { emission_rate dyn_random { min 20 max 40 }", 60},
        {"Point { emission_rate dyn_curved_spline { control_point 0 0 control_point 1 40 }", 60}};
    for (const auto& [emitter, count] : counts) EXPECT_EQ(birthsOf(emitter).size(), count) << emitter;
}

const std::string sprayHead = "emitter Point Spray { emission_rate 10 time_to_live 9 ";

/// Each technique must show that many particles, and the same again after saving.
void expectVisibleCounts(const std::map<std::string, std::size_t>& counts) {
    for (const auto& [body, count] : counts) {
        const osg::ref_ptr<Effect> effect = technique(body);
        EXPECT_EQ(visibleAt(effect, 3.05).size(), count) << body;
        expectToSurviveSaving(*effect);
    }
}

TEST(Universe, ObserversGiveTheirCounts) {
    const std::string waits = sprayHead + "enabled false }\n";
    const std::string starts = "handler DoEnableComponent { enable_component emitter_component Spray true } }";
    const std::string stops = "handler DoEnableComponent { enable_component emitter_component Spray false } }";
    expectVisibleCounts(
        {{waits + "observer OnTime { since_start_system true on_time greater_than 1 " + starts, 20},
         {shot + waits + "observer OnClear { " + starts, 10},
         {sprayHead + "}\nobserver OnCount { count_threshold greater_than 5 " + stops, 7},
         {sprayHead + "}\nobserver OnTime { on_time greater_than 1 handler DoExpire { } }", 10},
         {sprayHead +
              "}\nobserver OnTime { since_start_system true on_time greater_than 2.9 handler DoStopSystem { } }",
          0},
         {sprayHead + "angle 0 velocity 2 }\nobserver OnPosition { position_y greater_than 1 handler DoExpire { } }",
          5},
         {shot + sprayHead +
              "emission_rate 0 }\nobserver OnExpire { handler DoPlacementParticle { force_emitter Spray "
              "number_of_particles 6 } }",
          6}});
}

TEST(Universe, EmittedEmittersGiveTheirCounts) {
    expectVisibleCounts(
        {{sprayHead +
              "enabled false duration 0.5 repeat_delay 2 }\nemitter Point { force_emission true emission_rate 1 "
              "time_to_live 4 emits emitter_particle Spray }",
          5},
         {sprayHead +
              "}\nemitter Point { force_emission true emission_rate 2 time_to_live 1.5 emits emitter_particle Spray }",
          30},
         {"emitter Point { force_emission true emission_rate 3 time_to_live 1 emits technique_particle Other } "
          "}\ntechnique Other { renderer Billboard { }\n" +
              sprayHead + "}",
          30}});
}

osg::ref_ptr<Module> drawnBy(const std::string& renderer) {
    const TemporaryFolder folder;
    folder.write("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    return importPath(folder.write("s.pu", "system S { technique { renderer " + renderer + "\n" + shot + "} }"))
        .effect->getEmitters()[0]
        ->getModules()
        .back();
}

TEST(Universe, RibbonsAreMapped) {
    EXPECT_EQ(drawnBy("RibbonTrail { ribbontrail_length 1.5 }")->get("seconds"), Value(0.5));
}

TEST(Universe, MeshesAreMapped) {
    EXPECT_EQ(drawnBy("Sphere { }")->get("mesh"), Value("sphere"));
    EXPECT_THAT(drawnBy("Entity { mesh_name Rock.mesh }")->get("mesh").text,
                testing::AllOf(testing::EndsWith("rock.obj"), testing::Not(testing::StartsWith("/"))));
}

/// Returns the number of scripts.
int forEachUniverseScript(const std::string& corpus, const std::function<void(const Import&)>& visit) {
    int scripts = 0;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(corpus + "/pu")) {
        if (entry.path().extension() != ".pu") continue;
        SCOPED_TRACE(entry.path().string());
        visit(importPath(entry.path().string()));
        ++scripts;
    }
    return scripts;
}

TEST_F(Corpus, EveryUniverseScriptRuns) {
    const int scripts = forEachUniverseScript(folder, [](const Import& imported) {
        ASSERT_TRUE(imported.effect) << imported.messages;
        Simulation simulation(imported.effect);
        simulation.advanceTo(5.0);
        EXPECT_GT(simulation.getBornCount(), 0U);
        expectToSurviveSaving(*imported.effect);
    });
    EXPECT_EQ(scripts, 68);
}

TEST_F(Corpus, MostUniverseScriptsNeedOnlyTheirMaterials) {
    int clean = 0;
    forEachUniverseScript(folder, [&](const Import& imported) {
        clean +=
            std::regex_replace(imported.messages, std::regex("[^\n]*cannot find the material[^\n]*\n?"), "").empty()
                ? 1
                : 0;
    });
    EXPECT_GE(clean, 41);
}

TEST(Universe, AnExcludedEmitterIsAsWithNoAffector) {
    const auto saved = [](const std::string& affector) {
        const TemporaryFolder folder;
        saveFile(*importClean("system S { technique T {\nrenderer Box { }\n" + shot + affector + "\n} }"),
                 folder / "e.osgt");
        return readText(folder / "e.osgt");
    };
    EXPECT_EQ(saved("affector GeometryRotator { exclude_emitter Gun }"), saved(""));
    EXPECT_NE(saved("affector GeometryRotator { }"), saved(""));
}

} // namespace

} // namespace tests
