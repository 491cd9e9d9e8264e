#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSpeedLimit() {
    ModuleType type(
        "SpeedLimit", Stage::Update,
        "Holds the speed between two limits after each step. Curves over life in both set the speed over life.",
        {number("most", 10.0, {0.0, large, "m/s"}, "The highest speed."),
         number("least", 0.0, {0.0, large, "m/s"}, "The lowest. A particle at rest stays so.")},
        [](Recorder& particle) {
            const Float speed = max(length(particle.velocity()), 1e-15);
            particle.setVelocity(particle.velocity() *
                                 (clamp(speed, particle.number("least"), particle.number("most")) / speed));
        });
    type.phase = ModuleType::Phase::AfterMotion;
    return type;
}

} // namespace osgParticleLesson::modules
