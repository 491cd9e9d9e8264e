#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeThin() {
    ModuleType type(
        "Thin", Stage::Render,
        "Draws fewer particles as they shrink on the screen, in place of the view's own choice. It changes neither the "
        "simulation nor a Ribbon.",
        {fixed(number("distance", 100.0, {0.001, large, "m"},
                      "How far all are drawn, at 1,080 pixels to 30 degrees; at twice this, a quarter are. It grows "
                      "with resolution, zoom and the node's scale.")),
         fixed(number("least", 0.1, fraction, "The share that is drawn at any distance.")),
         flag("keepsOpacity", false, "Whether the rest are drawn denser and larger, so that the cloud hides as much.")},
        [](Recorder& /*particle*/) {});
    type.configure = [](const Module& module, EmitterContext& emitter) {
        emitter.thinning = {module.get("distance").toNumber(), module.get("least").toNumber(),
                            module.get("keepsOpacity").toFlag()};
    };
    return fixing(Quantity::Thinning, type);
}

} // namespace osgParticleLesson::modules
