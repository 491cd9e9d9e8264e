#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeColor() {
    return setting(Quantity::Color, {"Color",
                                     Stage::Init,
                                     "A particle's colour at birth. With no module to say, it is white.",
                                     {color("color", {1, 1, 1, 1}, "Red, green, blue and alpha.")},
                                     [](Recorder& particle) { particle.setParticleColor(particle.color("color")); }});
}

} // namespace osgParticleLesson::modules
