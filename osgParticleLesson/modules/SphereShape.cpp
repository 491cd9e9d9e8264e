#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSphereShape() {
    return {"SphereShape",
            Stage::Init,
            "Births spread evenly in a sphere.",
            {centerProperty(), number("radius", 1.0, distance, "Its radius."), fillProperty()},
            [](Recorder& particle) {
                const Vec3 direction = particle.randomDirection();
                // The largest of three uniform numbers is spread like the cube root of one.
                Float share = 0.0;
                for (int draw = 0; draw < 3; ++draw) share = max(share, particle.random());
                if (particle.chosen("fill", "shell")) share = 1.0;
                particle.setPosition(particle.vector("center") + direction * (particle.number("radius") * share));
            }};
}

} // namespace osgParticleLesson::modules
