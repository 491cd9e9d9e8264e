#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeTint() {
    return {
        "Tint",
        Stage::Render,
        "Multiplies the colour, usually by a gradient over life.",
        {color("color", {1, 1, 1, 1}, "Red, green, blue and alpha."),
         choice("combine", {"multiply", "replace"}, "Whether it multiplies the colour so far, or takes its place.")},
        [](Recorder& particle) {
            if (particle.chosen("combine", "replace")) particle.setParticleColor(particle.color("color"));
            else tint(particle, particle.color("color"));
        }};
}

} // namespace osgParticleLesson::modules
