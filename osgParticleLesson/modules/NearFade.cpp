#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeNearFade() {
    ModuleType type(
        "NearFade", Stage::Render,
        "Fades particles near the camera, where they would fill the picture. Those that are gone cost no pixels.",
        {number("gone", 0.5, distance, "Nearer than this they are not drawn."),
         number("whole", 2.0, distance, "From here on they are as they would be.")},
        [](Recorder& particle) {
            Float& alpha = particle.attributes[attribute::Color + 3];
            alpha = alpha * smoothStep(particle.number("gone"), particle.number("whole"), length(particle.fromEye()));
        });
    type.dependsOnView = true;
    return type;
}

} // namespace osgParticleLesson::modules
