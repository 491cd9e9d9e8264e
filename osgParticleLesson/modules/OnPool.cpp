#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnPool() {
    return describeEmitterTrigger(
        "OnPool", "Fires each time that an emitter's last particle dies, or that the emitter reaches its capacity.",
        ModuleType::Cause::Pool,
        {choice("state", {"empty", "full"},
                "Whether the trigger fires when the watched emitters become empty, or when they become full.")});
}

} // namespace osgParticleLesson::modules
