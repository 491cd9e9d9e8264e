#include "kernel/Rendering.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSize() {
    ModuleType type{"Size",
                    Stage::Init,
                    "Sets the size at birth, which is otherwise 0.1 m.",
                    {number("width", 0.1, distance, "The full width."),
                     number("height", 0.0, distance, "The full height; 0 means the width.")},
                    [](Recorder& particle) {
                        particle.size() = particle.number("width");
                        const Float height = particle.number("height");
                        if (known(height) != 0.0F || particle.findAttribute(aspectName))
                            particle.ownAttribute(aspectName, 1.0F) =
                                select(height > 0.0, height / max(particle.size(), 1e-6), 1.0);
                    }};
    type.findWarning = warnOfHeight;
    return setting(Quantity::Size, type);
}

} // namespace osgParticleLesson::modules
