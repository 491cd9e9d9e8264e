#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnDeath() {
    ModuleType type = describeTrigger(
        "OnDeath",
        "Goes off when a particle dies, of any cause but an emitter's trigger. A kill zone acts at the step's end.", {},
        [](Recorder& particle) {
            recordFiring(particle, {particle.passage->dies, particle.passage->death}, true);
        },
        "emit");
    type.phase = ModuleType::Phase::Death;
    return type;
}

} // namespace osgParticleLesson::modules
