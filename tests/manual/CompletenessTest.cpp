#include "support/Effects.h"

#include <regex>
#include <sstream>

namespace tests {
namespace {

namespace fs = std::filesystem;

TEST(Pages, EachBlockOfCodeIsInATest) {
    std::string sources;
    for (const char* folder : {SOURCE_DIR "/tests/manual", SOURCE_DIR "/tests/viewer"})
        for (const fs::directory_entry& entry : fs::directory_iterator(folder))
            sources += readText(entry.path().string());
    std::istringstream blocks(MANUAL_BLOCKS);
    int count = 0;
    for (std::string block; blocks >> block; ++count)
        // The block for osgEarth needs that library, so examples/osgearth stands in for it.
        EXPECT_TRUE(block == "hosts1.inc" || sources.find("#include \"" + block + '"') != std::string::npos) << block;
    EXPECT_GT(count, 20);
}

TEST(Pages, TheEffectsOfFormulasAndLinksLoadAndPlay) {
    const TemporaryFolder folder;
    const osg::ref_ptr options = new osgDB::Options;
    options->setDatabasePath(SOURCE_DIR "/data");
    int count = 0;
    for (const char* page : {SOURCE_DIR "/docs/formulas.md", SOURCE_DIR "/docs/links.md"}) {
        const std::string text = readText(page);
        for (std::size_t start = text.find("```"); start != std::string::npos;
             start = text.find("```", start), ++count) {
            const std::size_t end = text.find("```", start + 3);
            const LoadResult loaded =
                loadFile(folder.write("page.osgt", effectFile(text.substr(start + 3, end - start - 3))), options);
            ASSERT_EQ(toString(loaded.diagnostics), "");
            Simulation simulation(dynamic_cast<Effect*>(loaded.object.get()));
            simulation.advanceTo(5.0);
            EXPECT_GT(simulation.getBornCount(), 50U) << page << start;
            EXPECT_EQ(toString(simulation.getDiagnostics()), "");
            start = end + 3;
        }
    }
    EXPECT_EQ(count, 4);
}

/// The anchors that GitHub gives to the page's headings, each between line breaks.
std::string anchorsOf(const fs::path& page) {
    static const std::regex punctuation("^#+ |[^a-z0-9 _-]");
    std::string anchors = "\n";
    std::istringstream lines(readText(page.string()));
    for (std::string line; std::getline(lines, line);) {
        if (line.rfind('#', 0) != 0) continue;
        for (char& letter : line) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        line = std::regex_replace(line, punctuation, "");
        std::replace(line.begin(), line.end(), ' ', '-');
        anchors += line + '\n';
    }
    return anchors;
}

TEST(Pages, EachLinkLeadsToAFileAndAHeading) {
    std::vector<fs::path> pages{SOURCE_DIR "/README.md"};
    for (const fs::directory_entry& entry : fs::directory_iterator(SOURCE_DIR "/docs"))
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    const std::regex link(R"(\]\(([^)#: ]*)#?([^): ]*)\))");
    int count = 0;
    for (const fs::path& page : pages) {
        const std::string text = readText(page.string());
        for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match, ++count) {
            const fs::path target = match->length(1) > 0 ? page.parent_path() / match->str(1) : page;
            EXPECT_TRUE(
                fs::exists(target) &&
                (match->length(2) == 0 || anchorsOf(target).find('\n' + match->str(2) + '\n') != std::string::npos))
                << page << " has " << match->str();
        }
    }
    EXPECT_GT(count, 100);
}

} // namespace
} // namespace tests
