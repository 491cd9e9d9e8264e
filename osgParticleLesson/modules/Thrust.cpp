#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeThrust() {
    return outlined(
        [](Outliner& pen) { pen.addArrow("acceleration"); },
        {"Thrust",
         Stage::Update,
         "Speeds particles up along their own direction of travel, or slows them to rest.",
         {number("acceleration", 1.0, {-large, large, "m/s^2"},
                 "The acceleration along a particle's direction of travel. A negative value slows the particle."),
          number("growth", 0.0, {-1000.0, 1000.0, "1/s"},
                 "The rate at which a particle's speed grows in proportion to itself. A negative value makes the "
                 "speed decay."),
          number("start", 0.0, {0.0, large, "m/s"},
                 "The speed that is given to a particle that is moving slower than 0.01 mm/s.")},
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
