#include "support/Effects.h"

#include <osgDB/ReadFile>

#include <algorithm>

namespace tests {
namespace {

class Links : public testing::Test {
protected:
    osg::ref_ptr<Effect> load(const std::string& body) {
        const LoadResult loaded = loadFile(folder.write("top.osgt", effectFile(body)));
        said = toString(loaded.diagnostics);
        return dynamic_cast<Effect*>(loaded.object.get());
    }

    void write(const std::string& name, const std::string& body) { folder.write(name, effectFile(body)); }

    void SetUp() override {
        write("parts/puff.osgt", R"(parameter size 1 range 0 10; parameter tint 1 1 1 1 range 0 1
            emitter ball { Burst { count 2; time 0.25 }; Lifetime { seconds 1 }; Size { width size }; Color { color tint.rgba }
                           BoxVelocity { velocity 0 0 -4 }; PlaneCollider { center 0 0 -1; response stick }; OnDeath { do emit; target ash } }
            emitter ash { Lifetime { seconds 9 }; Size { width curve(time 0: 0  10: 10)+speed } })");
    }

    TemporaryFolder folder;
    std::string said;
};

TEST_F(Links, PlayAFileAtAnOffsetFromATimeWithFormulasForItsParameters) {
    const osg::ref_ptr<Effect> effect = load(R"(parameter speed 2 range 0 4
        emitter a { origin 10 0 speed; start 2; Link { file "parts/puff.osgt" }; Pass { parameter size; to speed*2+1 }; Pass { parameter tint; to 1 0 0 1 } })");
    ASSERT_EQ(said, "");
    EXPECT_TRUE(particlesAt(effect, 2.2).empty());
    const std::vector<Particle> balls = particlesAt(effect, 3.0);
    ASSERT_EQ(balls.size(), 2U);
    EXPECT_EQ(effect->expandLinks()->getEmitters().at(balls[0].emitter)->getName(), "a/ball");
    EXPECT_TRUE(isNear(balls[0].position, {10, 0, 1}, 0.01));
    EXPECT_EQ(balls[0].size, 5.0F);
    EXPECT_EQ(balls[0].color, osg::Vec4f(1, 0, 0, 1));

    // Its time counts from its start, and its `speed` is still the particle's.
    const Particle ash = particlesAt(effect, 4.0).at(0);
    EXPECT_TRUE(isNear(ash.position, {10, 0, 1}, 0.01));
    EXPECT_NEAR(ash.size, 1.25, 0.02);
    Simulation simulation(effect);
    simulation.seek(4.0);
    EXPECT_EQ(simulation.getHash(), hashAt(effect, 4.0));
    simulation.advanceTo(13.0);
    EXPECT_TRUE(simulation.isFinished());
}

TEST_F(Links, NestAndFindEachFileBesideTheOneThatNamesIt) {
    write("parts/pair.osgt", R"(parameter big 1 range 0 5
        emitter left { origin -1 0 0; Link { file "puff.osgt" }; Pass { parameter size; to big*2 } }
        emitter right { origin 1 0 0; start 0.5; Link { file "puff.osgt" } })");
    const osg::ref_ptr<Effect> effect =
        load(R"(emitter a { origin 5 0 0; Link { file "parts/pair.osgt" }; Pass { parameter big; to 3 } })");
    ASSERT_EQ(said, "");
    const std::vector<Particle> all = particlesAt(effect, 1.0);
    ASSERT_EQ(all.size(), 4U);
    EXPECT_EQ(std::pair(all[0].position.x(), all[0].size), std::pair(4.0, 6.0F));
    EXPECT_EQ(std::pair(all[3].position.x(), all[3].size), std::pair(6.0, 1.0F));
}

TEST_F(Links, ATriggerPlaysOneAtEachEvent) {
    write(
        "spray.osgt",
        R"(emitter drops { Rate { perSecond curve(time 0: 0  1: 200); duration 1; delay 0.5; cycles 2; pause 0.5 }; Lifetime { seconds 20 }
            Size { width curve(time 0: 0  10: 10) } }
        emitter pops { origin 0 0 3; Burst { count 4; cycles 3; interval 0.2 }; Lifetime { seconds 20 } })");
    const osg::ref_ptr<Effect> effect = load(R"(
        emitter shells { Burst { count 1; cycles 3; interval 2 }; PointShape { center time 0 0 }; OnDeath { do emit; target boom } }
        emitter boom { origin 0 7 0; Link { file "spray.osgt" } })");
    ASSERT_EQ(said, "");
    std::map<std::pair<unsigned int, long>, int> counts;
    for (const Particle& each : particlesAt(effect, 10.0)) {
        const long shell = std::lround(each.position.x());
        ++counts[{each.emitter, shell}];
        EXPECT_TRUE(isNear(each.position, osg::Vec3d(shell, 7, each.emitter == 3 ? 3 : 0), 1e-3));
        if (each.emitter == 2) EXPECT_NEAR(each.size, 10.0 - each.age - (shell + 1.0), 0.02);
    }
    for (const long shell : {0, 2, 4}) {
        EXPECT_NEAR((counts[{2, shell}]), 200, 4);
        EXPECT_EQ((counts[{3, shell}]), 12);
    }
}

TEST_F(Links, EachPlayHasItsCollidersWithIt) {
    for (const std::string space : {"local", "world"}) {
        const osg::ref_ptr<Effect> effect =
            load("emitter { space " + space +
                 R"(; Burst { count 9 }; BoxShape { size 50 50 50 }; Set { value up; to position.z }
            PointShape { center up 0 up }; OnDeath { do emit; target b } }; emitter b { Link { file "parts/puff.osgt" } })");
        ASSERT_EQ(said, "");
        const std::vector<Particle> ashes = particlesAt(effect, 4.0);
        ASSERT_EQ(ashes.size(), 18U);
        for (const Particle& ash : ashes) EXPECT_NEAR(ash.position.z(), ash.position.x() - 1.0, 0.01);
    }
}

TEST_F(Links, APlayKeepsTheEffectsOwnTimesAndPlaces) {
    write(
        "pair.osgt",
        R"(emitter a { origin 0 3 7; Burst { count 1 }; Size { width min(height 99) }; OnTheWay { clock effect; duration 0.5; do emit; target b } }
        emitter b { origin 0 9 0; Burst { count 1 }; Lifetime { seconds 9 } })");
    const osg::ref_ptr<Effect> effect = load(R"(emitter { Burst { count 1 }; OnDeath { do emit; target b } }
        emitter b { start 2; Link { file "pair.osgt" } })");
    ASSERT_EQ(said, "");
    EXPECT_EQ(particlesAt(effect, 2.9).size(), 1U);
    std::map<long, int> countsByY;
    for (const Particle& each : particlesAt(effect, 3.8)) {
        ++countsByY[std::lround(each.position.y())];
        if (each.emitter == 2) EXPECT_NEAR(each.size, 7.0, 1e-3);
    }
    EXPECT_EQ(countsByY, (std::map<long, int>{{3, 6}, {9, 1}}));
}

TEST_F(Links, WhatIsValidAloneIsValidInManyLinks) {
    write("odd.osgt", R"(parameter p 2.5 range 0 4
        emitter a { Burst { count 1 }; Set { value c; to random(p 1)+integer(0 p) }; Size { width sqrt(p)-2 }; OnBirth { target b } }
        emitter b { Size { width parent.c } })");
    std::string body = "parameter c 0 range 0 1\n";
    for (int link = 0; link < 40; ++link) body += "emitter { Link { file \"odd.osgt\" } }\n";
    const std::vector<Particle> all = particlesAt(load(body), 0.5);
    ASSERT_EQ(said, "");
    ASSERT_EQ(all.size(), 80U);
    for (const Particle& each : all)
        EXPECT_TRUE(each.emitter % 2 == 0 ? each.size == 0.0F : each.size >= 1.0F) << each.size;
}

TEST_F(Links, TheEmittersRenderModulesActOnAllThatItLinksTo) {
    const osg::ref_ptr<Effect> effect =
        load(R"(emitter { Link { file "parts/puff.osgt" }; Resize { factor 3 }; Drag })");
    EXPECT_THAT(said, HasSubstr("this emitter's Drag does nothing to the linked effect"));
    EXPECT_EQ(particlesAt(effect, 0.5).at(0).size, 3.0F);
}

TEST_F(Links, ATriggerStartsOneThatIsOff) {
    const osg::ref_ptr<Effect> effect = load(R"(emitter fuse { OnTime { seconds 3; do enable; target later } }
        emitter later { enabled false; Link { file "parts/puff.osgt" } })");
    ASSERT_EQ(said, "");
    EXPECT_EQ(particlesAt(effect, 3.2).size(), 0U);
    EXPECT_EQ(particlesAt(effect, 3.3).size(), 2U);
}

TEST_F(Links, EveryPresetCanBeLinkedAndTheOneShotsPlayed) {
    for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/data/effects")) {
        if (entry.path().extension() != ".osgt") continue;
        const std::string link = "Link { file \"" + entry.path().generic_string() + "\" }";
        const osg::ref_ptr<Effect> alone = loadEffect(entry.path().string());
        const osg::ref_ptr<Effect> linked = load("prewarm " + alone->get("prewarm").toString() + "; step " +
                                                 alone->get("step").toString() + "; emitter { " + link + " }");
        ASSERT_EQ(said, "") << link;
        // A link has other random numbers.
        const auto meanCountOf = [](const Effect* effect) {
            double count = 0.0;
            for (std::uint32_t seed = 0; seed < 4; ++seed)
                count += static_cast<double>(particlesAt(effect, 0.5, seed).size()) / 4.0;
            return count;
        };
        const double count = meanCountOf(alone);
        EXPECT_NEAR(meanCountOf(linked), count, 0.1 * count + 4.0) << link;
        if (entry.path().stem() != "explosion" && entry.path().stem().string().rfind("impact", 0) != 0) continue;
        const osg::ref_ptr<Effect> played = load("emitter { Burst { count 5 }; SphereShape; " + link + " }");
        ASSERT_EQ(said, "") << link;
        double total = 0.0;
        for (std::uint32_t seed = 0; seed < 5; ++seed)
            total += static_cast<double>(particlesAt(alone, 0.5, seed).size());
        EXPECT_NEAR(particlesAt(played, 0.5).size(), total, 3.0 * std::sqrt(total)) << link;
    }
}

TEST_F(Links, AnEditOfTheFileShowsOnReloading) {
    const std::string body = R"(emitter { Link { file "parts/puff.osgt" } })";
    const Simulation kept(load(body));
    write("parts/puff.osgt", "emitter { Burst { count 7 } }");
    EXPECT_EQ(particlesAt(load(body), 0.5).size(), 7U);
}

TEST_F(Links, ASaveElsewhereKeepsThemAndPackingEmbedsThem) {
    const osg::ref_ptr<Effect> effect =
        load(R"(emitter a { start 1; Link { file "parts/puff.osgt" }; Pass { parameter size; to 3 } })");
    const TemporaryFolder other;
    ASSERT_EQ(toString(saveFile(*effect, other / "moved.osgt")), "");
    EXPECT_THAT(readText(other / "moved.osgt"), HasSubstr("parts/puff.osgt"));
    const std::uint64_t hash = hashAt(effect, 3.0);
    EXPECT_EQ(hashAt(loadEffect(other / "moved.osgt"), 3.0), hash);
    ASSERT_EQ(toString(saveFile(*effect, other / "packed.osgb",
                                osg::ref_ptr(new osgDB::Options("WriteImageHint=IncludeData")))),
              "");
    std::filesystem::remove(folder / "parts/puff.osgt");
    EXPECT_EQ(hashAt(loadEffect(other / "packed.osgb"), 3.0), hash);
}

TEST_F(Links, WhatCannotBeFollowedIsAnErrorAtItsLine) {
    write("loop.osgt", R"(emitter { Link { file "top.osgt" } })");
    write("bad.osgt", "\nemitter { Size { width -1 } }");
    write("endless.osgt", "emitter { Rate }");
    write("timed.osgt", "emitter { Rate; OnTime { do kill } }");
    write("rapid.osgt", "emitter { Burst { cycles 5; interval 0.01 } }");
    write("refill.osgt", "emitter { Refill }");
    for (int level = 0; level < 12; ++level) {
        const std::string link = "emitter { Link { file \"bomb" + std::to_string(level + 1) + ".osgt\" } }\n";
        write("bomb" + std::to_string(level) + ".osgt", level < 11 ? link + link + link : "emitter { Rate }");
    }
    for (
        const auto& [fields, cause] : std::map<std::string, std::string>{
            {R"(Link { file "none.osgt" })", "Link to 'none.osgt': no such file"},
            {R"(Link { file "loop.osgt" })", "a cycle: 'loop.osgt' links to 'top.osgt' links to 'loop.osgt'"},
            {R"(Link { file "bad.osgt" })", "bad.osgt:9: Size, width: -1 is out of range"},
            {R"(Link { file "bomb0.osgt" })", "too many emitters; allowed: 256"},
            {R"(Link { file "parts/puff.osgt" }; Pass { parameter sise })", "did you mean 'size'"},
            {R"(Link { file "parts/puff.osgt" }; Pass { parameter size; to 11 })", "11 is out of range"},
            {R"(Link { file "parts/puff.osgt" }; Pass { parameter tint; to 1 })", "needs 4 numbers, not 1"},
            {R"(Link "l" { file "timed.osgt" } }; emitter x { Link { file "timed.osgt" }; OnTime { do enable; target x })",
             "its OnTime has a fixed time"},
            {R"(Burst; Link { file "rapid.osgt" })", "more than once in a step"},
            {R"(Burst; Link { file "endless.osgt" })", "give this emitter a Lifetime"},
            {R"(Burst; Link { file "refill.osgt" })", "its Refill do not follow the time"}}) {
        const osg::ref_ptr<Effect> effect = load("emitter {\n" + fields + "\n}");
        EXPECT_THAT(said, testing::AllOf(HasSubstr("top.osgt:9: error"), HasSubstr(cause)));
        EXPECT_TRUE(particlesAt(effect, 1.0).empty());
    }
}

TEST_F(Links, APresetWorksWhenItIsCopiedAlone) {
    for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/data/effects")) {
        if (entry.path().extension() != ".osgt" || entry.path().stem() == "snow") continue;
        const TemporaryFolder alone;
        EXPECT_EQ(toString(loadFile(alone.write("copy.osgt", readText(entry.path().string()))).diagnostics), "")
            << entry.path();
    }
}

} // namespace
} // namespace tests
