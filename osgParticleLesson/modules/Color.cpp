#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeColor() {
    return setting(Quantity::Color,
                   {"Color",
                    Stage::Init,
                    "Sets a particle's colour at birth. If no module sets it, the colour is white.",
                    {color("color", {1, 1, 1, 1}, "The particle's colour, as red, green, blue and alpha.")},
                    [](Recorder& particle) { particle.setParticleColor(particle.color("color")); }});
}

} // namespace osgParticleLesson::modules
