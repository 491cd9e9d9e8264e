#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeReshape() {
    return {"Reshape",
            Stage::Init,
            "Stretches, turns and moves the shape before it: a sphere becomes any ellipsoid.",
            {vector("x", {1, 0, 0}, coordinate, "What a metre along X becomes."),
             vector("y", {0, 1, 0}, coordinate, "What a metre along Y becomes."),
             vector("z", {0, 0, 1}, coordinate, "What a metre along Z becomes."), centerProperty()},
            [](Recorder& particle) {
                particle.setPosition(particle.vector("center") + Axes{particle.vector("x"), particle.vector("y"),
                                                                      particle.vector("z")}(particle.position()));
            }};
}

} // namespace osgParticleLesson::modules
