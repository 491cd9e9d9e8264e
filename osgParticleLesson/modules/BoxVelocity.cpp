#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeBoxVelocity() {
    return setting(Quantity::Velocity,
                   {"BoxVelocity",
                    Stage::Init,
                    "A velocity given along each axis. Random ranges fill a box of velocities.",
                    {vector("velocity", {0, 0, 1}, velocity, "Along the emitter's X, Y and Z."), combineProperty()},
                    [](Recorder& particle) { combineVelocity(particle, particle.vector("velocity")); }});
}

} // namespace osgParticleLesson::modules
