#include "modules/Shapes.h"

namespace osgParticleLesson::modules {
namespace {

void outlineRingShape(Outliner& pen) {
    pen.addTube(pen.number("innerRadius"), 0.0, pen.number("outerRadius"), 0.0);
    for (const char* property : {"innerRadius", "outerRadius"}) pen.addLength(property, 0, pen.center, pen.side());
}

} // namespace

ModuleType describeRingShape() {
    return outlined(
        outlineRingShape,
        setting(Quantity::Position,
                {"RingShape",
                 Stage::Init,
                 "Spreads births evenly on a flat ring.",
                 {centerProperty(), axisProperty(), number("innerRadius", 0.8, distance, "The radius of the hole."),
                  number("outerRadius", 1.0, distance, "The radius of the rim.")},
                 [](Recorder& particle) {
                     const Float inner = particle.number("innerRadius");
                     const Float outer = particle.number("outerRadius");
                     const Float radius = sqrt(max(mix(inner * inner, outer * outer, particle.random()), 0.0));
                     particle.setPosition(pointRound(particle, radius, 0.0));
                 }}));
}

} // namespace osgParticleLesson::modules
