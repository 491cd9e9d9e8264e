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
             number("reach", large, distance, "Beyond this it does nothing."),
             number("thickness", 0.0, distance,
                    "If it is not 0, it acts in a shell only, and falls off as a Gaussian of this width."),
             number("shell", 0.0, distance, "The radius of that shell.")},
            [](Recorder& particle) {
                const Vec3 offset = fromCenter(particle);
                const Float away = length(offset);
                const Float weakening =
                    particle.chosen("falloff", "none")
                        ? Float(1.0)
                        : (particle.chosen("falloff", "inverse") ? away : away * away) + particle.number("softening");
                const Float thickness = particle.number("thickness");
                const Float outside = (away - particle.number("shell")) / max(thickness, 1e-9);
                const Float strength =
                    particle.number("strength") * select(thickness > 0.0, exp(-0.5 * outside * outside), 1.0);
                accelerate(particle, offset * select(away <= particle.number("reach"),
                                                     -strength / (weakening * max(away, 1e-9)), 0.0));
            }};
}

} // namespace osgParticleLesson::modules
