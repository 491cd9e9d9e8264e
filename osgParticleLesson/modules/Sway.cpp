#include "modules/Describe.h"

#include <cmath>

namespace osgParticleLesson::modules {

ModuleType describeSway() {
    return {"Sway",
            Stage::Update,
            "An acceleration that swings to and fro as a sine of time.",
            {vector("acceleration", {1, 0, 0}, {-large, large, "m/s^2"}, "At its peak."),
             fixed(number("frequency", 1.0, {0.0, 1000.0, "1/s"}, "Swings a second.")),
             number("phase", 0.0, {-1e6, 1e6, "degrees"},
                    "Where in its swing it starts. A random one makes particles flutter, each on its own."),
             axesProperty()},
            [](Recorder& particle) {
                const Float turn = particle.computed(
                    [frequency = particle.value("frequency").toNumber()](double time, std::uint32_t /*seed*/) {
                        return time * frequency - std::floor(time * frequency);
                    });
                particle.motion.acceleration = particle.motion.acceleration +
                                               chosenAxes(particle)(particle.vector("acceleration")) *
                                                   sinTurns(turn + particle.number("phase") * (1.0 / degreesPerTurn));
            }};
}

} // namespace osgParticleLesson::modules
