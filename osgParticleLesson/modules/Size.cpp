#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSize() {
    return {"Size",
            Stage::Init,
            "A particle's size at birth. With no module to say, it is 0.1 m.",
            {number("width", 0.1, distance, "Its full width.")},
            [](Recorder& particle) { particle.size() = particle.number("width"); }};
}

} // namespace osgParticleLesson::modules
