#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnDeath() {
    ModuleType type = describeTrigger(
        "OnDeath",
        "Fires when a particle dies, unless a trigger on whole emitters killed it. A death in a kill zone counts at "
        "the step's end.",
        {},
        [](Recorder& particle) {
            recordFiring(particle, {particle.passage->dies, particle.passage->death}, true);
        },
        "emit");
    type.phase = ModuleType::Phase::Death;
    return type;
}

} // namespace osgParticleLesson::modules
