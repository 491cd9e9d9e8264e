#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeFadeRate() {
    return {"FadeRate",
            Stage::Init,
            "How long a particle lives, given as how fast its life is used up.",
            {number("perSecond", 1.0, {1.0 / large, large, "1/s"}, "The share of its life that it loses each second.")},
            [](Recorder& particle) { particle.life() = 1.0 / particle.number("perSecond"); }};
}

} // namespace osgParticleLesson::modules
