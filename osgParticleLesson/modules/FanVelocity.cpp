#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeFanVelocity() {
    ModuleType type{
        "FanVelocity",
        Stage::Init,
        "Gives a velocity along an axis, tilted outwards more with the distance from it. Put it after the shape.",
        {centerProperty(), axisProperty(),
         leading(number("radius", 1.0, {1e-6, large, "m"}, "The distance from the axis at which the tilt is 'angle'.")),
         leading(number("angle", 15.0, {-180.0, 180.0, "degrees"}, "The outward tilt at 'radius'.")),
         leading(number("speed", 1.0, velocity, "The speed at birth.")), combineProperty()},
        [](Recorder& particle) {
            const Vec3 axis = normalize(particle.vector("axis"));
            const Vec3 offset = particle.position() - particle.vector("center");
            const Vec3 outwards = offset - axis * dot(offset, axis);
            const Float tilt =
                particle.number("angle") * (1.0 / degreesPerTurn) * length(outwards) / particle.number("radius");
            combineVelocity(particle,
                            (axis * cosTurns(tilt) + normalize(outwards) * sinTurns(tilt)) * particle.number("speed"));
        }};
    type.reads = Quantity::Position;
    return outlined(outlineDisc, setting(Quantity::Velocity, type));
}

} // namespace osgParticleLesson::modules
