#include "modules/Describe.h"

#include <cmath>

namespace osgParticleLesson::modules {

namespace {

/// The number of steps whose random change this step applies. It is 0 between kicks.
Float stepsDue(Recorder& particle) {
    const double step = particle.emitter.step;
    const double interval = particle.value("interval").toNumber();
    if (interval <= step) return 1.0;
    const auto isDue = [=](double time, std::uint32_t /*seed*/) {
        return std::fmod(time + 0.75 * step, interval) < step ? 1.0 : 0.0;
    };
    return particle.computed(isDue) * (interval / step);
}

} // namespace

ModuleType describeWander() {
    ModuleType type(
        "Wander", Stage::Update, "Changes velocities at random, with a spread that does not depend on the step.",
        {vector("strength", {1, 1, 1}, {0.0, large, "m/s"},
                "The standard deviation that the velocity gains in one second, along each axis."),
         vector("limit", {}, {0.0, large, "m/s"},
                "A particle that exceeds this speed along an axis loses that much; 0 means no limit."),
         fixed(number("interval", 0.0, duration, "The time between changes; 0 means every step.")),
         flag("keepsSpeed", false, "Whether only the direction changes."), axesProperty()},
        [](Recorder& particle) {
            const Axes axes = chosenAxes(particle);
            const Vec3 strength = particle.vector("strength");
            const Vec3 limit = particle.vector("limit");
            const Vec3 velocity =
                Axes{normalize(axes.x), normalize(axes.y), normalize(axes.z)}.along(particle.velocity());
            const auto excess = [](Float speed, Float most) {
                return select(speed > most, most, select(speed < -most, -most, 0.0));
            };
            particle.setVelocity(particle.velocity() - axes({excess(velocity.x, limit.x), excess(velocity.y, limit.y),
                                                             excess(velocity.z, limit.z)}));

            // A uniform number from -1/2 to 1/2 has a variance of 1/12.
            const Float scale = sqrt(12.0 * stepsDue(particle) / max(particle.dt, 1e-9));
            const auto kick = [&](Float size) { return (particle.randomThisStep() - 0.5) * (size * scale); };
            Vec3 push = axes({kick(strength.x), kick(strength.y), kick(strength.z)});
            if (particle.value("keepsSpeed").toFlag())
                push = (normalize(particle.velocity() + push * particle.dt) * length(particle.velocity()) -
                        particle.velocity()) *
                       (1.0 / max(particle.dt, 1e-9));
            particle.motion.acceleration = particle.motion.acceleration + push;
        });
    type.needsEveryStep = true;
    return type;
}

} // namespace osgParticleLesson::modules
