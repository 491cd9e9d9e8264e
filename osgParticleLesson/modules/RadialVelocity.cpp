#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeRadialVelocity() {
    ModuleType type{
        "RadialVelocity",
        Stage::Init,
        "Gives a velocity away from a point, or a random direction at that point. Put it after the shape.",
        {centerProperty(), leading(number("speed", 1.0, velocity, "The speed outwards, or inwards if negative.")),
         combineProperty()},
        [](Recorder& particle) {
            const Vec3 offset = particle.position() - particle.vector("center");
            combineVelocity(particle,
                            select(dot(offset, offset) > 1e-24, normalize(offset), particle.randomDirection()) *
                                particle.number("speed"));
        }};
    type.reads = Quantity::Position;
    return setting(Quantity::Velocity, type);
}

} // namespace osgParticleLesson::modules
