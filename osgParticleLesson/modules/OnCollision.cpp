#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnCollision() {
    return describeTrigger(
        "OnCollision", "Fires when a particle hits a collider.",
        {onceProperty(),
         onlyIf(emits, flag("turnsChildren", false,
                            "With 'do emit', whether the children's Z turns to the surface's normal."))},
        [](Recorder& particle) {
            fire(particle, {particle.passage->impact.happens, particle.passage->impact.moment});
        });
}

} // namespace osgParticleLesson::modules
