#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void takeHostWind(Recorder& particle) {
    particle.motion.hostWind = max(particle.motion.hostWind, particle.number("hostWind"));
}

} // namespace

ModuleType describeDrag() {
    ModuleType type{
        "Drag",
        Stage::Update,
        "Air resistance, which draws the velocity towards the host's wind plus any Wind module's.",
        {number("linear", 0.5, {0.0, 1e6, "1/s"}, "The deceleration is this times the airspeed."),
         number("quadratic", 0.0, {0.0, 1e6, "1/m"}, "The deceleration is this times the airspeed squared."),
         rare(number("hostWind", 1.0, fraction, "The share of the host's wind that acts."))},
        [](Recorder& particle) {
            particle.motion.drag = particle.motion.drag + particle.number("linear");
            particle.motion.quadraticDrag = particle.motion.quadraticDrag + particle.number("quadratic");
            takeHostWind(particle);
        }};
    type.recordRender = takeHostWind;
    return type;
}

} // namespace osgParticleLesson::modules
