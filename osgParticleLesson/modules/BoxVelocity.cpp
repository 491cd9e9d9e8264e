#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeBoxVelocity() {
    return outlined(
        [](Outliner& pen) { pen.addArrow("velocity"); },
        setting(Quantity::Velocity,
                {"BoxVelocity",
                 Stage::Init,
                 "Gives a velocity along each axis. Random ranges fill a box.",
                 {vector("velocity", {0, 0, 1}, velocity, "Along the emitter's X, Y and Z."), combineProperty()},
                 [](Recorder& particle) { combineVelocity(particle, particle.vector("velocity")); }}));
}

} // namespace osgParticleLesson::modules
