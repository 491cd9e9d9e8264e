#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeLight() {
    ModuleType type(
        "Light", Stage::Render,
        "Makes the particles a light for smoke that has 'shading volume', and for findLights(). It has their colour, "
        "and flickers as they do.",
        {fixed(number("power", 1.0, {0.0, large},
                      "The brightness at 1 m, in suns, for each square metre of white, opaque particles."))},
        [](Recorder& particle) { particle.emitter.look.lightPower += particle.value("power").toNumber(); });
    type.isFixed = [](const Module&, const EmitterConfig&) { return true; };
    return type;
}

} // namespace osgParticleLesson::modules
