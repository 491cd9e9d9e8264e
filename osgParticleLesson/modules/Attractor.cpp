#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeAttractor() {
    return {"Attractor",
            Stage::Update,
            "Draws particles towards a point, or drives them from it.",
            {centerProperty(),
             number("strength", 5.0, {-large, large, "m/s^2"}, "The acceleration at 1 m, but for the softening."),
             choice("falloff", {"none", "inverse", "inverseSquare"}, "How it weakens with distance."),
             number("softening", 0.01, {1e-9, large},
                    "Added to the distance, or to its square, so that the pull stays finite."),
             number("reach", large, distance, "Beyond this it does nothing.")},
            [](Recorder& particle) {
                const Vec3 offset = fromCenter(particle);
                const Float away = length(offset);
                const Float weakening =
                    particle.chosen("falloff", "none")
                        ? Float(1.0)
                        : (particle.chosen("falloff", "inverse") ? away : away * away) + particle.number("softening");
                accelerate(particle,
                           offset * select(away <= particle.number("reach"),
                                           -particle.number("strength") / (weakening * max(away, 1e-9)), 0.0));
            }};
}

} // namespace osgParticleLesson::modules
