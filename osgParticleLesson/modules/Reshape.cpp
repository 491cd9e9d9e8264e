#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeReshape() {
    return {"Reshape",
            Stage::Init,
            "Stretches, turns and moves the shape that earlier modules have given, so that a sphere can become any "
            "ellipsoid.",
            {vector("x", {1, 0, 0}, coordinate, "The vector that one metre along the shape's X axis becomes."),
             vector("y", {0, 1, 0}, coordinate, "The vector that one metre along the shape's Y axis becomes."),
             vector("z", {0, 0, 1}, coordinate, "The vector that one metre along the shape's Z axis becomes."),
             centerProperty()},
            [](Recorder& particle) {
                particle.setPosition(particle.vector("center") + Axes{particle.vector("x"), particle.vector("y"),
                                                                      particle.vector("z")}(particle.position()));
            }};
}

} // namespace osgParticleLesson::modules
