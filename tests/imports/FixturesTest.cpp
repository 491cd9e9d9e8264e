#include "imports/Imports.h"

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
        const TemporaryFolder folder;
        ASSERT_EQ(toString(saveFile(*loaded.object, folder / "again.osgt")), "");
        EXPECT_EQ(linesOf(readText(folder / "again.osgt")),
                  linesOf(readText(version1 + name.substr(0, name.size() - 1) + "t")))
            << name;
        EXPECT_FALSE(particlesAt(findParticleNodes(*makeNode(loaded.object)).at(0)->getEffect(), 0.5).empty()) << name;
    }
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
