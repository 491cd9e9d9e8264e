#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeAcceleration() {
    return outlined(
        [](Outliner& pen) { pen.addArrow("acceleration"); },
        {"Acceleration",
         Stage::Update,
         "Accelerates particles, as gravity does. A constant acceleration is integrated exactly.",
         {vector("acceleration", {0, 0, -9.81}, {-large, large, "m/s^2"}, "Along X, Y and Z."), axesProperty()},
         [](Recorder& particle) {
             particle.motion.acceleration =
                 particle.motion.acceleration + chosenAxes(particle)(particle.vector("acceleration"));
         }});
}

} // namespace osgParticleLesson::modules
