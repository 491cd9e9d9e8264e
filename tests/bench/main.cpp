// Prints the table of docs/benchmark.md. With an argument, it runs only the groups of rows whose name contains it.
// With --card, it only names the graphics card.

#include "Rows.h"
#include "Stage.h"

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
    if (argc > 1 && std::string(argv[1]) == "--card") {
        std::printf("Card: %s\n", rendererName().c_str());
        return 0;
    }
    const std::vector<std::pair<std::string, void (*)()>> groups{{"crowd-fountains", compareCrowdOfFountains},
                                                                 {"crowd-fires", compareCrowdOfFires},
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
                                                                 {"terrain", compareTerrains},
                                                                 {"seek", measureSeeking},
                                                                 {"gpu", measureGpu},
                                                                 {"memory", measureMemory},
                                                                 {"sight", measureLinesOfSight},
                                                                 {"impacts", measureImpacts},
                                                                 {"resolution", measureReducedResolution},
                                                                 {"lighting", measureLighting},
                                                                 {"presets", measurePresets}};
    const auto isWanted = [&](const auto& group) { return argc < 2 || group.first.find(argv[1]) != std::string::npos; };
    if (std::none_of(groups.begin(), groups.end(), isWanted)) {
        std::fprintf(stderr, "particlebench: error: there is no group '%s'; the groups are", argv[1]);
        for (const auto& group : groups) std::fprintf(stderr, " %s", group.first.c_str());
        std::fprintf(stderr, "\n");
        return 2;
    }
    std::printf("%u cores; %s\n\n| measure | ours | peer | ratio | target |\n|---|---|---|---|---|\n",
                std::thread::hardware_concurrency(), rendererName().c_str());
    for (const auto& group : groups) {
        if (isWanted(group)) group.second();
        std::fflush(stdout);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "particlebench: error: %s\n", error.what());
    return 1;
}
