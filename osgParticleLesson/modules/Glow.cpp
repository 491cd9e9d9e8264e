#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeGlow() {
    return {"Glow",
            Stage::Render,
            "Makes translucent particles shine: add light, in place of covering and being lit. A flame can so turn "
            "into smoke.",
            {number("share", 1.0, fraction, "From 0, which is translucent, to 1, which is additive.")},
            [](Recorder& particle) {
                particle.drawing.glow = particle.number("share");
                particle.drawing.lit = particle.drawing.lit * (1.0 - particle.drawing.glow);
            }};
}

} // namespace osgParticleLesson::modules
