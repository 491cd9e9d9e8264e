#include "kernel/Window.h"

#include "kernel/Analysis.h"
#include "model/Properties.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

template <typename Life> double findLongestLineage(const CompiledEffect& compiled, const Life& lifeOf) {
    double longest = 0.0;
    thread_local std::vector<double> ancestry;
    ancestry.assign(compiled.emitters.size(), 0.0);
    for (const std::size_t index : compiled.wiring.order) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        if (emitter.birthSources.empty() && !compiled.wiring.isFed[index]) continue;
        if (emitter.marking) continue;
        const double reach = std::min(ancestry[index] + lifeOf(emitter), property::large);
        for (const std::size_t reported : compiled.wiring.reported[index])
            if (const Trigger& trigger = compiled.wiring.triggers[reported]; trigger.reaction == Reaction::Emit)
                for (const std::size_t target : trigger.targets)
                    ancestry[target] = std::max(ancestry[target], reach + compiled.step);
        longest = std::max(longest, reach);
    }
    return longest;
}

/// For CompiledEffect::derived().
struct DefaultWindow {
    explicit DefaultWindow(const CompiledEffect& compiled) {
        for (const Parameter& each : compiled.parameters) ranges.emplace_back(each.value);
        steps = findWindowSteps(compiled, ranges);
    }

    ParameterRanges ranges;
    std::int64_t steps = 0;
};

/// Finds upper bounds on an emitter's births, including the children that triggers emit into it.
class Demand {
public:
    Demand(const CompiledEffect& compiled, const ParameterValues& values) : _compiled(compiled), _values(values) {}

    double lifeOf(std::size_t emitter) const { return findLife(_compiled, _compiled.emitters[emitter], _values); }

    double birthsWithin(std::size_t emitter, double span) {
        // Lives are floats, so a pool that is exactly full must not count as overfull.
        constexpr double rounding = 1e-6;
        if (--_effortLeft < 0) return never;
        double births = 0.0;
        for (const std::unique_ptr<BirthSource>& birthSource : _compiled.emitters[emitter].birthSources)
            births += std::ceil(birthSource->mostWithin(std::max(span, _compiled.step), _values) * (1.0 - rounding));
        for (const Trigger& trigger : _compiled.wiring.triggers)
            if (trigger.reaction == Reaction::Emit && trigger.cause == ModuleType::Cause::Particle &&
                std::count(trigger.targets.begin(), trigger.targets.end(), emitter) > 0)
                births += eventsWithin(trigger, span) * std::ceil(highest(trigger, "count"));
        return std::isnan(births) ? never : births;
    }

private:
    double highest(const Trigger& trigger, const char* field) const {
        return trigger.module->findProperty(field)
                   ? formulaOf(*trigger.module, field, _compiled.emitters[trigger.emitter].scope).rangeFor(_values).high
                   : 0.0;
    }

    double eventsWithin(const Trigger& trigger, double span) {
        const Module& module = *trigger.module;
        const double life = lifeOf(trigger.emitter);
        const double parents = birthsWithin(trigger.emitter, span + life + _compiled.step);
        // Only OnTheWay has `perMeter`. A trigger with neither `perMeter` nor `once` fires once per particle.
        if (module.findProperty("once") ? module.get("once").toFlag() : !module.findProperty("perMeter"))
            return parents;
        if (highest(trigger, "perMeter") > 0.0) return never;
        const double rate = module.findProperty("perMeter") ? highest(trigger, "perSecond") : 1.0 / _compiled.step;
        return parents + rate * std::min(birthsWithin(trigger.emitter, life + _compiled.step) * span, parents * life);
    }

    const CompiledEffect& _compiled;
    const ParameterValues& _values;
    int _effortLeft = 400; ///< Limits the recursion, since triggers can form cycles.
};

} // namespace

double findDemand(const CompiledEffect& compiled, std::size_t emitter, const ParameterValues& values) {
    if (compiled.emitters[emitter].marking) return 0.0;
    Demand demand(compiled, values);
    return demand.birthsWithin(emitter, demand.lifeOf(emitter));
}

double findLongestWindow(const CompiledEffect& compiled) { return findLongestLineage(compiled, findLongestLife); }

std::int64_t findWindowSteps(const CompiledEffect& compiled, const ParameterRanges& ranges) {
    const auto lifeOf = [&](const CompiledEmitter& emitter) { return findLifeWithin(compiled, emitter, ranges); };
    return static_cast<std::int64_t>(std::ceil(findLongestLineage(compiled, lifeOf) / compiled.step)) + 1;
}

void GrowingWindow::include(const CompiledEffect& compiled, std::size_t parameter, double value) {
    if (_ranges.empty()) {
        if (value == compiled.parameters[parameter].value) return;
        _ranges = compiled.derived<DefaultWindow>().ranges;
    }
    const Interval wider = hull(_ranges[parameter], value);
    if (!(std::exchange(_ranges[parameter], wider) == wider)) _steps = 0;
}

std::int64_t GrowingWindow::steps(const CompiledEffect& compiled) {
    if (_steps == 0)
        _steps = _ranges.empty() ? compiled.derived<DefaultWindow>().steps : findWindowSteps(compiled, _ranges);
    return _steps;
}

Window findWindow(const CompiledEffect& compiled, const ParameterValues& values) {
    Window window{findLongestLineage(
                      compiled, [&](const CompiledEmitter& emitter) { return findLife(compiled, emitter, values); }),
                  0.0, !compiled.wiring.isStateful};
    for (const std::size_t index : compiled.wiring.order) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        if (emitter.birthSources.empty() && !compiled.wiring.isFed[index]) continue;

        const double alive = findDemand(compiled, index, values);

        window.mostAlive += std::min<double>(alive, emitter.capacity);
        window.isExact = window.isExact && !emitter.refills && !emitter.mayStop && alive <= emitter.capacity;
    }
    return window;
}

} // namespace osgParticleLesson
