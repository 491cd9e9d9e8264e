#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeResize() {
    return {"Resize",
            Stage::Render,
            "Multiplies the size, usually by a curve over life.",
            {number("factor", 1.0, {0.0, 1e6}, "What the size at birth is multiplied by.")},
            [](Recorder& particle) { particle.size() = particle.size() * particle.number("factor"); }};
}

} // namespace osgParticleLesson::modules
