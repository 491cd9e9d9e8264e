#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeRadialVelocity() {
    ModuleType type{
        "RadialVelocity",
        Stage::Init,
        "Gives particles a velocity straight away from a point, or in a random direction if they are born at that "
        "point. Put this module after the shape.",
        {centerProperty(),
         leading(number("speed", 1.0, velocity,
                        "The speed away from the centre. A negative speed points towards the centre.")),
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
