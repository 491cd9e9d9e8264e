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
    const double affordable = std::max(effort * seekBudget / work, shortestSeek);
    const double life = std::ceil(window.longestLife / compiled.step) + 1.0;
    const auto whole = static_cast<double>(target);
    const double needed = window.isExact ? std::min(life, whole) : whole;
    // After a few lifetimes, a pool's state hardly depends on how it started.
    const double replayed = needed <= affordable ? needed : std::min(3.0 * life, affordable);
    const auto stepsAgo = [&](double steps) { return target - static_cast<std::int64_t>(std::min(steps, whole)); };
    SeekPlan plan{stepsAgo(std::max(replayed, life)), stepsAgo(replayed), -1, needed <= affordable};
    const auto mayStop = [](const CompiledEmitter& emitter) { return emitter.mayStop; };
    if (!plan.isExact &&
        (compiled.wiring.hasMemory || std::any_of(compiled.emitters.begin(), compiled.emitters.end(), mayStop)))
        plan.opening = std::min(static_cast<std::int64_t>(affordable), plan.firstBirths - 1);
    return plan;
}

} // namespace osgParticleLesson
