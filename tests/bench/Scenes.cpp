// The yard, the field and the battle, against the yardstick.

#include "Rows.h"
#include "Stage.h"

#include <osgParticleLesson/internal/WorkCounts.h>

#include <osgDB/WriteFile>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>

namespace bench {
namespace {

using workloads::Crowd;
using workloads::Workload;

std::string pictureFolder;

/// A scene's frames, and those of the same scene with no particles.
struct Contestant {
    void takeTurn() {
        for (const FrameTime& time : timeTurn(stage)) frames.push_back(time);
        for (const FrameTime& time : timeTurn(empty)) emptyFrames.push_back(time);
    }

    /// What the particles added to that part of each frame.
    std::vector<double> costs(double FrameTime::*part = &FrameTime::all) const {
        double withoutParticles = 0.0;
        for (const FrameTime& time : emptyFrames)
            withoutParticles += time.*part / static_cast<double>(emptyFrames.size());
        std::vector<double> added;
        added.reserve(frames.size());
        for (const FrameTime& time : frames) added.push_back(time.*part - withoutParticles);
        return added;
    }

    Stage& stage;
    Stage& empty;
    std::vector<FrameTime> frames{};
    std::vector<FrameTime> emptyFrames{};
};

/// osgParticle's yard of 1,000 moving fountains.
struct Yardstick {
    Stage stage{osgParticleFountain, 100, 1000};
    Stage empty{noFountain, 0, 1000};
};

/// What one frame asks of the library and of GL.
struct FrameCounts {
    explicit FrameCounts(Stage& stage) {
        // The work of frames differs, so up to 12 are averaged.
        constexpr double mostMilliseconds = 500.0;
        const double start = milliseconds();
        int frames = 0;
        const osgParticleLesson::internal::WorkCounts work = osgParticleLesson::internal::countWork([&] {
            for (; frames < 12 && milliseconds() - start < mostMilliseconds; ++frames)
                draws += static_cast<double>(stage.countGlCalls().draws());
        });
        draws /= frames;
        launches = static_cast<double>(work.kernelLaunches) / frames;
        bytes = static_cast<double>(work.bytesUploaded) / frames;

        constexpr GLenum verticesSubmitted = 0x82EE;
        vertices = stage.countWithQuery(verticesSubmitted, [&] { whole = stage.wholeFrame(); });
        // The driver compiles shaders in the first whole frame, which matters unless the frame takes many seconds.
        if (whole.all < 5000.0) whole = stage.wholeFrame();
    }

    double draws = 0.0;
    double launches = 0.0;
    double bytes = 0.0;
    double vertices = 0.0;
    FrameTime whole;
};

/// A whole number, with commas between its thousands.
std::string grouped(double number) {
    std::string text = std::to_string(std::llround(number));
    for (int end = static_cast<int>(text.size()) - 3; end > (number < 0.0 ? 1 : 0); end -= 3) text.insert(end, ",");
    return text;
}

std::string inMilliseconds(double time) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.1f", time);
    return (time < 100.0 ? text.data() : grouped(time)) + " ms";
}

/// Throws if an effect is not playing in full.
std::size_t countParticles(osg::Node& root) {
    std::size_t alive = 0;
    for (const osg::ref_ptr<osgParticleLesson::ParticleNode>& node : osgParticleLesson::findParticleNodes(root)) {
        if (const osgParticleLesson::Diagnostics found = node->getDiagnostics(); hasErrors(found))
            throw std::runtime_error(toString(found));
        if (!node->getSimulation().isExact()) throw std::runtime_error(node->getName() + " is behind the clock");
        alive += node->getSimulation().getCount();
    }
    if (alive == 0) throw std::runtime_error("a scene has no particles");
    return alive;
}

void savePicture(const Stage& stage, const std::string& name) {
    if (pictureFolder.empty()) return;
    const std::string path = (std::filesystem::path(pictureFolder) / (name + ".png")).string();
    if (!osgDB::writeImageFile(*stage.picture(), path)) throw std::runtime_error("cannot write " + path);
}

/// Prints a row. `name` is that of its picture.
void measureScene(const std::string& title, const std::string& name, Stage& stage, Stage& empty, Yardstick& yardstick) {
    // Two seconds of frames are timed. A row that is too slow for that stops early, after at least two turns.
    constexpr int mostTurns = 12;
    constexpr double mostMilliseconds = 4000.0;
    Contestant ours{stage, empty};
    Contestant theirs{yardstick.stage, yardstick.empty};
    const double start = milliseconds();
    for (int turn = 0; turn < 2 || (turn < mostTurns && milliseconds() - start < mostMilliseconds); ++turn) {
        ours.takeTurn();
        if (turn % 2 == 0) theirs.takeTurn();
    }
    yardstick.stage.verify();
    const std::size_t alive = countParticles(stage.root());
    const FrameCounts without(empty);
    const FrameCounts with(stage);
    savePicture(stage, name);

    useTable({"scene", "mean frame", "yardstick", "ratio", "95th percentile", "update and cull", "particles",
              "vertices", "kernel launches", "bytes uploaded", "draw calls", "whole frame", "buffer copies"});
    const double mean = meanOf(ours.costs());
    const double peer = meanOf(theirs.costs());
    std::printf("| %s | %s | %s | %.2g× |", title.c_str(), inMilliseconds(mean).c_str(), inMilliseconds(peer).c_str(),
                peer / mean);
    for (const std::string& cell :
         {inMilliseconds(quantileOf(ours.costs(), 0.95)), inMilliseconds(meanOf(ours.costs(&FrameTime::updateAndCull))),
          grouped(static_cast<double>(alive)), grouped(with.vertices - without.vertices), grouped(with.launches),
          grouped(with.bytes), glCalls::areCounted() ? grouped(with.draws - without.draws) : "not counted",
          inMilliseconds(with.whole.all - without.whole.all), inMilliseconds(with.whole.copies)})
        std::printf(" %s |", cell.c_str());
    std::printf("\n");
    std::fflush(stdout);
}

/// Prints a row for each endless preset that `only` names, or for all if it is empty.
void measureCrowds(const std::string& scene, Workload (*make)(const workloads::CopyMaker&, const Crowd&),
                   Yardstick& yardstick, const std::vector<std::string>& only = {}) {
    for (const auto& [preset, crowd] : workloads::endlessPresets()) {
        if (!only.empty() && std::find(only.begin(), only.end(), preset) == only.end()) continue;
        Stage stage(make([name = preset] { return loadPreset(name); }, crowd));
        Stage empty(make([] { return new osg::Group; }, crowd));
        const double pace = make == workloads::makeYard ? crowd.speedInYard() : crowd.speed;
        const std::string speed = pace > 1.0 ? " at " + grouped(pace) + " m/s" : "";
        measureScene(scene + " of " + grouped(crowd.copies) + " `" + preset + "`" + speed, scene + "-" + preset, stage,
                     empty, yardstick);
    }
}

} // namespace

void setPictureFolder(const std::string& folder) {
    if (!folder.empty()) std::filesystem::create_directories(folder);
    pictureFolder = folder;
}

void measureHeadline() {
    Yardstick yardstick;
    {
        Stage fountains(ourFountain, 100, 1000);
        measureScene("yard of 1,000 fountains", "yard-fountains", fountains, yardstick.empty, yardstick);
        fountains.verify();
        fountains.verifyAllAreDrawn();
    }
    measureCrowds("yard", workloads::makeYard, yardstick, {"fire", "smoke"});
    measureCrowds("field", workloads::makeField, yardstick, {"fire", "smoke"});
    using View = workloads::BattleView;
    for (const auto& [view, name] :
         {std::pair(View::Cockpit, "cockpit"), std::pair(View::Tower, "tower"), std::pair(View::Driver, "driver")}) {
        Stage battle(workloads::makeBattle(view));
        Stage empty(workloads::makeBattle(view, false));
        measureScene(std::string("battle, ") + name, std::string("battle-") + name, battle, empty, yardstick);
    }
}

void measureAirways() {
    Yardstick yardstick;
    Stage airways(workloads::makeAirways(1000));
    Stage empty(workloads::makeAirways(1000, false));
    measureScene("1,000 aircraft with five minutes of `contrail`", "airways", airways, empty, yardstick);
}

void measureYards() {
    Yardstick yardstick;
    measureCrowds("yard", workloads::makeYard, yardstick);
}

void measureFields() {
    Yardstick yardstick;
    measureCrowds("field", workloads::makeField, yardstick);
}

} // namespace bench
