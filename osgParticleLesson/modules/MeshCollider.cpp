#include "modules/Colliding.h"

namespace osgParticleLesson::modules {

ModuleType describeMeshCollider() {
    return describeCollider(
        "MeshCollider", "Collides with both sides of every triangle below a node of the scene, as that moves.",
        {text("node", "The node's name.")},
        [](Recorder& particle) { addObstacle(particle, particle.sceneCollider(particle.value("node").text)); });
}

} // namespace osgParticleLesson::modules
