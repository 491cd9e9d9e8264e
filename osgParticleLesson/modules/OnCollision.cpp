#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnCollision() {
    return describeTrigger(
        "OnCollision", "Fires when a particle hits a collider.",
        {onceProperty(), onlyIf(emits, flag("turnsChildren", false,
                                            "With 'do emit', whether the children's Z axis is turned to the normal of "
                                            "the surface, as a spawn's is."))},
        [](Recorder& particle) {
            fire(particle, {particle.passage->impact.happens, particle.passage->impact.moment});
        });
}

} // namespace osgParticleLesson::modules
