#pragma once

#include "formula/HostNumber.h"
#include "kernel/Layout.h"
#include "model/Registry.h"
#include "model/Targets.h"

namespace osgParticleLesson {

/// A module that triggers turn on and off.
struct Switch {
    std::size_t emitter = 0;
    std::size_t module = 0;
    bool startsOn = true;
    int input = 0; ///< The input that is 1 while the module is on.
    std::optional<std::size_t> birthSource;
};

/// A trigger module that has an effect beyond the particle that sets it off.
struct Trigger {
    std::size_t emitter = 0;
    std::size_t moduleIndex = 0;
    const Module* module = nullptr;
    ModuleType::Cause cause = ModuleType::Cause::Particle;
    Reaction reaction = Reaction::Stop;
    std::vector<std::size_t> targets;            ///< Emitters to emit into, or switches.
    std::vector<std::size_t> watched;            ///< The emitters that it watches.
    std::optional<std::size_t> gate;             ///< The switch that turns this trigger on and off, if any.
    std::map<std::string, HostNumber> numbers{}; ///< The fields of a trigger that no particle fires.
};

inline bool turnsChildren(const Module& trigger) {
    return trigger.findProperty("turnsChildren") && trigger.get("turnsChildren").toFlag();
}

/// How the triggers of a valid effect connect its emitters and modules.
struct Wiring {
    Wiring() = default;
    explicit Wiring(const Effect& effect);

    std::optional<std::size_t> switchOf(std::size_t emitter, std::size_t module) const;

    /// The `event` output slots of each trigger.
    int eventSlots() const { return event::Inherited + static_cast<int>(inherited.size()); }

    std::vector<Switch> switches;
    std::vector<Trigger> triggers;

    /// For each emitter, the triggers that its kernels report, in the order of their `event` output slots.
    std::vector<std::vector<std::size_t>> reported;

    /// For each emitter: whether a trigger emits into it, whether such a trigger passes a colour on, whether one passes
    /// a surface's normal on, and whether it can have particles.
    std::vector<bool> isFed, isTinted, isTurned, isLive;

    /// The names of the values that any child reads of its parent, which every event that emits passes on.
    std::vector<std::string> inherited;

    /// The emitters in topological order, each after those that feed it, except within a cycle.
    std::vector<std::size_t> order;

    /// Whether anything may depend on a past longer than the particles' lives.
    bool isStateful = false;

private:
    void addSwitches(const Effect& effect, const Target& named, std::vector<std::size_t>& targets);
    void orderEmitters();
};

} // namespace osgParticleLesson
