#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeThrust() {
    return outlined(
        [](Outliner& pen) { pen.addArrow("acceleration"); },
        {"Thrust",
         Stage::Update,
         "Speeds particles up along their direction of travel, or slows them to rest.",
         {number("acceleration", 1.0, {-large, large, "m/s^2"}, "A negative one slows them."),
          number("growth", 0.0, {-1000.0, 1000.0, "1/s"}, "The speed's exponential growth, or decay if negative."),
          number("start", 0.0, {0.0, large, "m/s"}, "The speed given to a particle slower than 0.01 mm/s.")},
         [](Recorder& particle) {
             const Float speed = max(length(particle.velocity()), 1e-15);
             const Float moving = select(speed < 1e-5, max(speed, particle.number("start")), speed);
             const Float gained =
                 moving * exp(particle.number("growth") * particle.dt) + particle.number("acceleration") * particle.dt;
             particle.motion.acceleration =
                 particle.motion.acceleration +
                 particle.velocity() * ((max(gained, 0.0) - speed) / (speed * max(particle.dt, 1e-9)));
         }});
}

} // namespace osgParticleLesson::modules
