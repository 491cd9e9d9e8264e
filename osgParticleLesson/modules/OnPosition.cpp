#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnPosition() {
    return outlined(
        outlinePlane,
        describeTrigger(
            "OnPosition", "Fires when a particle is beyond a plane.",
            {centerProperty(), vector("normal", {0, 0, -1}, {}, "It points to the side on which the trigger fires."),
             onceProperty()},
            [](Recorder& particle) {
                const Vec3 normal = particle.vector("normal");
                const Float after = dot(particle.positionInEmitter() - particle.vector("center"), normal);
                fireAbove(particle,
                          after -
                              dot(particle.toEmitter(particle.position() - particle.passage->flight.position), normal),
                          after);
            }));
}

} // namespace osgParticleLesson::modules
