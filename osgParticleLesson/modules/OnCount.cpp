#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnCount() {
    return describeEmitterTrigger("OnCount", "Fires after a number of births.", ModuleType::Cause::Count,
                                  {integer("births", 100, {0.0, large, "particles"}, "The births at which it fires.")});
}

} // namespace osgParticleLesson::modules
