#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeLifetime() {
    return setting(Quantity::Life, {"Lifetime",
                                    Stage::Init,
                                    "Sets how long a particle lives. If no module sets it, a particle lives for 1 s.",
                                    {number("seconds", 1.0, duration,
                                            "The age at which a particle dies. A mark with 1e9 lasts for ever.")},
                                    [](Recorder& particle) { particle.life() = particle.number("seconds"); }});
}

} // namespace osgParticleLesson::modules
