#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeShift() {
    ModuleType type("Shift", Stage::Init, "Moves births from where earlier modules have placed them.",
                    {vector("by", {}, coordinate, "The move, in the emitter's coordinates.")},
                    [](Recorder& particle) { particle.setPosition(particle.position() + particle.vector("by")); });
    type.reads = Quantity::Position;
    return type;
}

} // namespace osgParticleLesson::modules
