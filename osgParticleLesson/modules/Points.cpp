#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describePoints() {
    return fixing(
        Quantity::Primitive,
        {"Points",
         Stage::Render,
         "Draws each particle as a GL point. That is faster, but a point may vanish once its centre leaves the "
         "view, and drivers limit its size.",
         {},
         [](Recorder& particle) { particle.emitter.look.setShape(Look::Primitive::Point); }});
}

} // namespace osgParticleLesson::modules
