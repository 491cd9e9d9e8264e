#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeColor() {
    return setting(Quantity::Color, {"Color",
                                     Stage::Init,
                                     "Sets the colour at birth, which is otherwise white.",
                                     {color("color", {1, 1, 1, 1}, "Red, green, blue and alpha.")},
                                     [](Recorder& particle) { particle.setParticleColor(particle.color("color")); }});
}

} // namespace osgParticleLesson::modules
