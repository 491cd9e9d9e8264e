#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeFadeRate() {
    return {"FadeRate",
            Stage::Init,
            "Sets how long a particle lives, given as the rate at which its life is used up.",
            {number("perSecond", 1.0, {1.0 / large, large, "1/s"},
                    "The share of its life that a particle uses up each second.")},
            [](Recorder& particle) { particle.life() = 1.0 / particle.number("perSecond"); }};
}

} // namespace osgParticleLesson::modules
