#include "modules/Colliding.h"

namespace osgParticleLesson::modules {

ModuleType describePlaneCollider() {
    return outlined(
        outlinePlane,
        describeCollider(
            "PlaneCollider", "An endless floor or wall, fixed to the emitter. Particles behind it do not collide.",
            {centerProperty(), vector("normal", {0, 0, 1}, {}, "It points to the side on which particles are kept.")},
            [](Recorder& particle) {
                addShape(particle, [normal = normalize(particle.vector("normal"))](const Vec3& from, const Vec3& travel,
                                                                                   Float skin) {
                    return touchWall(normal, dot(from, normal), -dot(travel, normal), skin);
                });
            }));
}

} // namespace osgParticleLesson::modules
