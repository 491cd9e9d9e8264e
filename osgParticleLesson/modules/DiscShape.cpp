#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeDiscShape() {
    return outlined(outlineDisc,
                    setting(Quantity::Position,
                            {"DiscShape",
                             Stage::Init,
                             "Spreads births evenly on a disc. Its shell is its rim.",
                             {centerProperty(), axisProperty(),
                              leading(number("radius", 1.0, distance, "The disc's radius.")), fillProperty()},
                             [](Recorder& particle) {
                                 const Float share =
                                     particle.chosen("fill", "shell") ? Float(1.0) : sqrt(particle.random());
                                 particle.setPosition(pointRound(particle, particle.number("radius") * share, 0.0));
                             }}));
}

} // namespace osgParticleLesson::modules
