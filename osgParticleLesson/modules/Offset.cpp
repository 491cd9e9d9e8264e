#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeOffset() {
    return {"Offset",
            Stage::Render,
            "Draws particles away from their simulated positions. The bound includes that.",
            {vector("direction", {0, 0, 1}, {}, "Of any length, in the emitter's coordinates."),
             number("distance", 0.0, coordinate, "The length of the offset.")},
            [](Recorder& particle) {
                particle.drawing.offset =
                    particle.drawing.offset + normalize(particle.vector("direction")) * particle.number("distance");
            }};
}

} // namespace osgParticleLesson::modules
