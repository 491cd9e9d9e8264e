#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describePoints() {
    return fixing(Quantity::Primitive,
                  {"Points",
                   Stage::Render,
                   "Draws GL points. They are faster, but may vanish once their centre leaves the view, and drivers "
                   "limit their size.",
                   {},
                   [](Recorder& particle) { particle.emitter.look.setShape(Look::Primitive::Point); }});
}

} // namespace osgParticleLesson::modules
