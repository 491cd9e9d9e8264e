#include "particletool/Player.h"
#include "particletool/Failure.h"

#include <algorithm>
#include <chrono>
#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace particleTools {
namespace {

using namespace osgParticleLesson;

/// Shows how far a long run has come, if standard error is a terminal.
class Progress {
public:
    Progress() = default;
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (_shown) std::cerr << "\r\033[K" << std::flush;
    }

    void report(double time, double end) {
        if (!_onTerminal || Clock::now() < _next) return;
        _next = Clock::now() + std::chrono::milliseconds(100);
        _shown = true;
        std::cerr << "\rsimulated " << static_cast<std::int64_t>(time) << " of " << end << " s ("
                  << static_cast<int>(100.0 * time / end) << "%)" << std::flush;
    }

private:
    using Clock = std::chrono::steady_clock;

    bool _onTerminal = isatty(2) != 0;
    bool _shown = false;
    Clock::time_point _next = Clock::now() + std::chrono::milliseconds(500);
};

void applySetting(const Input& input, const std::string& setting) {
    const std::size_t equals = setting.find('=');
    const std::optional<Value> value =
        equals == std::string::npos ? std::nullopt : Value::parse(setting.substr(equals + 1));
    if (!value || value->numbers.size() != 1 || !value->numbers[0].isConstant())
        throw UsageError("--set takes NAME=VALUE with a finite number, not '" + setting + "'");
    const std::string name = setting.substr(0, equals);
    const std::string prefix = input.path + ": error: --set " + setting + ": ";
    std::string names;
    bool found = false;
    for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
        for (const Parameter& parameter :
             node->getEffect() ? node->getEffect()->getAllParameters() : std::vector<Parameter>()) {
            names += (names.empty() ? "" : ", ") + parameter.name;
            if (parameter.name != name) continue;
            found = node->setParameter(name, value->toNumber());
            if (node->getParameter(name) != value->toNumber())
                throw Failure(prefix + "out of range; allowed: " + Value(parameter.minimum).toString() + " to " +
                              Value(parameter.maximum).toString());
        }
    }
    if (!found)
        throw Failure(prefix + "no such parameter; " + (names.empty() ? "there are none" : "allowed: " + names));
}

/// Points the camera away from the scene, so that frames run the GPU simulation and draw almost nothing.
void prepareForGpu(const Input& input, std::optional<Offscreen>& offscreen) {
    if (!offscreen) offscreen.emplace(1, 1);
    offscreen->viewer().setSceneData(input.scene);
    offscreen->setView({{0, 0, -1e8}, {0, 0, -2e8}, {0, 1, 0}});
}

bool needsGl(const Input& input) {
    return std::any_of(input.systems.begin(), input.systems.end(),
                       [](const auto& node) { return node->getBackend() != ParticleNode::Backend::Cpu; });
}

void update(const Input& input, double time, std::optional<Offscreen>& offscreen) {
    needsGl(input) ? offscreen->viewer().frame(time) : input.update(time);
}

void finish(const Input& input, ParticleNode& node, std::optional<Offscreen>& offscreen) {
    if (node.isOnGpu() && !node.readBack(*offscreen->viewer().getCamera()->getGraphicsContext())) {
        Diagnostics diagnostics = node.getDiagnostics();
        for (Diagnostic& diagnostic : diagnostics) diagnostic.file = input.path;
        throw Failure(toString(diagnostics));
    }
    input.printNewDiagnostics(node);
    if (!node.getSimulation().isExact())
        std::cerr << input.path << ": warning: the seek is too far to replay, so '" << input.nameOf(node)
                  << "' is approximate\n";
}

} // namespace

void play(const Input& input, const PlayOptions& options, std::optional<Offscreen>& offscreen) {
    using Backend = ParticleNode::Backend;
    Simulation::setMaxThreads(options.threads);
    for (const std::string& setting : options.settings) applySetting(input, setting);
    for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
        if (options.seed) node->setSeed(*options.seed);
        if (!options.backend.empty())
            node->setBackend(options.backend == "gpu"   ? Backend::Gpu
                             : options.backend == "cpu" ? Backend::Cpu
                                                        : Backend::Auto);
        if (!node->getStartTime()) node->seek(0.0);
        node->setPaused(false);
        node->setSpeed(1.0);
    }
    if (needsGl(input)) prepareForGpu(input, offscreen);

    // The `auto` back end detects the GPU in the first frame, and can switch to it in the second.
    for (int frame = 0; frame < 2; ++frame) update(input, 0.0, offscreen);
    playOn(input, 0.0, options.time, options.seek, offscreen);
}

void playOn(const Input& input, double from, double to, bool seeks, std::optional<Offscreen>& offscreen) {
    double interval = 1.0;
    for (const osg::ref_ptr<ParticleNode>& node : input.systems)
        if (node->getEffect()) interval = std::min(interval, node->getEffect()->get("step").toNumber());
    Progress progress;
    for (auto step = static_cast<std::int64_t>(from / interval) + 1;
         !seeks && static_cast<double>(step) * interval < to; ++step) {
        update(input, static_cast<double>(step) * interval, offscreen);
        progress.report(static_cast<double>(step) * interval, to);
    }
    update(input, to, offscreen);
    for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
        // An update leaves a costly jump to later frames, and these calls finish it.
        const std::optional<double> start = node->getStartTime();
        if (seeks && to >= start.value_or(0.0)) node->seek(to - start.value_or(0.0));
        else if (!node->getSimulation().isExact()) node->advance(0.0);
        finish(input, *node, offscreen);
        if (start != node->getStartTime()) node->setStartTime(start);
    }
}

} // namespace particleTools
