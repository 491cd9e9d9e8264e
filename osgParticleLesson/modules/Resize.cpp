#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeResize() {
    ModuleType type{
        "Resize",
        Stage::Render,
        "Multiplies a particle's size, usually by a curve over life or speed.",
        {number("factor", 1.0, {0.0, 1e6}, "The factor by which a particle's width and height are multiplied."),
         number("height", 1.0, {0.0, 1e6}, "A further factor by which only a particle's height is multiplied.")},
        [](Recorder& particle) {
            particle.size() = particle.size() * particle.number("factor");
            particle.drawing.aspect = particle.drawing.aspect * particle.number("height");
        }};
    type.findWarning = warnOfHeight;
    return type;
}

} // namespace osgParticleLesson::modules
