#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordPace(Recorder& particle) {
    particle.motion.pace = particle.motion.pace * particle.number("pace");
    particle.motion.euler = particle.chosen("method", "euler");
}

} // namespace

ModuleType describeMotion() {
    ModuleType type(
        "Motion", Stage::Update, "Changes how velocity turns into movement. Particles move without it too.",
        {number("pace", 1.0, {0.0, 1000.0},
                "Multiplies the distance moved, as by a curve over life. Velocity and ageing stay as they are."),
         choice("method", {"exact", "euler"},
                "Euler moves by the velocity at the start of each step, as many older systems do.")},
        recordPace);
    type.recordRender = recordPace;
    return type;
}

} // namespace osgParticleLesson::modules
