#include "modules/Zones.h"

namespace osgParticleLesson::modules {

ModuleType describeKillPlane() {
    return outlined(outlinePlane,
                    describeZone("KillPlane", "Kills particles that are behind a plane.",
                                 {centerProperty(),
                                  vector("normal", {0, 0, 1}, {},
                                         "The plane's normal, which points to the side on which particles live.")},
                                 [](Recorder& particle) {
                                     particle.dies =
                                         particle.dies | (dot(fromCenter(particle), particle.vector("normal")) < 0.0);
                                 }));
}

} // namespace osgParticleLesson::modules
