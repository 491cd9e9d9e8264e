#include "support/Effects.h"
#include "support/SceneHashes.h"

namespace tests {
namespace {

/// Each line of the list has a file, and what describePlay() gave for it in that release on x86-64 Linux.
void expectTheSameParticles(const std::string& list, int files) {
    const std::string folder = SOURCE_DIR "/tests/fixtures/";
    std::istringstream lines(readText(folder + list));
    int played = 0;
    for (std::string name, expected; lines >> name >> std::ws && std::getline(lines, expected); ++played) {
        const LoadResult loaded = loadFile(folder + name);
        ASSERT_TRUE(loaded.object) << toString(loaded.diagnostics);
        EXPECT_EQ(describePlay(loaded.object), expected) << name;
    }
    EXPECT_EQ(played, files);
}

TEST(Releases, TheFilesOfTheFirstGiveTheParticlesThatItGave) { expectTheSameParticles("shipped1.0/hashes.txt", 19); }

TEST(Releases, TheFilesOfFormatVersion2GiveTheParticlesThatTheyGave) {
    expectTheSameParticles("version2/hashes.txt", 3);
}

} // namespace
} // namespace tests
