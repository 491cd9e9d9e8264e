#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeOffset() {
    return {"Offset",
            Stage::Render,
            "Draws particles away from where they are. The node's bound follows.",
            {vector("direction", {0, 0, 1}, {}, "In the emitter's coordinates. Its length does not matter."),
             number("distance", 0.0, coordinate, "How far along the direction.")},
            [](Recorder& particle) {
                particle.drawing.offset =
                    particle.drawing.offset + normalize(particle.vector("direction")) * particle.number("distance");
            }};
}

} // namespace osgParticleLesson::modules
