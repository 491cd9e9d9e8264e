#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordPace(Recorder& particle) {
    particle.motion.pace = particle.motion.pace * particle.number("pace");
    particle.motion.euler = particle.chosen("method", "euler");
    particle.motion.forcesFirst = particle.chosen("method", "forcesFirst");
}

} // namespace

ModuleType describeMotion() {
    ModuleType type(
        "Motion", Stage::Update, "Changes how velocity turns into movement. Particles move without it too.",
        {number("pace", 1.0, {0.0, 1000.0},
                "Multiplies the distance moved, as by a curve over life. Velocity and ageing stay as they are."),
         choice("method", {"exact", "euler", "forcesFirst"},
                "Euler moves by the velocity at the start of each step, as many older systems do. Others apply the "
                "forces first, and give a whole step even to the newborn.")},
        recordPace);
    type.recordRender = recordPace;
    return type;
}

} // namespace osgParticleLesson::modules
