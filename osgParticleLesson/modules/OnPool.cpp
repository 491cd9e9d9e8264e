#include "modules/Triggering.h"

namespace osgParticleLesson::modules {

ModuleType describeOnPool() {
    return describeEmitterTrigger(
        "OnPool", "Fires each time that an emitter's last particle dies, or that the emitter reaches its capacity.",
        ModuleType::Cause::Pool,
        {choice("state", {"empty", "full"},
                "The state of the watched emitters that fires it.")});
}

} // namespace osgParticleLesson::modules
