#include "kernel/Wiring.h"

#include "model/Conflicts.h"
#include "model/OwnValues.h"

#include <algorithm>
#include <numeric>

namespace osgParticleLesson {

Wiring::Wiring(const Effect& effect)
    : reported(effect.getEmitters().size()), isFed(reported.size()), isTinted(reported.size()),
      isTurned(reported.size()) {
    for (const osg::ref_ptr<EmitterConfig>& config : effect.getEmitters())
        isLive.push_back(config->get("enabled").toFlag());
    std::set<std::string> read;
    for (const osg::ref_ptr<EmitterConfig>& config : effect.getEmitters()) read.merge(findInherited(*config));
    inherited.assign(read.begin(), read.end());
    for (std::size_t emitter = 0; emitter < reported.size(); ++emitter) {
        const EmitterConfig::Modules& modules = effect.getEmitters()[emitter]->getModules();
        for (std::size_t index = 0; index < modules.size(); ++index) {
            const Module& module = *modules[index];
            Trigger trigger{emitter, index, &module, typeOf(module).cause, reactionOf(module), {}, {}, {}};
            const bool isPerParticle = trigger.cause == ModuleType::Cause::Particle;
            if (trigger.cause == ModuleType::Cause::None ||
                (isPerParticle && (trigger.reaction == Reaction::Kill || trigger.reaction >= Reaction::Freeze)))
                continue;
            for (const Target& named : findNamed(effect, emitter, module, "target")) {
                if (trigger.reaction == Reaction::Emit) trigger.targets.push_back(named.emitter);
                else addSwitches(effect, named, trigger.targets);
                if (trigger.reaction == Reaction::Enable && !named.module) isLive[named.emitter] = true;
            }
            for (const Target& named : findNamed(effect, emitter, module, "of"))
                trigger.watched.push_back(named.emitter);
            if (trigger.watched.empty()) trigger.watched.push_back(emitter);
            for (const PropertyInfo& info : module.getProperties())
                if (!isPerParticle && info.type == PropertyInfo::Type::Number)
                    trigger.numbers.try_emplace(info.name, module, info.name.c_str(), effect.getAllParameters());
            triggers.push_back(std::move(trigger));
        }
    }

    for (Trigger& trigger : triggers) trigger.gate = switchOf(trigger.emitter, trigger.moduleIndex);
    const auto isIdle = [&](const Trigger& trigger) {
        return !isLive[trigger.emitter] || (!trigger.gate && !trigger.module->get("enabled").toFlag());
    };
    triggers.erase(std::remove_if(triggers.begin(), triggers.end(), isIdle), triggers.end());

    for (std::size_t index = 0; index < triggers.size(); ++index) {
        Trigger& trigger = triggers[index];
        if (trigger.cause == ModuleType::Cause::Particle) reported[trigger.emitter].push_back(index);
        isStateful = isStateful || trigger.cause != ModuleType::Cause::Particle || trigger.reaction != Reaction::Emit;
        if (trigger.reaction != Reaction::Emit) continue;
        std::vector<std::size_t>& targets = trigger.targets;
        targets.erase(
            std::remove_if(targets.begin(), targets.end(), [&](std::size_t target) { return !isLive[target]; }),
            targets.end());
        for (const std::size_t target : targets) {
            isFed[target] = true;
            isTurned[target] = isTurned[target] || turnsChildren(*trigger.module);
            isTinted[target] = isTinted[target] || trigger.module->getValues().count("inheritColor") > 0;
        }
    }
    orderEmitters();
}

std::optional<std::size_t> Wiring::switchOf(std::size_t emitter, std::size_t module) const {
    for (std::size_t index = 0; index < switches.size(); ++index)
        if (switches[index].emitter == emitter && switches[index].module == module) return index;
    return std::nullopt;
}

/// Appends the target's switches to `targets`, and creates any that are new. A whole emitter stands for its enabled
/// Spawn-stage modules.
void Wiring::addSwitches(const Effect& effect, const Target& named, std::vector<std::size_t>& targets) {
    const EmitterConfig& config = *effect.getEmitters()[named.emitter];
    for (std::size_t index = 0; index < config.getModules().size(); ++index) {
        const Module& module = *config.getModules()[index];
        const bool spawns = typeOf(module).createBirthSource != nullptr;
        const bool isEnabled = module.get("enabled").toFlag();
        if (named.module ? index != *named.module : !spawns || !isEnabled) continue;
        if (!canBeSwitched(module, config)) continue;
        if (!switchOf(named.emitter, index))
            switches.push_back({named.emitter, index, isEnabled && (!spawns || config.get("enabled").toFlag()), 0, {}});
        targets.push_back(*switchOf(named.emitter, index));
    }
}

void Wiring::orderEmitters() {
    std::vector<int> feeders(reported.size());
    const auto count = [&](const Trigger& trigger, int change) {
        if (trigger.reaction == Reaction::Emit)
            for (const std::size_t target : trigger.targets) feeders[target] += change;
    };
    for (const Trigger& trigger : triggers) count(trigger, 1);

    std::vector<std::size_t> waiting(reported.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty()) {
        auto next =
            std::find_if(waiting.begin(), waiting.end(), [&](std::size_t emitter) { return feeders[emitter] == 0; });
        isStateful = isStateful || next == waiting.end();
        if (next == waiting.end()) next = waiting.begin();
        order.push_back(*next);
        waiting.erase(next);
        for (const Trigger& trigger : triggers)
            if (trigger.emitter == order.back()) count(trigger, -1);
    }
}

} // namespace osgParticleLesson
