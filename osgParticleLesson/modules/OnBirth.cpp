#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnBirth() {
    return describeTrigger(
        "OnBirth", "Fires when a particle is born.", {},
        [](Recorder& particle) {
            const Float start = particle.passage->start;
            recordFiring(particle, {particle.age < particle.dt + 0.001 * particle.emitter.step, start}, true);
        },
        "emit");
}

} // namespace osgParticleLesson::modules
