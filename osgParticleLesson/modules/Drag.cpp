#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeDrag() {
    return {"Drag",
            Stage::Update,
            "Air resistance, towards the wind: the host's, and that of any Wind module.",
            {number("linear", 0.5, {0.0, 1e6, "1/s"}, "The deceleration for each metre a second."),
             number("quadratic", 0.0, {0.0, 1e6, "1/m"}, "The deceleration for each square of that."),
             number("hostWind", 1.0, fraction, "The share of the host's wind that it feels.")},
            [](Recorder& particle) {
                particle.motion.drag = particle.motion.drag + particle.number("linear");
                particle.motion.quadraticDrag = particle.motion.quadraticDrag + particle.number("quadratic");
                particle.motion.hostWind = max(particle.motion.hostWind, particle.number("hostWind"));
            }};
}

} // namespace osgParticleLesson::modules
