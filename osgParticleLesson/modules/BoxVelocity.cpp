#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeBoxVelocity() {
    return outlined(
        [](Outliner& pen) { pen.addArrow("velocity"); },
        setting(Quantity::Velocity,
                {"BoxVelocity",
                 Stage::Init,
                 "Gives particles a velocity along each axis. Random ranges fill a box of velocities.",
                 {vector("velocity", {0, 0, 1}, velocity, "The velocity along the emitter's X, Y and Z axes."),
                  combineProperty()},
                 [](Recorder& particle) { combineVelocity(particle, particle.vector("velocity")); }}));
}

} // namespace osgParticleLesson::modules
