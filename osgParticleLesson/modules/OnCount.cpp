#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnCount() {
    return describeEmitterTrigger("OnCount", "Goes off when so many particles have been born.",
                                  ModuleType::Cause::Count,
                                  {integer("births", 100, {0.0, large, "particles"}, "How many.")});
}

} // namespace osgParticleLesson::modules
