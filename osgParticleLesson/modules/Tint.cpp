#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeTint() {
    return {"Tint",
            Stage::Render,
            "Multiplies the colour, usually by a gradient over life.",
            {color("color", {1, 1, 1, 1}, "Red, green, blue and alpha.")},
            [](Recorder& particle) {
                const Rgba own = particle.particleColor();
                const Rgba tint = particle.color("color");
                particle.setParticleColor({own.r * tint.r, own.g * tint.g, own.b * tint.b, own.a * tint.a});
            }};
}

} // namespace osgParticleLesson::modules
