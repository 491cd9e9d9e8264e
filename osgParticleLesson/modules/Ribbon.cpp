#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeRibbon() {
    return fixing(Quantity::Primitive,
                  {"Ribbon",
                   Stage::Render,
                   "Draws one strip through the particles, in birth order, with their sizes and colours. The sprite is "
                   "stretched along it by age. On the GPU, a particle that dies before an older one leaves a gap.",
                   {fixed(number("longestLink", 0.0, distance,
                                 "The greatest distance that it joins, so that a teleport breaks it; 0 means no limit. "
                                 "With a limit, quality leaves a ribbon of marks whole.")),
                    flatProperty()},
                   [](Recorder& particle) {
                       particle.emitter.look.setShape(Look::Primitive::Ribbon, Look::mitreRadius);
                       particle.emitter.look.longestLink = particle.value("longestLink").toNumber();
                       layStrip(particle);
                   }});
}

} // namespace osgParticleLesson::modules
