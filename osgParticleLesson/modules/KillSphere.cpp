#include "modules/Zones.h"

namespace osgParticleLesson::modules {

ModuleType describeKillSphere() {
    return describeZone(
        "KillSphere", "Kills particles outside a sphere, or inside it.",
        {centerProperty(), number("radius", 5.0, distance, "The sphere's radius."), killedSideProperty()},
        [](Recorder& particle) { killWhere(particle, length(fromCenter(particle)) <= particle.number("radius")); });
}

} // namespace osgParticleLesson::modules
