#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeLifetime() {
    return setting(Quantity::Life, {"Lifetime",
                                    Stage::Init,
                                    "How long a particle lives. With no module to say, it is 1 s.",
                                    {number("seconds", 1.0, duration, "The age at which it dies.")},
                                    [](Recorder& particle) { particle.life() = particle.number("seconds"); }});
}

} // namespace osgParticleLesson::modules
