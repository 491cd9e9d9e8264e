#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describePointShape() {
    return setting(
        Quantity::Position,
        {"PointShape", Stage::Init, "Places all births at one point.", {centerProperty()}, [](Recorder& particle) {
             particle.setPosition(particle.vector("center"));
         }});
}

} // namespace osgParticleLesson::modules
