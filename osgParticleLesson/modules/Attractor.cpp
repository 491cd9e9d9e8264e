#include "modules/Shapes.h"

namespace osgParticleLesson::modules {
namespace {

void outlineAttractor(Outliner& pen) {
    const bool hasReach = pen.number("reach") < 1e6;
    pen.addSphere(hasReach ? pen.number("reach") : 0.2 * pen.reach);
    if (hasReach) pen.addLength("reach", 0, pen.center, pen.side());
}

} // namespace

ModuleType describeAttractor() {
    return outlined(
        outlineAttractor,
        {"Attractor",
         Stage::Update,
         "Pulls particles towards a point, or pushes them away.",
         {centerProperty(),
          number("strength", 5.0, {-large, large, "m/s^2"},
                 "The pull at 1 m, before softening. A negative one pushes."),
          choice("falloff", {"none", "inverse", "inverseSquare"}, "How the pull weakens with distance."),
          number("softening", 0.01, {1e-9, large},
                 "Added to the distance, or its square for 'inverseSquare', to keep the pull finite."),
          number("reach", large, distance, "The distance beyond which there is no pull."),
          number("thickness", 0.0, distance, "If not 0, the pull is a Gaussian shell with this standard deviation."),
          number("shell", 0.0, distance, "The radius of that shell, if 'thickness' is not 0.")},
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
         }});
}

} // namespace osgParticleLesson::modules
