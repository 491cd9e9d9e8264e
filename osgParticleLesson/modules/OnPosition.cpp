#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnPosition() {
    return describeTrigger(
        "OnPosition", "Goes off when a particle is beyond a plane.",
        {centerProperty(), vector("normal", {0, 0, -1}, {}, "Points to the side on which it goes off."),
         onceProperty()},
        [](Recorder& particle) {
            const Vec3 normal = particle.vector("normal");
            const Float after = dot(particle.positionInEmitter() - particle.vector("center"), normal);
            fireAbove(particle,
                      after - dot(particle.toEmitter(particle.position() - particle.passage->flight.position), normal),
                      after);
        });
}

} // namespace osgParticleLesson::modules
