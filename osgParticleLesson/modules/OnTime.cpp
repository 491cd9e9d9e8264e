#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnTime() {
    return describeEmitterTrigger(
        "OnTime", "Fires at a given time of the effect, once or repeatedly.", ModuleType::Cause::Time,
        {byParameters(number("seconds", 1.0, duration, "The effect's time when the trigger first fires.")),
         byParameters(number(
             "interval", 0.0, duration,
             "The time between firings, of which a step has at most one; 0 means that the trigger fires only once.")),
         byParameters(
             number("chance", 1.0, fraction, "The probability that the trigger fires each time that it is due."))});
}

} // namespace osgParticleLesson::modules
