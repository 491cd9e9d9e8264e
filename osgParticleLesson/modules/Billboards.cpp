#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordBillboards(Recorder& particle) {
    const bool aligned = particle.chosen("align", "velocity");
    particle.emitter.look.setShape(Look::Primitive::Billboard, aligned ? Look::Facing::Velocity : Look::Facing::Screen);
    if (!aligned) return;
    particle.drawing.axis = particle.velocity();
    particle.drawing.aspect = particle.number("aspect");
    particle.drawing.stretch = particle.number("stretch");
}

} // namespace

ModuleType describeBillboards() {
    return {
        "Billboards",
        Stage::Render,
        "Draws each particle as a rectangle that faces the camera, as an emitter does by default.",
        {choice("align", {"screen", "velocity"}, "What the sprite's upright follows."),
         number("aspect", 1.0, {0.0, 1000.0}, "Its length over its width, when it follows the velocity."),
         number("stretch", 0.0, {0.0, 1000.0, "s"}, "Adds the distance that it covers in this time to that length.")},
        recordBillboards};
}

} // namespace osgParticleLesson::modules
