#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnAge() {
    ModuleType type = describeTrigger(
        "OnAge", "Fires when a particle reaches an age. With 'once false', it fires again at intervals.",
        {number("seconds", 0.5, duration, "The age of the first firing."),
         number("interval", 0.0, duration, "With 'once false', the time between firings; 0 means every step."),
         onceProperty()},
        [](Recorder& particle) {
            const Float first = particle.number("seconds");
            if (particle.value("once").toFlag())
                return fire(particle,
                            {particle.age >= first, max(momentOfAge(particle, first), particle.passage->start)});
            Float& firings = particle.moduleAttribute("firings", 0.0F);
            const Float interval = max(particle.number("interval"), particle.emitter.step);
            const Float due = first + firings * interval;
            firings = select(particle.age >= due, floor((particle.age - due) / interval) + firings + 1.0, firings);
            fire(particle, {particle.age >= due, max(momentOfAge(particle, due), particle.passage->start)});
        });
    type.findWarning = [](const Module& module, const EmitterConfig& emitter) -> std::string {
        if (module.get("once").toFlag() && module.getValues().count("interval") > 0)
            return "its interval needs 'once false'";
        return warnOfTarget(module, emitter);
    };
    return type;
}

} // namespace osgParticleLesson::modules
