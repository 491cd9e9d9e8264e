#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSpeedLimit() {
    ModuleType type("SpeedLimit", Stage::Update,
                    "Clamps the speed after each step. One curve in both limits sets the speed over life.",
                    {number("most", 10.0, {0.0, large, "m/s"}, "The highest speed."),
                     number("least", 0.0, {0.0, large, "m/s"}, "The lowest speed, but for a particle at rest.")},
                    [](Recorder& particle) {
                        const Float speed = max(length(particle.velocity()), 1e-15);
                        particle.setVelocity(particle.velocity() *
                                             (clamp(speed, particle.number("least"), particle.number("most")) / speed));
                    });
    type.phase = ModuleType::Phase::AfterMotion;
    return type;
}

} // namespace osgParticleLesson::modules
