#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeFanVelocity() {
    return setting(
        Quantity::Velocity,
        {"FanVelocity",
         Stage::Init,
         "A velocity along an axis, tilted outwards the more the farther from the axis the particle is born. Put it "
         "after the shape.",
         {centerProperty(), axisProperty(),
          number("radius", 1.0, {1e-6, large, "m"}, "The distance from the axis at which the tilt is the angle."),
          number("angle", 15.0, {-180.0, 180.0, "degrees"}, "The tilt there."),
          number("speed", 1.0, velocity, "The speed."), combineProperty()},
         [](Recorder& particle) {
             const Vec3 axis = normalize(particle.vector("axis"));
             const Vec3 offset = particle.position() - particle.vector("center");
             const Vec3 outwards = offset - axis * dot(offset, axis);
             const Float tilt =
                 particle.number("angle") * (1.0 / degreesPerTurn) * length(outwards) / particle.number("radius");
             combineVelocity(particle,
                             (axis * cosTurns(tilt) + normalize(outwards) * sinTurns(tilt)) * particle.number("speed"));
         }});
}

} // namespace osgParticleLesson::modules
