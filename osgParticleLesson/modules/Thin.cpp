#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeThin() {
    ModuleType type(
        "Thin", Stage::Spawn,
        "Fewer births the farther the nearest camera is, as the effect's area on the screen falls. Refills are not "
        "thinned.",
        {fixed(number("distance", 100.0, {0.001, large, "m"},
                      "Up to here there are all of them, and at twice this a quarter. The camera's LOD scale counts.")),
         fixed(number("least", 0.1, fraction, "The share that is left at any distance."))});
    type.configure = [](const Module& module, EmitterContext& emitter) {
        emitter.thinning = {module.get("distance").toNumber(), module.get("least").toNumber()};
    };
    return fixing(Quantity::Thinning, type);
}

} // namespace osgParticleLesson::modules
