#include "modules/Zones.h"

namespace osgParticleLesson::modules {

ModuleType describeKillSphere() {
    return outlined(outlineSphere,
                    describeZone("KillSphere", "Kills particles outside a sphere, or inside it.",
                                 {centerProperty(), leading(number("radius", 5.0, distance, "The sphere's radius.")),
                                  killedSideProperty()},
                                 [](Recorder& particle) {
                                     killWhere(particle, length(fromCenter(particle)) <= particle.number("radius"));
                                 }));
}

} // namespace osgParticleLesson::modules
