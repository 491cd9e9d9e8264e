#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeConeVelocity() {
    return setting(
        Quantity::Velocity,
        {"ConeVelocity",
         Stage::Init,
         "A velocity tilted away from an axis, in any direction round it.",
         {vector("axis", {0, 0, 1}, {}, "The middle of the cone. Its length does not matter."),
          choice("around", {"axis", "velocity"},
                 "Whether that is the middle, or the direction of the velocity so far is."),
          number("angle", 30.0, {0.0, 180.0, "degrees"}, "The tilt from the axis."),
          choice("fill", {"volume", "shell"}, "Whether directions are spread evenly within the angle, or lie at it."),
          number("speed", 1.0, velocity, "The speed."), combineProperty()},
         [](Recorder& particle) {
             const Float tilt = particle.number("angle") * (1.0 / degreesPerTurn);
             const Float turn = particle.random();
             Float along = cosTurns(tilt);
             Float across = sinTurns(tilt);
             if (particle.chosen("fill", "volume")) {
                 // Half-angle forms keep narrow cones exact, where 1 - cos would round to nothing.
                 const Float half = sinTurns(tilt * 0.5);
                 const Float drop = 2.0 * half * half * particle.random();
                 along = 1.0 - drop;
                 across = sqrt(max(drop * (2.0 - drop), 0.0));
             }
             const Vec3 direction =
                 axesAround(particle.chosen("around", "axis") ? particle.vector("axis") : particle.velocity())(
                     {across * cosTurns(turn), across * sinTurns(turn), along});
             combineVelocity(particle, direction * particle.number("speed"));
         }});
}

} // namespace osgParticleLesson::modules
