// The parts of Engine that choose how to get to a time.

#include "cpu/Engine.h"
#include "kernel/Window.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace osgParticleLesson {
namespace {

/// A seek replays about this many particle-steps at most, which takes under a second.
constexpr double seekBudget = 3e8;
/// The fixed cost of a step, in particles.
constexpr double stepOverhead = 500.0;
constexpr double gpuStepOverhead = 30000.0;
/// However large the effect, a seek may replay this many steps.
constexpr double shortestSeek = 600.0;

/// How many times a plain fountain's work a step is, for each particle.
double weightOf(const Program& program) {
    constexpr double plainInstructions = 60.0;
    constexpr double eventWeight = 40.0;
    double weight = 1.0;
    for (std::size_t index = 0; index < program.emitters.size(); ++index)
        weight =
            std::max(weight, static_cast<double>(program.emitters[index].update.quick.code.size()) / plainInstructions +
                                 eventWeight * static_cast<double>(program.wiring.reported[index].size()));
    return weight;
}

double usableTime(double time, double otherwise) {
    return std::isnan(time) ? otherwise : std::clamp(time, 0.0, latestTime);
}

} // namespace

void Engine::advanceTo(double time) {
    time = usableTime(time, _time);
    if (stepAt(time) < _step) return seek(time);
    if (_step < 0 && _program->prewarmSteps > 0) seek(0.0);
    stepTo(time);
}

Engine::Replay Engine::planReplay(std::int64_t target, double effort) const {
    const Window window = findWindow(*_program, _values);
    const double overhead =
        (_script ? gpuStepOverhead : stepOverhead) * static_cast<double>(std::max<std::size_t>(_emitters.size(), 1));
    // The window of a windowed effect bounds its cost already.
    const double work = (window.mostAlive + overhead) * (window.isExact ? 1.0 : weightOf(*_program));
    const double affordable = std::max(effort * seekBudget / work, shortestSeek);
    const double life = std::ceil(window.longestLife / _program->step) + 1.0;
    const auto whole = static_cast<double>(target);
    const double needed = window.isExact ? std::min(life, whole) : whole;
    // After a few lives a pool has all but forgotten how it started.
    const double replayed = needed <= affordable ? needed : std::min(3.0 * life, affordable);
    const auto stepsAgo = [&](double steps) { return target - static_cast<std::int64_t>(std::min(steps, whole)); };
    Replay plan{stepsAgo(std::max(replayed, life)), stepsAgo(replayed), needed <= affordable};
    const auto mayStop = [](const EmitterProgram& emitter) { return emitter.mayStop; };
    if (!plan.isExact &&
        (_program->wiring.hasMemory || std::any_of(_program->emitters.begin(), _program->emitters.end(), mayStop)))
        plan.opening = std::min(static_cast<std::int64_t>(affordable), plan.firstBirths - 1);
    return plan;
}

void Engine::restartAfter(std::int64_t step) {
    applyParameters();
    _step = step;
    _born = _collisions = 0;
    _colliders.arrive(true);
    for (Emitter& emitter : _emitters) {
        emitter.pool.clear();
        emitter.census = {};
        emitter.born = 0;
        emitter.inbox.clear();
        emitter.trailed.reset();
        _born += emitter.schedule.restartAfter(
            step, _values, hashMix(hashMix(seed()) + static_cast<std::uint32_t>(&emitter - _emitters.data())));
    }
    _bornBeforeReplay = _born;
    resetTriggers();
    _hasRestarted = true;
}

void Engine::replay(const Replay& plan, double time) {
    const std::vector<std::size_t> actions = std::exchange(_pendingActions, {});
    _exact = plan.isExact;
    if (_teleports) _placement = _stepPlacement = _nextPlacement;
    restartAfter(plan.opening < 0 ? plan.firstBirths - 1 : -1);
    _travelled = 0.0;
    _inputs.setPlacement(_stepPlacement, _stepPlacement, 0.0, _conditions.globe.get());
    _colliders.prepareStep(*_program, 1.0, _stepPlacement, _stepPlacement, _inputs);
    const bool keepsHits = std::exchange(_keepsHits, false);
    if (plan.opening >= 0) {
        while (_step < plan.opening) takeStep(_step + 1);
        _step = plan.firstBirths - 1;
        for (Emitter& emitter : _emitters) emitter.schedule.skipTo(_step, _values);
    }
    if (plan.firstBirths < plan.firstStep) takeStep(plan.firstStep);
    stepTo(time);
    _keepsHits = keepsHits;
    _pendingActions = actions;
}

void Engine::seek(double time, double effort) {
    time = usableTime(time, _time);
    if (time < _stopTime) setStopped(false);
    _placement = _stepPlacement = _nextPlacement;
    replay(planReplay(stepAt(time), effort), time);
}

void Engine::catchUp(double time) {
    constexpr std::int64_t fewSteps = 16;
    time = usableTime(time, _time);
    const std::int64_t target = stepAt(time);
    // A clock that wavers by less than a step is no reason to start again.
    if (target < _step && _time - time < _program->step) return advanceTo(_time);
    if (target - _step <= fewSteps) return advanceTo(time);
    const Replay plan = planReplay(target, 1.0);
    if (plan.firstStep <= _step + 1) return advanceTo(time);
    const double share = time > _time ? std::max((timeOf(plan.firstStep - 1) - _time) / (time - _time), 0.0) : 1.0;
    _stepPlacement = between(_placement, _nextPlacement, share);
    replay(plan, time);
}

} // namespace osgParticleLesson
