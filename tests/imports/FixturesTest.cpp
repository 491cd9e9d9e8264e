#include "imports/Imports.h"
#include "imports/ParticleFigures.h"

#include <set>
#include <sstream>

namespace tests {

namespace {

const std::string version1 = SOURCE_DIR "/tests/fixtures/version1/";

/// Without their spaces, and but for those that say how the file was written or state a default. OSG's lines on display
/// lists depend on its build.
std::multiset<std::string> linesOf(const std::string& text) {
    std::multiset<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream >> std::ws, line);)
        if (line[0] != '#' && line.rfind("FormatVersion", 0) != 0 && line.rfind("findsGlobe true", 0) != 0 &&
            line.find("DisplayList ") == std::string::npos)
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

TEST(Version2, KeepsFindsGlobeTrue) {
    EXPECT_TRUE(loadEffect(SOURCE_DIR "/tests/fixtures/version2/effect.osgt")->get("findsGlobe").toFlag());
}

/// Expects the figures that a release gave, within five standard errors of the difference and 1% of the spread.
void expectFiguresOfRelease(std::istream& listed, const Figures& now) {
    Figures then;
    for (Estimate& each : then) listed >> each.mean >> each.error;
    for (std::size_t which = 0; which < then.size(); ++which) {
        const double scale = then[which == 0 ? 0 : 4 + (which - 1) % 3].mean;
        EXPECT_NEAR(now[which].mean, then[which].mean, 5.0 * std::sqrt(2.0) * then[which].error + 0.01 * scale + 1e-4)
            << "figure " << which;
    }
}

TEST(SavedFiles, KeepTheCountMeanAndSpreadOfTheirParticles) {
    const std::string folder = SOURCE_DIR "/tests/fixtures/";
    std::istringstream listed(readText(folder + "figures.txt"));
    int files = 0;
    std::size_t emitters = 0;
    for (std::string name; listed >> name >> emitters; ++files) {
        const std::vector<Figures> now = measureFigures(folder + name);
        ASSERT_EQ(now.size(), emitters) << name;
        for (std::size_t emitter = 0; emitter < emitters; ++emitter) {
            SCOPED_TRACE(name + ", emitter " + std::to_string(emitter));
            expectFiguresOfRelease(listed, now[emitter]);
        }
    }
    EXPECT_EQ(files, 24);
}

TEST(SavedFiles, AreWrittenInTheNewestVersionWhateverTheyUse) {
    const TemporaryFolder folder;
    ASSERT_EQ(toString(saveFile(*loadFile(version1 + "scene.osgt").object, folder / "again.osgt")), "");
    EXPECT_THAT(
        readText(folder / "again.osgt"),
        testing::AllOf(HasSubstr("FormatVersion 3"), testing::Not(testing::ContainsRegex("FormatVersion [^3]"))));
}

TEST(SavedFiles, TakeANewerFieldUnderAnOlderVersion) {
    const TemporaryFolder folder;
    std::string text = effectFile("seedFromPlace true; parameter tint 1 1 1 1 range 0 1; emitter { Rate; Light }");
    text.replace(text.find("FormatVersion 3"), 15, "FormatVersion 1");
    EXPECT_TRUE(loadEffect(folder.write("old.osgt", text))->get("seedFromPlace").toFlag());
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
