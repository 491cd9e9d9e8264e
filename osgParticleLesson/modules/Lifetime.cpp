#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeLifetime() {
    return setting(Quantity::Life,
                   {"Lifetime",
                    Stage::Init,
                    "Sets how long a particle lives, which is otherwise 1 s.",
                    {number("seconds", 1.0, duration, "The age at death. A mark with 1e9 lasts for ever.")},
                    [](Recorder& particle) { particle.life() = particle.number("seconds"); }});
}

} // namespace osgParticleLesson::modules
