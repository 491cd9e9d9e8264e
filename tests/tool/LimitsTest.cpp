#include "support/Shell.h"

#include <unistd.h>

#include <array>

namespace tests {

namespace {

class Limits : public testing::Test {
protected:
    /// With 2 GB of address space, and 20 s of the processor. Debug builds get more, and sanitizers need all addresses.
    Outcome capped(const std::string& arguments, const std::string& before = {}) {
#ifndef NDEBUG
        const std::string caps = "ulimit -t 200; ";
#else
        const std::string caps = "ulimit -t 20 -v 2000000; ";
#endif
        return runScript(folder, caps + before + "'" BUILD_DIR "/bin/particletool' " + arguments);
    }

    static std::string repeated(const std::string& text, std::size_t times) {
        std::string all;
        while (times-- > 0) all += text;
        return all;
    }

    TemporaryFolder folder;
};

TEST_F(Limits, PastThemComesAQuickRefusal) {
    const std::vector<std::array<std::string, 3>> cases{
        {"a.osgt", effectFile("emitter { capacity 16777217 }"), "allowed: 1 to 16777216"},
        {"a.osgt", effectFile("step 1e-12"), "allowed: 0.001 to 1"},
        {"a.osgt", effectFile(repeated("emitter { }\n", 257)), "allowed: 256"},
        {"a.osgt", effectFile(repeated("emitter {\n", 100000)), "allowed: 256"},
        {"a.particle", "system A { " + std::string(65U << 20U, ' ') + "}", "allowed: 64 MiB"},
        {"a.particle", "system A " + repeated("{ a ", 65), "allowed: 64 levels"},
        {"a.particle", "system A { " + repeated("a 1 ", 2100000), "allowed: 4000000"},
        {"a.particle", "system A { " + repeated("emitter Point { }\n", 50000), "allowed: 256"}};
    for (const auto& [name, text, message] : cases) {
        folder.write(name, text);
        const Outcome outcome = capped("check " + name);
        EXPECT_EQ(outcome.status, 1) << message;
        EXPECT_THAT(outcome.error, testing::AllOf(HasSubstr(name + ":"), HasSubstr(message)));
    }
}

TEST_F(Limits, AnEffectThatOutgrowsMemoryWarnsOfDroppedBirths) {
    folder.write(
        "a.osgt",
        effectFile("emitter { capacity 16777216; Burst { count 16777216 }; RadialVelocity; Trails { points 64 } }"));
    const Outcome outcome = capped("run a.osgt --time 0.02");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.error, HasSubstr("has dropped births"));
}

TEST_F(Limits, AHugeSeekAtATinyStepWithAHugeRateDoesNotHang) {
    for (const char* emitter :
         {"Rate { perSecond 1e9 }; Lifetime { seconds 1e9 }",
          "Burst { count 1e9; cycles 0; interval 0.001 }; Lifetime { seconds 1e9 }",
          "Rate { perSecond 1e9; duration 1e-9; cycles 0; pauseSpread 1e-9 }; Lifetime { seconds 1e9 }",
          "Refill; OnTheWay { perSecond 1e6; count 1e6; do emit; target e }"}) {
        folder.write("huge.osgt",
                     effectFile(std::string("step 0.001\nprewarm 1e9\nemitter e { capacity 1000; ") + emitter + " }"));
        const Outcome outcome = capped("run huge.osgt --seek --time 1e9");
        EXPECT_EQ(outcome.status, 0) << emitter << outcome.error;
    }
}

TEST_F(Limits, AFullDiskOrAKillDuringASaveLeavesTheOldFile) {
    const std::string old = effectFile("seed 1");
    folder.write("kept.osgt", old);
    // Past a limit on the size of files, a write fails if the signal is ignored, and kills the program if not.
    const Outcome full = capped("convert effects/explosion.osgt kept.osgt", "ulimit -f 1; trap '' XFSZ; ");
    EXPECT_THAT(full.error, HasSubstr("kept.osgt: error: cannot write it"));
    EXPECT_EQ(readText(folder / "kept.osgt"), old);
    EXPECT_GT(capped("convert effects/explosion.osgt kept.osgt; exit $?", "ulimit -f 1 -c 0; ").status, 128);
    EXPECT_EQ(readText(folder / "kept.osgt"), old);
}

TEST_F(Limits, AReadOnlyFolderKeepsItsFile) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate");
    const std::string path = folder.write("locked/kept.osgt", "old");
    ASSERT_EQ(toString(saveFile(*effect, folder / "loads the plugin.osgt")), "");
    std::filesystem::permissions(path, static_cast<std::filesystem::perms>(0666));
    std::filesystem::permissions(folder / "locked", static_cast<std::filesystem::perms>(0555));
    const bool wasRoot = geteuid() == 0 && seteuid(65534) == 0;
    const Diagnostics diagnostics = saveFile(*effect, path);
    ASSERT_TRUE(!wasRoot || seteuid(0) == 0);
    std::filesystem::permissions(folder / "locked", static_cast<std::filesystem::perms>(0755));
    EXPECT_THAT(toString(diagnostics), HasSubstr("kept.osgt: error: cannot write it: Permission denied"));
    EXPECT_EQ(readText(path), "old");
}

TEST_F(Limits, AwkwardNamesStayText) {
    const std::string name = "=SUM(1,2) \"a\" 'b'\n} */ #error <b>&amp;\\";
    const osg::ref_ptr<Effect> effect =
        parseEffect("emitter { capacity 200; sorted false; Rate; Burst; Drag { enabled false }; OnAge { do apply } }");
    EmitterConfig& emitter = *effect->getEmitters()[0];
    effect->setName(name);
    effect->set("description", name);
    effect->setParameters({{"gain", 1.0, 0.0, 1.0, name}});
    emitter.setName(name);
    emitter.getModules()[1]->set("action", name);
    emitter.getModules()[2]->setName(name);
    emitter.getModules()[3]->set("target", name);
    for (const std::string file : {"odd.osgt", "odd.osgb", "odd.osgx"}) {
        ASSERT_EQ(toString(saveFile(*effect, folder / file)), "");
        const osg::ref_ptr<Effect> read = loadEffect(folder / file);
        for (const std::string& text : {read->getName(), read->get("description").text, read->getParameters()[0].help,
                                        read->getEmitters()[0]->getName(), read->getActions()[0],
                                        read->getEmitters()[0]->getModules()[2]->getName()})
            EXPECT_EQ(text, name) << file;
    }
    const Outcome outcome = runScript(
        folder,
        "set -e; tool='" BUILD_DIR
        "/bin/particletool'; \"$tool\" check odd.osgt; \"$tool\" run odd.osgt --time 1 --backend gpu --dump all.csv");
    EXPECT_EQ(outcome.error, "");
    EXPECT_EQ(std::count(outcome.out.begin(), outcome.out.end(), '\n'), 2);
    EXPECT_THAT(outcome.out, HasSubstr("\n{\"time\":1.0,\"backend\":\"gpu\",\"count\":100,"));
    EXPECT_EQ(readText(folder / "all.csv").find_first_of("=\""), std::string::npos);
}

} // namespace

} // namespace tests
