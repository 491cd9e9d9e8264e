#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnPool() {
    return describeEmitterTrigger(
        "OnPool", "Fires whenever an emitter's last particle dies, or it reaches its capacity.",
        ModuleType::Cause::Pool,
        {choice("state", {"empty", "full"}, "The state of the watched emitters that fires it.")});
}

} // namespace osgParticleLesson::modules
