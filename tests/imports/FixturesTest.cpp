#include "imports/Imports.h"
#include "imports/ParticleFigures.h"

#include <osgParticleLesson/Surroundings.h>

#include <osgDB/ReadFile>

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

TEST(Version1, HasAnAtSignForEachLineBreakOfAHook) {
    const TemporaryFolder folder;
    std::string text = readText(version1 + "hooked.osgt");
    text.insert(text.find("float hookDistance"), "// Two lines.@");
    const osg::ref_ptr node = osgDB::readRefNodeFile(folder.write("old.osgt", text));
    EXPECT_THAT(getShaderHook(*node->getStateSet()).depth, testing::StartsWith("// Two lines.\nfloat"));
}

const std::string version3 = SOURCE_DIR "/tests/fixtures/version3/";

TEST(Version3, OpensWholeInEveryEncoding) {
    // A link keeps its text only when it is saved beside its file.
    const TemporaryFolder folder;
    std::filesystem::copy(version3, folder / "");
    int files = 0;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(version3)) {
        const std::string name = entry.path().filename().string();
        const LoadResult loaded = loadFile(folder / name);
        ASSERT_TRUE(loaded.object) << toString(loaded.diagnostics);
        EXPECT_EQ(!loaded.diagnostics.empty(), name == "invalid.osgt") << toString(loaded.diagnostics);
        ASSERT_FALSE(hasErrors(saveFile(*loaded.object, folder / "again.osgt")));
        EXPECT_EQ(linesOf(readText(folder / "again.osgt")),
                  linesOf(readText(version3 + entry.path().stem().string() + ".osgt")))
            << name;
        ++files;
    }
    EXPECT_EQ(files, 11);
}

TEST(Version3, KeepsTheMeaningOfItsSettings) {
    const osg::ref_ptr root = osgDB::readRefFile<osg::Group>(version3 + "scene.osgb");
    ASSERT_TRUE(root);
    EXPECT_EQ(getDetail(*root->getStateSet()), 0.5);
    EXPECT_EQ(getDetail(*root->getChild(0)->getStateSet()), INFINITY);
    EXPECT_EQ(getTakesMarks(*root->getChild(2)->getStateSet()), false);
    EXPECT_THAT(getShaderHook(*root->getStateSet()).fragment,
                testing::StartsWith("// @brief Halves the \"light\".\nvoid"));
    EXPECT_EQ(getScenery(*root), root->getChild(2));
    EXPECT_TRUE(isNear(getWindField(*root)->sample({0, 0, 50}), {4, 4, 0.25}, 1e-5));
    const osg::ref_ptr<ParticleNode> stopped = findParticleNodes(*root).at(1);
    EXPECT_TRUE(stopped->isStopped());
    EXPECT_EQ(stopped->getCollider("wall"), root->getChild(2));

    // The winds count up from 0 to 15, so the middle of the grid has their mean.
    const osg::ref_ptr grid = osgDB::readRefFile<WindField>(version3 + "wind.osgb");
    EXPECT_TRUE(isNear(grid->sample({10.25, 45.5, 750}, 1800), {7.5, -3.75, 0.125}, 1e-4));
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
    EXPECT_EQ(files, 27);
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
