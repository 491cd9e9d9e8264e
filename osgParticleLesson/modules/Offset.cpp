#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeOffset() {
    return {"Offset",
            Stage::Render,
            "Draws particles at an offset from their simulated positions. The node's bound includes the offset.",
            {vector("direction", {0, 0, 1}, {},
                    "The direction of the offset, in the emitter's coordinates. The vector's length does not matter."),
             number("distance", 0.0, coordinate, "The length of the offset.")},
            [](Recorder& particle) {
                particle.drawing.offset =
                    particle.drawing.offset + normalize(particle.vector("direction")) * particle.number("distance");
            }};
}

} // namespace osgParticleLesson::modules
