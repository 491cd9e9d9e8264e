#pragma once

#include "kernel/Events.h"
#include "modules/Describe.h"

/// What the trigger modules share.
namespace osgParticleLesson::modules {

inline std::string doubtTarget(const Module& module, const EmitterConfig& /*emitter*/) {
    const bool hasTarget = !module.get("target").text.empty();
    if (takesTarget(reactionOf(module))) return hasTarget ? "" : "it does nothing until it has a target";
    return hasTarget ? "'do " + module.get("do").text + "' does not use its target" : "";
}

inline PropertyInfo targetProperty() {
    return text(
        "target",
        "The names of the emitters to emit into, or of the modules or emitters to act on, with commas between.");
}

/// One that each particle sets off for itself.
inline ModuleType describeTrigger(const char* name, const std::string& help, std::vector<PropertyInfo> own,
                                  void (*record)(Recorder&), const char* usualReaction = "kill") {
    PropertyInfo reaction = choice("do", reactionNames(),
                                   "What happens then. All but kill, freeze and apply reach beyond the particle, so on "
                                   "the GPU they need OpenGL 4.3.");
    reaction.defaultValue = usualReaction;
    own.insert(own.end(), {reaction, targetProperty(),
                           number("count", 1.0, {0.0, 1e6, "particles"}, "Births for each firing, rounded."),
                           number("inheritVelocity", 0.0, {-100.0, 100.0},
                                  "The share of the particle's velocity that is added to theirs."),
                           number("inheritColor", 0.0, fraction,
                                  "How far their colour is multiplied by the particle's, as it is drawn.")});
    ModuleType type(name, Stage::Update, help.c_str(), std::move(own), record);
    type.phase = ModuleType::Phase::Trigger;
    type.cause = ModuleType::Cause::Particle;
    type.doubt = doubtTarget;
    return type;
}

/// One that looks at emitters as a whole, after each step.
inline ModuleType describeEmitterTrigger(const char* name, const std::string& help, ModuleType::Cause cause,
                                         std::vector<PropertyInfo> own) {
    const std::vector<std::string> reactions(reactionNames().begin(),
                                             reactionNames().begin() + static_cast<int>(Reaction::Freeze));
    own.insert(
        own.end(),
        {text("of", "The emitters that it watches and kills in, with commas between; its own if there are none."),
         choice("do", reactions, "What happens then."), targetProperty(),
         limited(number("count", 1.0, {0.0, 1e6, "particles"}, "Births at the emitter, rounded."),
                 PropertyInfo::Variation::Parameters)});
    ModuleType type(name, Stage::Update, (help + " On the GPU it needs OpenGL 4.3.").c_str(), std::move(own));
    type.cause = cause;
    type.doubt = doubtTarget;
    return type;
}

inline PropertyInfo onceProperty() { return flag("once", true, "Whether it goes off only once in a particle's life."); }

/// Applies onceProperty().
inline void fire(Recorder& particle, const Firing& firing) {
    recordFiring(particle, firing, particle.value("once").toFlag());
}

/// Fires where a measure that changes steadily over the step is above 0.
inline void fireAbove(Recorder& particle, Float before, Float after) {
    fire(particle,
         {after > 0.0, mix(particle.passage->start, 1.0, clamp(-before / max(after - before, 1e-20), 0.0, 1.0))});
}

} // namespace osgParticleLesson::modules
