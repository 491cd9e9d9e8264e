#include "modules/Zones.h"

namespace osgParticleLesson::modules {

ModuleType describeKillCylinder() {
    return outlined(
        outlineCylinder,
        describeZone("KillCylinder", "Kills particles outside a cylinder, or inside it.",
                     {centerProperty(), axisProperty(),
                      leading(number("radius", 5.0, distance, "The cylinder's radius.")),
                      number("height", 1000.0, distance, "The full length along the axis."), killedSideProperty()},
                     [](Recorder& particle) {
                         const Vec3 point = axesAround(particle.vector("axis")).along(fromCenter(particle));
                         killWhere(particle, (length({point.x, point.y, 0.0}) <= particle.number("radius")) &
                                                 (abs(point.z) <= particle.number("height") * 0.5));
                     }));
}

} // namespace osgParticleLesson::modules
