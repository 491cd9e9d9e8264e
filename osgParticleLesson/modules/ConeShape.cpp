#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeConeShape() {
    return setting(
        Quantity::Position,
        {"ConeShape",
         Stage::Init,
         "Spreads births evenly in a cone whose tip is at the centre. With 'fill shell', they lie on its side.",
         {centerProperty(), axisProperty(), number("radius", 1.0, distance, "The radius of the cone's base."),
          number("height", 1.0, distance, "The distance from the cone's tip to its base, along the axis."),
          fillProperty()},
         [](Recorder& particle) {
             const bool shell = particle.chosen("fill", "shell");
             const Float along = particle.randomRadius(shell ? 2 : 3);
             const Float across = shell ? Float(1.0) : sqrt(particle.random());
             particle.setPosition(
                 pointRound(particle, particle.number("radius") * along * across, particle.number("height") * along));
         }});
}

} // namespace osgParticleLesson::modules
