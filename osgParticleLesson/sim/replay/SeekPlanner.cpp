#include "sim/replay/SeekPlanner.h"

#include "kernel/Window.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

/// A seek replays about this many particle-steps at most, which takes under a second.
constexpr double seekBudget = 3e8;
/// However large the effect, a seek may replay this many steps.
constexpr double shortestSeek = 600.0;
/// It may replay the whole of a one-shot that lasts up to this many.
constexpr double longestOneShot = 3600.0;

/// The step by which every particle that the effect can ever have has died, or `never`.
double findEnd(const CompiledEffect& compiled) {
    double lastBirth = compiled.wiring.isStateful || compiled.variant.spawns ? never : 0.0;
    for (const CompiledEmitter& emitter : compiled.emitters)
        for (const std::unique_ptr<BirthSource>& source : emitter.birthSources)
            lastBirth = std::max(lastBirth, source->refills() || emitter.mayStop ? never : source->lastBirth());
    return std::ceil((lastBirth + findLongestWindow(compiled)) / compiled.step) + 2.0;
}

} // namespace

double findStepWeight(const CompiledEffect& compiled) {
    constexpr double plainInstructions = 60.0;
    constexpr double eventWeight = 40.0;
    double weight = 1.0;
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
        weight = std::max(weight,
                          static_cast<double>(compiled.emitters[index].update.quick.code.size()) / plainInstructions +
                              eventWeight * static_cast<double>(compiled.wiring.reported[index].size()));
    return weight;
}

SeekPlan planSeek(const CompiledEffect& compiled, const ParameterValues& values, std::int64_t target,
                  double stepOverhead, double effort) {
    const Window window = findWindow(compiled, values);
    const double overhead = stepOverhead * static_cast<double>(std::max<std::size_t>(compiled.emitters.size(), 1));
    // The window of a windowed effect bounds its cost already.
    const double work = (window.mostAlive + overhead) * (window.isExact ? 1.0 : findStepWeight(compiled));
    const double end = findEnd(compiled);
    const double affordable =
        std::max({effort * seekBudget / work, shortestSeek, end <= effort * longestOneShot ? end : 0.0});
    const double life = std::ceil(window.longestLife / compiled.step) + 1.0;
    const auto whole = static_cast<double>(target);
    if (!window.isExact && whole > end) return {target, target};
    const double needed = window.isExact ? std::min(life, whole) : whole;
    // After a few lifetimes, a pool's state hardly depends on how it started.
    const double replayed = needed <= affordable ? needed : std::min(3.0 * life, affordable);
    const auto stepsAgo = [&](double steps) { return target - static_cast<std::int64_t>(std::min(steps, whole)); };
    SeekPlan plan{stepsAgo(std::max(replayed, life)), stepsAgo(replayed), -1, needed <= affordable};
    const auto mayStop = [](const CompiledEmitter& emitter) { return emitter.mayStop; };
    if (!plan.isExact &&
        (compiled.wiring.isStateful || std::any_of(compiled.emitters.begin(), compiled.emitters.end(), mayStop)))
        plan.opening = std::min(static_cast<std::int64_t>(affordable), plan.firstBirths - 1);
    return plan;
}

} // namespace osgParticleLesson
