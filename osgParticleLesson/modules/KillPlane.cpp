#include "modules/Zones.h"

namespace osgParticleLesson::modules {

ModuleType describeKillPlane() {
    return outlined(outlinePlane,
                    describeZone("KillPlane", "Kills particles behind a plane.",
                                 {centerProperty(),
                                  vector("normal", {0, 0, 1}, {}, "It points to the side on which particles live.")},
                                 [](Recorder& particle) {
                                     particle.dies =
                                         particle.dies | (dot(fromCenter(particle), particle.vector("normal")) < 0.0);
                                 }));
}

} // namespace osgParticleLesson::modules
