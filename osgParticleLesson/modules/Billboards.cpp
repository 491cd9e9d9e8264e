#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordBillboards(Recorder& particle) {
    particle.emitter.look = {};
    particle.emitter.look.aligned = particle.chosen("align", "velocity");
    if (!particle.emitter.look.aligned) return;
    particle.drawAxis = particle.velocity();
    particle.drawAspect = particle.number("aspect");
    particle.drawStretch = particle.number("stretch");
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
