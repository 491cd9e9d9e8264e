#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnTime() {
    return describeEmitterTrigger(
        "OnTime", "Goes off at a time of the effect, once or repeatedly.", ModuleType::Cause::Time,
        {fixed(number("seconds", 1.0, duration, "When it first does.")),
         fixed(number("interval", 0.0, duration, "The time to each next, at most one in a step; 0 means never.")),
         fixed(number("chance", 1.0, fraction, "How likely it is to go off each time."))});
}

} // namespace osgParticleLesson::modules
