#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeLineShape() {
    return setting(Quantity::Position,
                   {"LineShape",
                    Stage::Init,
                    "Births spread evenly along a line.",
                    {vector("from", {-1, 0, 0}, coordinate, "One end, in the emitter's coordinates."),
                     vector("to", {1, 0, 0}, coordinate, "The other end.")},
                    [](Recorder& particle) {
                        particle.setPosition(mix(particle.vector("from"), particle.vector("to"), particle.random()));
                    }});
}

} // namespace osgParticleLesson::modules
