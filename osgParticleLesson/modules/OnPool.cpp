#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnPool() {
    return describeEmitterTrigger("OnPool",
                                  "Goes off each time that the last particle dies, or that the capacity is reached.",
                                  ModuleType::Cause::Pool, {choice("state", {"empty", "full"}, "Which of the two.")});
}

} // namespace osgParticleLesson::modules
