#include "imports/Imports.h"
#include "ogre/OgrePeer.h"

#include <array>
#include <regex>

#ifdef HAS_OGRE

namespace tests {

namespace {

/// Ogre's parser takes one property or brace on a line.
std::string inLines(const std::string& script) {
    return std::regex_replace(std::regex_replace(script, std::regex("([{}])"), "\n$1\n"), std::regex(";"), "\n");
}

double meanOf(const std::vector<Particle>& particles, const std::function<double(const Particle&)>& measure) {
    double sum = 0.0;
    for (const Particle& each : particles) sum += measure(each);
    return sum / static_cast<double>(particles.size());
}

/// Plays both until there are enough particles to compare, at two times.
void expectAsInOgre(const Effect* effect, const std::string& script, const std::string& system,
                    const std::array<double, 2>& times, const std::string& folder = {}, std::size_t enough = 4000) {
    std::array<std::vector<Particle>, 2> ours;
    std::array<std::vector<Particle>, 2> theirs;
    std::srand(1); // Ogre's random numbers must not depend on which tests came before.
    for (std::uint32_t seed = 0; seed < 500 && std::min(theirs[0].size(), theirs[1].size()) < enough; ++seed) {
        OgrePeer peer(script, system, folder);
        for (int index = 0, step = 0; index < 2; ++index) {
            for (; step < std::lround(60.0 * times[index]); ++step) peer.step();
            for (const OgrePeer::Particle& each : peer.visibleParticles())
                theirs[index].push_back({0, 0, each.position, {}, 0.0F, 0.0F, each.width, each.color});
            for (const Particle& each : visibleAt(effect, times[index], seed)) ours[index].push_back(each);
        }
    }
    for (int index = 0; index < 2; ++index) {
        SCOPED_TRACE(system + " at " + std::to_string(times[index]));
        expectAlike(ours[index], theirs[index], 1e-3);
        for (int channel = 0; channel < 4; ++channel) {
            const auto color = [channel](const Particle& each) { return each.color[channel]; };
            EXPECT_NEAR(meanOf(ours[index], color), meanOf(theirs[index], color), 0.03) << "channel " << channel;
        }
        const auto size = [](const Particle& each) { return each.size; };
        EXPECT_NEAR(meanOf(ours[index], size) / meanOf(theirs[index], size), 1.0, 0.03);
    }
}

class AsInOgre : public testing::TestWithParam<std::string> {};

TEST_P(AsInOgre, AtTwoTimes) {
    const std::string script = inLines("particle_system S { quota 9000; " + GetParam() + " }");
    const osg::ref_ptr<Effect> effect = importClean(script);
    expectAsInOgre(effect, script, "S", {1.5, 4.0});
    expectToSurviveSaving(*effect);
}

const std::string busy =
    " { emission_rate 1000; time_to_live_min 2; time_to_live_max 3; velocity_min 5; velocity_max 30; angle 35; ";
const std::string sized = busy + "direction 0 1 0; position 5 20 -9; width 30; height 90; depth 200; ";

INSTANTIATE_TEST_SUITE_P(
    Scripts, AsInOgre,
    testing::Values(
        "emitter Point" + busy + "colour_range_start 0 0.5 0; colour_range_end 1 1 0.2 0 }",
        "emitter Box" + sized + "}", "emitter Box" + sized + "direction 1 1 0.5; up 0 -1 2 }",
        "emitter Ellipsoid" + sized + "}", "emitter Cylinder" + sized + "}",
        "emitter Ring" + sized + "inner_width 0.9; inner_height 0.1 }",
        "emitter HollowEllipsoid" + sized + "inner_depth 0.9 }",
        "emitter Point" + busy + "duration 1; repeat_delay 1.5 }",
        "emitter Box" + sized + "direction_position_reference 0 0 0 1 }",
        "emitter Point" + busy + "time_to_live 0.001; velocity 0 }", "emitter Box" + sized + "time_to_live 0.02 }",
        "emitter Point" + busy + "duration_min 1 }",
        "emitter Point" + busy + "velocity 0 } affector DeflectorPlane { bounce 0 } affector LinearForce { }",
        "quota 900; emitter Point" + busy + "}",
        "emitter Point" + busy +
            "} affector LinearForce { force_vector 3 -20 0 } affector DeflectorPlane { plane_point 0 -10 0; bounce 0.6 "
            "}",
        "emitter Box" + sized + "} affector LinearForce { force_vector 30 0 0; force_application average }",
        "emitter Point" + busy + "angle 1 } affector DirectionRandomiser { randomness 200; scope 0.5 }",
        "emitter Point" + busy + "} affector DirectionRandomiser { randomness 200; keep_velocity true }",
        "emitter Point" + busy + "} affector ColourFader { red -0.3; alpha -1 } affector Scaler { rate 40 }",
        "emitter Point" + busy +
            "colour 0 1 0.5 } affector ColourFader2 { red1 0.8; red2 -1; green2 -0.5; state_change 0.7 }",
        "emitter Point" + busy +
            "colour 0 0 0 } affector ColourInterpolator { time0 0; colour0 1 0 0 1; time1 0.5; colour1 0 1 0 1 }",
        "emit_emitter_quota 400; emitter Point" + busy +
            "emission_rate 100; name a; emit_emitter b } emitter Point { name b; emission_rate 12; time_to_live 2; "
            "angle 180; velocity 9 }"));

TEST(AsOgreSays, WhereDebiansLacksTheFeature) {
    const osg::ref_ptr<Effect> bursts =
        importClean(inLines("particle_system S { quota 900; texture_sheet_size 3 5; emitter Point { emission_rate 70; "
                            "duration -1; repeat_delay 2; direction 0 0 0 }"
                            "affector Scaler { scale_range 2 3 } affector TextureAnimator { texcoord_start 2; "
                            "texcoord_count 12; duration 4 } }"));
    EXPECT_EQ(particlesAt(bursts, 1.9).size(), 70U);
    const std::vector<Particle> later = particlesAt(bursts, 4.1);
    EXPECT_EQ(later.size(), 210U);
    EXPECT_EQ(momentsOf(later).spread, osg::Vec3d());
    EXPECT_NEAR(meanOf(later, [](const Particle& each) { return each.size; }), 250.0, 6.0);
    const Module& flipbook = *bursts->getEmitters()[0]->getModules().back();
    EXPECT_EQ(flipbook.getValues(), (std::map<std::string, Value>{
                                        {"columns", 5}, {"rows", 3}, {"first", 2}, {"count", 12}, {"perSecond", 3}}));
}

TEST_F(Corpus, EveryOgreSystemMatchesOgre) {
    int systems = 0;
    for (const char* name : {"Examples-Water", "Examples", "emitted_emitter", "smoke"}) {
        const std::string path = folder + "/ogre/" + name + ".particle";
        // Debian's Ogre has no TextureAnimator, and no bursts; a run of one step gives as many births. Points need a
        // render system.
        std::string script = std::regex_replace(
            readText(path), std::regex("affector TextureAnimator[^}]*\\}|point_rendering\\s+true"), "");
        script = std::regex_replace(script, std::regex("emission_rate\\s+100\\b([^}]*)duration\\s+-1"),
                                    "emission_rate 6001$1duration 0.016");
        for (const osg::ref_ptr<ParticleNode>& node :
             findParticleNodes(*makeNode(loadFile(path, osg::ref_ptr(new osgDB::Options("allSystems"))).object))) {
            const bool isFireworks = node->getName() == "Examples/Fireworks";
            expectAsInOgre(node->getEffect(), script, node->getName(), {3.5, isFireworks ? 6.5 : 7.0}, folder + "/ogre",
                           isFireworks ? 100000 : 4000);
            expectToSurviveSaving(*node->getEffect());
            ++systems;
        }
    }
    EXPECT_EQ(systems, 11);
}

} // namespace

} // namespace tests

#endif
