#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeThin() {
    ModuleType type(
        "Thin", Stage::Render,
        "Lets a view draw fewer of the particles as they get smaller on the screen, in place of the view's own choice. "
        "It "
        "changes nothing that is simulated, and does nothing to a Ribbon.",
        {fixed(number(
             "distance", 100.0, {0.001, large, "m"},
             "The distance up to which all particles are drawn, in a view that has 1,080 pixels to 30 degrees. "
             "At twice this distance, a quarter are. It grows with the resolution, a zoom and the node's scale.")),
         fixed(number("least", 0.1, fraction, "The share of the particles that are drawn however far away they are.")),
         flag("keepsOpacity", false,
              "Whether the remaining particles are drawn denser and larger, so that the thinned cloud hides as much as "
              "the "
              "full one.")},
        [](Recorder& /*particle*/) {});
    type.configure = [](const Module& module, EmitterContext& emitter) {
        emitter.thinning = {module.get("distance").toNumber(), module.get("least").toNumber(),
                            module.get("keepsOpacity").toFlag()};
    };
    return fixing(Quantity::Thinning, type);
}

} // namespace osgParticleLesson::modules
