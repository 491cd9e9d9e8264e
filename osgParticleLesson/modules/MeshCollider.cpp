#include "modules/Colliding.h"

namespace osgParticleLesson::modules {

ModuleType describeMeshCollider() {
    return describeCollider(
        "MeshCollider", "Both sides of every triangle below a node of the scene. It follows that node's transforms.",
        {text("node", "The node's name.")},
        [](Recorder& particle) { addObstacle(particle, particle.sceneCollider(particle.value("node").text)); });
}

} // namespace osgParticleLesson::modules
