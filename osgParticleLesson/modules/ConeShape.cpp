#include "modules/Shapes.h"

namespace osgParticleLesson::modules {
namespace {

void outlineConeShape(Outliner& pen) {
    pen.addLength("radius", 0, pen.at(0.0, 0.0, pen.number("height")), pen.side());
    pen.addTube(0.0, 0.0, pen.number("radius"), pen.number("height"));
    pen.addLength("height", 0, pen.center, pen.axis());
}

} // namespace

ModuleType describeConeShape() {
    return outlined(
        outlineConeShape,
        setting(Quantity::Position,
                {"ConeShape",
                 Stage::Init,
                 "Spreads births evenly in a cone whose tip is at the centre. Its shell is its side.",
                 {centerProperty(), axisProperty(), leading(number("radius", 1.0, distance, "The radius of the base.")),
                  number("height", 1.0, distance, "The distance from tip to base."), fillProperty()},
                 [](Recorder& particle) {
                     const bool shell = particle.chosen("fill", "shell");
                     const Float along = particle.randomRadius(shell ? 2 : 3);
                     const Float across = shell ? Float(1.0) : sqrt(particle.random());
                     particle.setPosition(pointRound(particle, particle.number("radius") * along * across,
                                                     particle.number("height") * along));
                 }}));
}

} // namespace osgParticleLesson::modules
