#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeCylinderShape() {
    return outlined(
        outlineCylinder,
        setting(Quantity::Position,
                {"CylinderShape",
                 Stage::Init,
                 "Spreads births evenly in a cylinder. Its shell is its side, without the ends.",
                 {centerProperty(), axisProperty(), leading(number("radius", 1.0, distance, "The cylinder's radius.")),
                  number("height", 1.0, distance, "The full length along the axis."), fillProperty()},
                 [](Recorder& particle) {
                     const Float share = particle.chosen("fill", "shell") ? Float(1.0) : sqrt(particle.random());
                     const Float height = (particle.random() - 0.5) * particle.number("height");
                     particle.setPosition(pointRound(particle, particle.number("radius") * share, height));
                 }}));
}

} // namespace osgParticleLesson::modules
