#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeRingShape() {
    return setting(Quantity::Position, {"RingShape",
                                        Stage::Init,
                                        "Spreads births evenly on a flat ring.",
                                        {centerProperty(), axisProperty(),
                                         number("innerRadius", 0.8, distance, "The radius of the ring's hole."),
                                         number("outerRadius", 1.0, distance, "The radius of the ring's rim.")},
                                        [](Recorder& particle) {
                                            const Float inner = particle.number("innerRadius");
                                            const Float outer = particle.number("outerRadius");
                                            const Float radius =
                                                sqrt(max(mix(inner * inner, outer * outer, particle.random()), 0.0));
                                            particle.setPosition(pointRound(particle, radius, 0.0));
                                        }});
}

} // namespace osgParticleLesson::modules
