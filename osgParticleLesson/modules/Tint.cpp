#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeTint() {
    return {"Tint",
            Stage::Render,
            "Multiplies the colour, usually by a gradient over life.",
            {color("color", {1, 1, 1, 1}, "Red, green, blue and alpha.")},
            [](Recorder& particle) { tint(particle, particle.color("color")); }};
}

} // namespace osgParticleLesson::modules
