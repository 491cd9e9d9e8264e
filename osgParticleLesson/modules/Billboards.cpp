#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeBillboards() {
    return {"Billboards",
            Stage::Render,
            "Draws each particle as a square that faces the camera, as an emitter does by default.",
            {},
            [](Recorder& particle) { particle.emitter.look.primitive = Look::Primitive::Billboard; }};
}

} // namespace osgParticleLesson::modules
