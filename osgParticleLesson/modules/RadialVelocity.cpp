#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeRadialVelocity() {
    ModuleType type{
        "RadialVelocity",
        Stage::Init,
        "A velocity straight away from a point, or in any direction for a birth at that point. Put it after the shape.",
        {centerProperty(), number("speed", 1.0, velocity, "The speed; a negative one goes inwards."),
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
