#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSphereShape() {
    return outlined(
        outlineSphere,
        setting(Quantity::Position,
                {"SphereShape",
                 Stage::Init,
                 "Spreads births evenly in a sphere.",
                 {centerProperty(), leading(number("radius", 1.0, distance, "The sphere's radius.")), fillProperty()},
                 [](Recorder& particle) {
                     const Vec3 direction = particle.randomDirection();
                     const Float share = particle.chosen("fill", "shell") ? Float(1.0) : particle.randomRadius(3);
                     particle.setPosition(particle.vector("center") + direction * (particle.number("radius") * share));
                 }}));
}

} // namespace osgParticleLesson::modules
