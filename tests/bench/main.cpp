// Prints the table of docs/benchmark.md. With an argument, it runs only the groups of rows whose name contains it.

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
    std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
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
    const std::vector<std::pair<std::string, void (*)()>> groups{
        {"update-100k", compareAt100k}, {"update-1m", compareAt1m},
        {"update-nodes", compareNodes}, {"fused", compareWithFusedLoop},
        {"ogre", compareWithOgre},      {"converted", compareConverted},
        {"sorted", compareSorting},     {"frames", compareFrames},
        {"creation", compareCreation},  {"loading", measureLoading},
        {"idle", measureIdling},        {"terrain", compareTerrains},
        {"seek", measureSeeking},       {"gpu", measureGpuStep},
        {"memory", measureMemory},      {"allocations", measureAllocations},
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
