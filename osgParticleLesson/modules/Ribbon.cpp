#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeRibbon() {
    return fixing(
        Quantity::Primitive,
        {"Ribbon",
         Stage::Render,
         "Draws one strip through the particles, in the order of their births. Their sizes and colours give it its "
         "width and colour, and the sprite runs along their lives. On the GPU, a particle that dies out of turn "
         "leaves a gap.",
         {fixed(number("longestLink", 0.0, distance,
                       "Particles farther apart are not joined, as after a teleport; 0 means that all are.")),
          flatProperty()},
         [](Recorder& particle) {
             particle.emitter.look.setShape(Look::Primitive::Ribbon);
             particle.emitter.look.longestLink = particle.value("longestLink").toNumber();
             layStrip(particle);
         }});
}

} // namespace osgParticleLesson::modules
