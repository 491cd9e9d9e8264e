#include "imports/Imports.h"
#include "support/SceneHashes.h"

#include <set>
#include <sstream>

namespace tests {

namespace {

const std::string version1 = SOURCE_DIR "/tests/fixtures/version1/";

/// Without their spaces, and but for those that say how the file was written.
std::multiset<std::string> linesOf(const std::string& text) {
    std::multiset<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream >> std::ws, line);)
        if (line[0] != '#' && line.rfind("FormatVersion", 0) != 0)
            lines.insert(line.substr(0, line.find_last_not_of(' ') + 1));
    return lines;
}

/// Expects the object from that file to be saved with the lines of the .osgt file beside it.
void expectToSaveAsItsText(const osg::Object& object, const std::string& path) {
    const TemporaryFolder folder;
    ASSERT_EQ(toString(saveFile(object, folder / "again.osgt")), "");
    EXPECT_EQ(linesOf(readText(folder / "again.osgt")), linesOf(readText(path.substr(0, path.size() - 1) + "t")))
        << path;
}

TEST(Version1, OpensWholeInEveryEncoding) {
    for (const std::string name :
         {"scene.osgt", "scene.osgb", "scene.osgx", "effect.osgt", "emitter.osgt", "hooked.osgt", "hooked.osgb"}) {
        const LoadResult loaded = loadFile(version1 + name);
        // They hold every module, a few to an emitter, and get warnings for those that replace one another.
        ASSERT_FALSE(hasErrors(loaded.diagnostics)) << toString(loaded.diagnostics);
        for (const Diagnostic& each : loaded.diagnostics)
            EXPECT_THAT(each.message,
                        testing::ContainsRegex(
                            "replaces|does nothing|have no|cannot|used only with|need a texture|in spite of"));
        expectToSaveAsItsText(*loaded.object, version1 + name);
        EXPECT_FALSE(particlesAt(findParticleNodes(*makeNode(loaded.object)).at(0)->getEffect(), 0.5).empty()) << name;
    }
}

TEST(Version2, OpensWholeInEveryEncoding) {
    const std::string version2 = SOURCE_DIR "/tests/fixtures/version2/";
    for (const std::string name :
         {"scene.osgt", "scene.osgb", "scene.osgx", "effect.osgt", "emitter.osgt", "globe.osgt", "globe.osgb"}) {
        const LoadResult loaded = loadFile(version2 + name);
        ASSERT_EQ(toString(loaded.diagnostics), "");
        expectToSaveAsItsText(*loaded.object, version2 + name);
    }
}

TEST(Releases, TheScriptOfTheFirstGivesTheParticlesThatItGave) {
    const LoadResult loaded = importFile(SOURCE_DIR "/tests/fixtures/shipped1.0/effects/snow.particle");
    ASSERT_TRUE(loaded.object) << toString(loaded.diagnostics);
    EXPECT_EQ(describePlay(loaded.object), "120 b0e7cd2ec647a497");
}

/// Expects an error that names the file, or an effect that runs.
void expectErrorOrEffect(const std::string& path) {
    const LoadResult loaded = importFile(path);
    const osg::ref_ptr<osg::Node> scene = makeNode(loaded.object);
    if (!loaded.object) ASSERT_THAT(toString(loaded.diagnostics), testing::AllOf(HasSubstr(path), HasSubstr("error")));
    for (const osg::ref_ptr<ParticleNode>& node :
         scene ? findParticleNodes(*scene) : std::vector<osg::ref_ptr<ParticleNode>>()) {
        node->advance(0.1);
        ASSERT_FALSE(hasErrors(node->getDiagnostics()));
    }
}

TEST(ShippedFiles, CutShortAtALineGiveAnErrorOrAnEffect) { forEachCutFile(TemporaryFolder(), expectErrorOrEffect); }

TEST(Findings, OfTheFuzzersGiveAnErrorOrAnEffect) {
    for (const char* folder : {SOURCE_DIR "/tests/fixtures/findings", SOURCE_DIR "/tests/fuzz/seeds"})
        for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder))
            expectErrorOrEffect(entry.path().string());
}

} // namespace

} // namespace tests
