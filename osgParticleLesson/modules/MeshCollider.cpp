#include "modules/Colliding.h"

namespace osgParticleLesson::modules {

ModuleType describeMeshCollider() {
    return describeCollider(
        "MeshCollider",
        "Makes particles collide with both sides of every triangle below a node of the scene. The collider follows "
        "that node's transforms.",
        {text("node", "The name of the scene node whose triangles the particles hit.")},
        [](Recorder& particle) { addObstacle(particle, particle.sceneCollider(particle.value("node").text)); });
}

} // namespace osgParticleLesson::modules
