#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnTime() {
    return describeEmitterTrigger(
        "OnTime", "Fires at a given time of the effect, once or repeatedly.", ModuleType::Cause::Time,
        {byParameters(number("seconds", 1.0, duration, "The time of the first firing.")),
         byParameters(
             number("interval", 0.0, duration, "The time between firings, of at least a step; 0 means only one.")),
         byParameters(number("chance", 1.0, fraction, "The probability that it fires when due."))});
}

} // namespace osgParticleLesson::modules
