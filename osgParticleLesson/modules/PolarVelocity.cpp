#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describePolarVelocity() {
    return setting(Quantity::Velocity, {"PolarVelocity",
                                        Stage::Init,
                                        "Gives a velocity by a speed and two angles.",
                                        {axisProperty(), leading(number("speed", 1.0, velocity, "The speed at birth.")),
                                         tiltProperty(), turnProperty(), combineProperty()},
                                        [](Recorder& particle) {
                                            combineVelocity(particle,
                                                            polarDirection(particle, 0.0) * particle.number("speed"));
                                        }});
}

} // namespace osgParticleLesson::modules
