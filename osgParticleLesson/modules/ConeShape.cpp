#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeConeShape() {
    return setting(Quantity::Position,
                   {"ConeShape",
                    Stage::Init,
                    "Births spread evenly in a cone, whose tip is at the centre. Its shell is its side.",
                    {centerProperty(), axisProperty(), number("radius", 1.0, distance, "The radius of its base."),
                     number("height", 1.0, distance, "From the tip to the base, along the axis."), fillProperty()},
                    [](Recorder& particle) {
                        const bool shell = particle.chosen("fill", "shell");
                        const Float along = particle.randomRadius(shell ? 2 : 3);
                        const Float across = shell ? Float(1.0) : sqrt(particle.random());
                        particle.setPosition(pointRound(particle, particle.number("radius") * along * across,
                                                        particle.number("height") * along));
                    }});
}

} // namespace osgParticleLesson::modules
