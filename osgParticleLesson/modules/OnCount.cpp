#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnCount() {
    return describeEmitterTrigger(
        "OnCount", "Fires when a given number of particles have been born.", ModuleType::Cause::Count,
        {integer("births", 100, {0.0, large, "particles"}, "The number of births at which the trigger fires.")});
}

} // namespace osgParticleLesson::modules
