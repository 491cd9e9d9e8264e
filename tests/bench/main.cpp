// Prints the tables of docs/benchmark.md.

#include "Rows.h"
#include "Stage.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <thread>

namespace bench {
namespace {

std::string rendererName() {
    particleTools::Offscreen offscreen(1, 1);
    offscreen.viewer().getCamera()->getGraphicsContext()->makeCurrent();
    const auto text = [](GLenum name) { return std::string(reinterpret_cast<const char*>(glGetString(name))); };
    std::string name = text(GL_RENDERER) + ", from " + text(GL_VENDOR) + ", OpenGL " + text(GL_VERSION);
    offscreen.viewer().getCamera()->getGraphicsContext()->releaseContext();
    return name;
}

} // namespace

void useTable(const std::vector<std::string>& headings) {
    static std::vector<std::string> current;
    if (std::exchange(current, headings) == headings) return;
    std::printf("\n|");
    for (const std::string& heading : headings) std::printf(" %s |", heading.c_str());
    std::printf("\n|");
    for (std::size_t column = 0; column < headings.size(); ++column) std::printf("---|");
    std::printf("\n");
}

void printRatio(const std::string& measure, const char* peer, const std::vector<double>& times, const char* target) {
    std::printf("| %s | %.3g ms | %s: %.3g ms | %.2f× | %s |\n", measure.c_str(), times[0], peer, times[1],
                times[1] / times[0], target);
}

void printCost(const std::string& measure, const char* peer, const std::vector<double>& times, const char* target) {
    std::printf("| %s | %.3g ms | %s: %.3g ms | costs %.2f× | %s |\n", measure.c_str(), times[0], peer, times[1],
                times[0] / times[1], target);
}

} // namespace bench

int main(int argc, char** argv) try {
    using namespace bench;
    std::string wanted;
    std::string pictures;
    std::string firstPreset;
    bool namesCard = false;
    CLI::App options("Compares osgParticleLesson with osgParticle.", "particlebench");
    options.add_option("GROUP", wanted, "Runs only the groups of rows whose name contains this, such as 'headline'");
    options.add_option("--pictures", pictures, "Saves a picture of each yard, field and battle in this folder")
        ->type_name("FOLDER");
    options.add_flag("--card", namesCard, "Only names the graphics card");
    options.add_option("--first-node", firstPreset, "Only times the first node of that preset")->type_name("PRESET");
    CLI11_PARSE(options, argc, argv);
    if (!firstPreset.empty()) {
        timeFirstNode(firstPreset);
        return 0;
    }
    if (namesCard) {
        std::printf("Card: %s\n", rendererName().c_str());
        return 0;
    }
    const std::vector<std::pair<std::string, void (*)()>> groups{{"headline", measureHeadline},
                                                                 {"airways", measureAirways},
                                                                 {"yards", measureYards},
                                                                 {"fields", measureFields},
                                                                 {"growth", measureGrowth},
                                                                 {"every-particle", compareWholeYards},
                                                                 {"scenery", measureScenery},
                                                                 {"replay", measureReplays},
                                                                 {"marks", measureMarks},
                                                                 {"air-wind", measureWinds},
                                                                 {"air-supplied", measureSupply},
                                                                 {"air-lines", measureSightings},
                                                                 {"formulas", measureFormulas},
                                                                 {"fountains", compareCrowdOfFountains},
                                                                 {"large-100k", compareAt100k},
                                                                 {"large-1m", compareAt1m},
                                                                 {"sorted", compareSorting},
                                                                 {"converted", compareConverted},
                                                                 {"frames", compareFrames},
                                                                 {"fused", compareWithFusedLoop},
                                                                 {"creation", compareCreation},
                                                                 {"reloading", measureReloading},
                                                                 {"big-files", measureLoading},
                                                                 {"idle", measureIdling},
                                                                 {"scaling", measureScaling},
                                                                 {"terrain", compareTerrains},
                                                                 {"seek", measureSeeking},
                                                                 {"gpu", measureGpu},
                                                                 {"memory", measureMemory},
                                                                 {"sight", measureLinesOfSight},
                                                                 {"impacts", measureImpacts},
                                                                 {"resolution", measureReducedResolution},
                                                                 {"driver-stream", measureStreamCopy},
                                                                 {"driver-gpu", measureGpuCrowds},
                                                                 {"first-use", measureFirstUse},
                                                                 {"lighting", measureLighting},
                                                                 {"presets", measurePresets}};
    const auto isWanted = [&](const auto& group) { return group.first.find(wanted) != std::string::npos; };
    if (std::none_of(groups.begin(), groups.end(), isWanted)) {
        std::fprintf(stderr, "particlebench: error: there is no group '%s'; the groups are", wanted.c_str());
        for (const auto& group : groups) std::fprintf(stderr, " %s", group.first.c_str());
        std::fprintf(stderr, "\n");
        return 2;
    }
    setPictureFolder(pictures);
    std::printf("%u cores; %s\n", std::thread::hardware_concurrency(), rendererName().c_str());
    for (const auto& group : groups) {
        if (!isWanted(group)) continue;
        const bool hasOwnTable = group.second == measureHeadline || group.second == measureAirways ||
                                 group.second == measureYards || group.second == measureFields;
        if (!hasOwnTable) useTable({"measure", "ours", "peer", "ratio", "target"});
        group.second();
        std::fflush(stdout);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "particlebench: error: %s\n", error.what());
    return 1;
}
