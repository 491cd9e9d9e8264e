#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeAcceleration() {
    return {"Acceleration",
            Stage::Update,
            "An acceleration such as gravity, integrated exactly.",
            {vector("acceleration", {0, 0, -9.81}, {-large, large, "m/s^2"}, "Along X, Y and Z."), axesProperty()},
            [](Recorder& particle) {
                particle.motion.acceleration =
                    particle.motion.acceleration + chosenAxes(particle)(particle.vector("acceleration"));
            }};
}

} // namespace osgParticleLesson::modules
