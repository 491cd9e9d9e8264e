#include "support/Shell.h"

namespace tests {
namespace {

const std::string particleTool = "'" BUILD_DIR "/bin/particletool' ";

TEST(AFullDisk, LeavesTheOldOutputOfEachCommand) {
    for (const auto& [command, output] : {std::pair("convert effects/fire.osgt ", "old.osgt"),
                                          std::pair("run effects/fire.osgt --time 2 --dump ", "old.csv"),
                                          std::pair("render effects/fire.osgt -o ", "old.png"),
                                          std::pair("render effects/fire.osgt --frames 2 -o ", "old.webp")}) {
        const TemporaryFolder folder;
        folder.write(output, "the old file");
        // A write past this limit on a file's size fails as one to a full disk does.
        const Outcome outcome = runScript(folder, "trap '' XFSZ; ulimit -f 1; MESA_SHADER_CACHE_DISABLE=true " +
                                                      particleTool + command + output);
        EXPECT_EQ(outcome.status, 1) << command;
        EXPECT_THAT(outcome.error, HasSubstr(std::string(output) + ": error: cannot write it"));
        EXPECT_EQ(readText(folder / output), "the old file");
    }
}

TEST(AReadOnlyFile, IsNotConvertedOnTo) {
    const TemporaryFolder folder;
    std::filesystem::permissions(folder.write("old.osgt", "the old file"), std::filesystem::perms::owner_read);
    const Outcome outcome = runScript(folder, particleTool + "convert effects/fire.osgt old.osgt");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.error, HasSubstr("old.osgt: error: cannot write it: it is read-only"));
    EXPECT_EQ(readText(folder / "old.osgt"), "the old file");
}

TEST(AnInvalidEffect, IsConvertedButDoesNotPassTheCheck) {
    const TemporaryFolder folder;
    folder.write("a.osgt", effectFile("emitter { capacity 0; Rate }"));
    EXPECT_EQ(runScript(folder, particleTool + "convert a.osgt b.osgb").status, 0);
    for (const std::string command : {"check", "run --time 1"}) {
        const Outcome outcome = runScript(folder, particleTool + command + " b.osgb");
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.error, HasSubstr("capacity: 0 is out of range"));
    }
}

} // namespace
} // namespace tests
