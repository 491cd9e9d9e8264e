#include "modules/Zones.h"

namespace osgParticleLesson::modules {

ModuleType describeKillBox() {
    return outlined(outlineBox,
                    describeZone("KillBox", "Kills particles outside a box, or inside it.",
                                 {centerProperty(),
                                  leading(vector("size", {10, 10, 10}, distance, "The full lengths along X, Y and Z.")),
                                  killedSideProperty()},
                                 [](Recorder& particle) {
                                     const Vec3 point = fromCenter(particle);
                                     const Vec3 half = particle.vector("size") * 0.5;
                                     killWhere(particle, (abs(point.x) <= half.x) & (abs(point.y) <= half.y) &
                                                             (abs(point.z) <= half.z));
                                 }));
}

} // namespace osgParticleLesson::modules
