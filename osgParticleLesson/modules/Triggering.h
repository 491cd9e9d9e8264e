#pragma once

#include "kernel/Events.h"
#include "modules/Describe.h"

/// What the trigger modules share.
namespace osgParticleLesson::modules {

inline std::string warnOfTarget(const Module& module, const EmitterConfig& /*emitter*/) {
    const bool hasTarget = !module.get("target").text.empty();
    if (takesTarget(reactionOf(module))) return hasTarget ? "" : "it does nothing until it has a target";
    return hasTarget ? "'do " + module.get("do").text + "' does not use its target" : "";
}

inline bool emits(const Configurable& trigger) { return trigger.get("do").text == "emit"; }
inline bool hasTargets(const Configurable& trigger) {
    return takesTarget(reactionOf(static_cast<const Module&>(trigger)));
}

inline PropertyInfo targetProperty() {
    return onlyIf(
        hasTargets,
        text("target", "The emitters to emit into, or the modules or emitters to act on, with commas between."));
}

/// Describes a trigger that each particle fires for itself.
inline ModuleType describeTrigger(const char* name, const char* help, std::vector<PropertyInfo> own,
                                  void (*record)(Recorder&), const char* usualReaction = "kill") {
    PropertyInfo reaction = leading(choice("do", reactionNames(), "What happens when it fires."));
    reaction.defaultValue = usualReaction;
    own.insert(
        own.end(),
        {reaction, targetProperty(),
         onlyIf(emits,
                number("count", 1.0, {0.0, 1e6, "particles"}, "With 'do emit', the births for each firing, rounded.")),
         rare(onlyIf(emits,
                     vector("offset", {}, coordinate,
                            "With 'do emit', the children's offset from their parent, along the emitter's axes."))),
         onlyIf(emits, number("inheritVelocity", 0.0, {-100.0, 100.0},
                              "With 'do emit', the share of the parent's velocity that children gain.")),
         onlyIf(emits, number("inheritColor", 0.0, fraction,
                              "With 'do emit', how strongly the parent's drawn colour tints the children."))});
    ModuleType type(name, Stage::Update, help, std::move(own), record);
    type.phase = ModuleType::Phase::Trigger;
    type.cause = ModuleType::Cause::Particle;
    type.findWarning = warnOfTarget;
    return type;
}

/// Describes a trigger that tests the time or whole emitters after each step.
inline ModuleType describeEmitterTrigger(const char* name, const char* help, ModuleType::Cause cause,
                                         std::vector<PropertyInfo> own) {
    const std::vector<std::string> reactions(reactionNames().begin(),
                                             reactionNames().begin() + static_cast<int>(Reaction::Freeze));
    own.insert(
        own.end(),
        {text("of",
              "The emitters that it watches, and that 'do kill' empties, with commas between; by default its own."),
         leading(choice("do", reactions, "What happens when it fires.")), targetProperty(),
         byParameters(
             onlyIf(emits, number("count", 1.0, {0.0, 1e6, "particles"},
                                  "With 'do emit', the births at the emitter's origin for each firing, rounded.")))});
    ModuleType type(name, Stage::Update, help, std::move(own));
    type.cause = cause;
    type.findWarning = warnOfTarget;
    return type;
}

inline PropertyInfo onceProperty() { return flag("once", true, "Whether it fires only once in a particle's life."); }

/// Calls recordFiring() with the module's onceProperty().
inline void fire(Recorder& particle, const Firing& firing) {
    recordFiring(particle, firing, particle.value("once").toFlag());
}

/// Fires if a quantity is above 0 at the end of the step. The moment is interpolated between `before` and `after`.
inline void fireAbove(Recorder& particle, Float before, Float after) {
    fire(particle,
         {after > 0.0, mix(particle.passage->start, 1.0, clamp(-before / max(after - before, 1e-20), 0.0, 1.0))});
}

} // namespace osgParticleLesson::modules
