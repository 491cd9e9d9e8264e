#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeReshape() {
    return {"Reshape",
            Stage::Init,
            "Stretches, turns and moves earlier modules' shape, as from a sphere to an ellipsoid.",
            {vector("x", {1, 0, 0}, coordinate, "What one metre along X becomes."),
             vector("y", {0, 1, 0}, coordinate, "What one metre along Y becomes."),
             vector("z", {0, 0, 1}, coordinate, "What one metre along Z becomes."), centerProperty()},
            [](Recorder& particle) {
                particle.setPosition(particle.vector("center") + Axes{particle.vector("x"), particle.vector("y"),
                                                                      particle.vector("z")}(particle.position()));
            }};
}

} // namespace osgParticleLesson::modules
