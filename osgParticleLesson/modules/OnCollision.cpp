#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnCollision() {
    return describeTrigger("OnCollision", "Fires when a particle hits a collider.", {onceProperty()},
                           [](Recorder& particle) {
                               fire(particle, {particle.passage->impact.happens, particle.passage->impact.moment});
                           });
}

} // namespace osgParticleLesson::modules
