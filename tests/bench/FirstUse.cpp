#include "Rows.h"
#include "Stage.h"
#include "support/Presets.h"

#include <array>
#include <cstdio>
#include <filesystem>

namespace bench {
namespace {

/// Sprites and compiled effects are kept, so each try needs a process of its own.
double timeFirstNodeInNewProcess(const std::string& preset) {
    const std::string command =
        "'" + std::filesystem::read_symlink("/proc/self/exe").string() + "' --first-node " + preset;
    std::FILE* const output = popen(command.c_str(), "r");
    std::array<char, 64> line{};
    const bool hasLine = output && std::fgets(line.data(), line.size(), output);
    if (!output || pclose(output) != 0 || !hasLine) throw std::runtime_error("cannot run " + command);
    return std::stod(line.data());
}

/// The slowest frame of those in which the presets first appear, one after another.
double timeSlowestAppearance(bool isPrepared) {
    const osg::ref_ptr root = new osg::Group;
    particleTools::Offscreen view(64, 36);
    view.viewer().setSceneData(root);
    view.setView({{0, -300, 30}, {}});
    std::vector<osg::ref_ptr<osgParticleLesson::Effect>> effects;
    effects.reserve(tests::presetNames.size());
    for (const std::string& name : tests::presetNames) effects.emplace_back(workloads::loadPreset(name)->getEffect());
    if (isPrepared) osgParticleLesson::prepareEffects(*root, effects);
    view.viewer().frame(0.0);
    double slowest = 0.0;
    int frame = 0;
    for (const osg::ref_ptr<osgParticleLesson::Effect>& effect : effects) {
        const osg::ref_ptr node = new osgParticleLesson::ParticleNode(effect);
        root->addChild(node);
        for (int count = 0; count < 6; ++count) {
            const double start = milliseconds();
            view.viewer().frame(++frame / 60.0);
            slowest = std::max(slowest, milliseconds() - start);
        }
        root->removeChild(node);
    }
    return slowest;
}

} // namespace

void timeFirstNode(const std::string& preset) {
    // This loads osgDB's plugins, as the host's own models would.
    ourFountain(100);
    const double start = milliseconds();
    workloads::loadPreset(preset);
    std::printf("%f\n", milliseconds() - start);
}

void measureFirstUse() {
    std::vector<std::pair<double, std::string>> times;
    for (const std::string& name : tests::presetNames) {
        std::vector<double> tries(5);
        std::generate(tries.begin(), tries.end(), [&] { return timeFirstNodeInNewProcess(name); });
        times.emplace_back(quantileOf(tries, 0.5), name);
    }
    std::sort(times.begin(), times.end());
    std::printf(
        "| the first node of the slowest preset, `%s` | %.3g ms | of the median preset: %.3g ms | | 20 ms at most |\n",
        times.back().second.c_str(), times.back().first, times[times.size() / 2].first);
    const double unprepared = timeSlowestAppearance(false);
    printRatio("slowest frame as each preset first appears, after `prepareEffects()`", "without it",
               {timeSlowestAppearance(true), unprepared}, "none");
}

} // namespace bench
