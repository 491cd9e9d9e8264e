#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeWander() {
    return {"Wander",
            Stage::Update,
            "Random changes of velocity, which spread it the same whatever the step.",
            {vector("strength", {1, 1, 1}, {0.0, large, "m/s"},
                    "The standard deviation that each axis's velocity gains in one second."),
             vector("limit", {}, {0.0, large, "m/s"},
                    "A velocity beyond this on an axis is brought back by as much; 0 means no limit."),
             axesProperty()},
            [](Recorder& particle) {
                const Axes axes = chosenAxes(particle);
                const Vec3 strength = particle.vector("strength");
                const Vec3 limit = particle.vector("limit");
                const Vec3 velocity =
                    Axes{normalize(axes.x), normalize(axes.y), normalize(axes.z)}.along(particle.velocity());
                const auto excess = [](Float speed, Float most) {
                    return select(speed > most, most, select(speed < -most, -most, 0.0));
                };
                particle.setVelocity(
                    particle.velocity() -
                    axes({excess(velocity.x, limit.x), excess(velocity.y, limit.y), excess(velocity.z, limit.z)}));

                // A uniform number from -1/2 to 1/2 has a variance of 1/12.
                const Float scale = sqrt(12.0 / max(particle.dt, 1e-9));
                const auto kick = [&](Float size) { return (particle.randomThisStep() - 0.5) * (size * scale); };
                particle.motion.acceleration =
                    particle.motion.acceleration + axes({kick(strength.x), kick(strength.y), kick(strength.z)});
            }};
}

} // namespace osgParticleLesson::modules
