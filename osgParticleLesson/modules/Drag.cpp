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
        "Applies air resistance, which brings a particle's velocity towards the wind's. The wind is the host's, "
        "at the particle's own place, plus that of any Wind module.",
        {number("linear", 0.5, {0.0, 1e6, "1/s"},
                "The drag that grows with airspeed: the deceleration is this times the speed through the air."),
         number("quadratic", 0.0, {0.0, 1e6, "1/m"},
                "The drag that grows with the square of airspeed: the deceleration is this times the squared speed "
                "through the air."),
         rare(number("hostWind", 1.0, fraction, "The share of the host's wind that acts on the particles."))},
        [](Recorder& particle) {
            particle.motion.drag = particle.motion.drag + particle.number("linear");
            particle.motion.quadraticDrag = particle.motion.quadraticDrag + particle.number("quadratic");
            takeHostWind(particle);
        }};
    type.recordRender = takeHostWind;
    return type;
}

} // namespace osgParticleLesson::modules
