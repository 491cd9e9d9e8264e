#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeDrag() {
    return {"Drag",
            Stage::Update,
            "Air resistance.",
            {number("linear", 0.5, {0.0, 1e6, "1/s"}, "The deceleration for each metre a second.")},
            [](Recorder& particle) { particle.motion.drag = particle.motion.drag + particle.number("linear"); }};
}

} // namespace osgParticleLesson::modules
