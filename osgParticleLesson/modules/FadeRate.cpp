#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeFadeRate() {
    return setting(Quantity::Life, {"FadeRate",
                                    Stage::Init,
                                    "Sets a particle's lifetime, as a rate.",
                                    {number("perSecond", 1.0, {1.0 / large, large, "1/s"},
                                            "The share of its life used up each second.")},
                                    [](Recorder& particle) { particle.life() = 1.0 / particle.number("perSecond"); }});
}

} // namespace osgParticleLesson::modules
