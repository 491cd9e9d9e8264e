#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeTint() {
    return {"Tint",
            Stage::Render,
            "Multiplies a particle's colour, usually by a gradient over life.",
            {color("color", {1, 1, 1, 1}, "The tint, as red, green, blue and alpha."),
             rare(choice("combine", {"multiply", "replace"},
                         "Whether the tint multiplies the colour that earlier modules have given, or replaces it."))},
            [](Recorder& particle) {
                if (particle.chosen("combine", "replace")) particle.setParticleColor(particle.color("color"));
                else tint(particle, particle.color("color"));
            }};
}

} // namespace osgParticleLesson::modules
