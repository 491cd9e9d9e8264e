#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeTint() {
    return {"Tint",
            Stage::Render,
            "Multiplies the colour, usually by a gradient over life.",
            {color("color", {1, 1, 1, 1}, "Red, green, blue and alpha."),
             rare(choice("combine", {"multiply", "replace"},
                         "Whether it multiplies earlier modules' colour, or replaces it."))},
            [](Recorder& particle) {
                if (particle.chosen("combine", "replace")) particle.setParticleColor(particle.color("color"));
                else tint(particle, particle.color("color"));
            }};
}

} // namespace osgParticleLesson::modules
