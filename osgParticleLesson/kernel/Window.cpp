#include "kernel/Window.h"

#include "kernel/Analysis.h"
#include "model/Properties.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

/// Bounds births through the triggers that feed emitters.
class Demand {
public:
    Demand(const Program& program, const ParameterValues& values) : _program(program), _values(values) {}

    double lifeOf(std::size_t emitter) const { return findLife(_program, _program.emitters[emitter], _values); }

    double birthsWithin(std::size_t emitter, double span) {
        // Lives are floats, so a pool that is exactly full must not count as overfull.
        constexpr double rounding = 1e-6;
        if (--_effortLeft < 0) return never;
        double births = 0.0;
        for (const std::unique_ptr<Spawner>& spawner : _program.emitters[emitter].spawners)
            births += std::ceil(spawner->mostWithin(std::max(span, _program.step), _values) * (1.0 - rounding));
        for (const Trigger& trigger : _program.wiring.triggers)
            if (trigger.deed == Deed::Emit && trigger.cause == ModuleType::Cause::Particle &&
                std::count(trigger.targets.begin(), trigger.targets.end(), emitter) > 0)
                births += eventsWithin(trigger, span) * std::ceil(highest(trigger, "count"));
        return std::isnan(births) ? never : births;
    }

private:
    double highest(const Trigger& trigger, const char* field) const {
        return trigger.module->findProperty(field)
                   ? HostNumber(trigger.module->get(field), _program.parameters).highest(_values)
                   : 0.0;
    }

    double eventsWithin(const Trigger& trigger, double span) {
        const Module& module = *trigger.module;
        const double life = lifeOf(trigger.emitter);
        const double parents = birthsWithin(trigger.emitter, span + life + _program.step);
        // OnTheWay is the trigger that has perMeter. One that has neither that nor `once` fires once.
        if (module.findProperty("once") ? module.get("once").toFlag() : !module.findProperty("perMeter"))
            return parents;
        if (highest(trigger, "perMeter") > 0.0) return never;
        const double rate = module.findProperty("perMeter") ? highest(trigger, "perSecond") : 1.0 / _program.step;
        return parents + rate * std::min(birthsWithin(trigger.emitter, life + _program.step) * span, parents * life);
    }

    const Program& _program;
    const ParameterValues& _values;
    int _effortLeft = 400; ///< This ends cycles.
};

} // namespace

double findDemand(const Program& program, std::size_t emitter, const ParameterValues& values) {
    Demand demand(program, values);
    return demand.birthsWithin(emitter, demand.lifeOf(emitter));
}

Window findWindow(const Program& program, const ParameterValues& values) {
    Window window{0.0, 0.0, !program.wiring.hasMemory};
    std::vector<double> ancestry(program.emitters.size());
    for (const std::size_t index : program.wiring.order) {
        const EmitterProgram& emitter = program.emitters[index];
        if (emitter.spawners.empty() && !program.wiring.isFed[index]) continue;
        const double reach = std::min(ancestry[index] + findLife(program, emitter, values), property::large);
        for (const std::size_t reported : program.wiring.reported[index])
            if (const Trigger& trigger = program.wiring.triggers[reported]; trigger.deed == Deed::Emit)
                for (const std::size_t target : trigger.targets)
                    ancestry[target] = std::max(ancestry[target], reach + program.step);

        const double alive = findDemand(program, index, values);
        window.longestLife = std::max(window.longestLife, reach);
        window.mostAlive += std::min<double>(alive, emitter.capacity);
        window.isExact = window.isExact && !emitter.refills && !emitter.mayStop && alive <= emitter.capacity;
    }
    return window;
}

} // namespace osgParticleLesson
