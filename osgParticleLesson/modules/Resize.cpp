#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeResize() {
    ModuleType type{"Resize",
                    Stage::Render,
                    "Multiplies the size, usually by a curve over life or speed.",
                    {number("factor", 1.0, {0.0, 1e6}, "Multiplies the width and the height."),
                     number("height", 1.0, {0.0, 1e6}, "Multiplies the height further.")},
                    [](Recorder& particle) {
                        particle.size() = particle.size() * particle.number("factor");
                        particle.drawing.aspect = particle.drawing.aspect * particle.number("height");
                    }};
    type.findWarning = warnOfHeight;
    return type;
}

} // namespace osgParticleLesson::modules
