#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnChance() {
    return describeTrigger(
        "OnChance", "Fires at random for each particle, at most once in a step.",
        {number("perSecond", 1.0, {0.0, large, "1/s"}, "The mean rate for each particle."), onceProperty()},
        [](Recorder& particle) {
            const Float chance = 1.0 - exp(-particle.number("perSecond") * particle.dt);
            const Float drawn = particle.randomThisStep();
            fire(particle, {drawn < chance, mix(particle.passage->start, 1.0, min(drawn / max(chance, 1e-20), 1.0))});
        });
}

} // namespace osgParticleLesson::modules
