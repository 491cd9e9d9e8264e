#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnSpeed() {
    return describeTrigger(
        "OnSpeed", "Fires when a particle is slower or faster than a threshold.",
        {choice("when", {"below", "above"}, "The side of 'speed' on which it fires."),
         leading(number("speed", 0.1, {0.0, large, "m/s"}, "The threshold.")), onceProperty()},
        [](Recorder& particle) {
            const auto excess = [&](const Vec3& moving) {
                return (length(moving) - particle.number("speed")) * (particle.chosen("when", "above") ? 1.0 : -1.0);
            };
            fireAbove(particle, excess(particle.passage->flight.velocity), excess(particle.velocity()));
        });
}

} // namespace osgParticleLesson::modules
