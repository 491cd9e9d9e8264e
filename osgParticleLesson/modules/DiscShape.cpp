#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeDiscShape() {
    return setting(Quantity::Position,
                   {"DiscShape",
                    Stage::Init,
                    "Births spread evenly on a disc. Its shell is its rim.",
                    {centerProperty(), axisProperty(), number("radius", 1.0, distance, "Its radius."), fillProperty()},
                    [](Recorder& particle) {
                        const Float share = particle.chosen("fill", "shell") ? Float(1.0) : sqrt(particle.random());
                        particle.setPosition(pointRound(particle, particle.number("radius") * share, 0.0));
                    }});
}

} // namespace osgParticleLesson::modules
