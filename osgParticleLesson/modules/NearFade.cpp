#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

/// Scales the alpha by the share of the particle that is in front of the eye, and draws the particle far enough ahead
/// to stay in view while it fades.
void recordVeil(Recorder& particle) {
    const Axes toView = Recorder::inputAxes(particle.emitter.look.inWorld ? input::WorldToView : input::LocalToView);
    const Vec3 ahead = normalize({-toView.x.z, -toView.y.z, -toView.z.z});
    const Float depth = dot(particle.fromEye(), ahead);
    const Float half = min(particle.size() * 0.5, particle.number("whole"));

    // A sprite that faces the eye's position turns as the eye passes it, so it leaves the view gradually by itself.
    const Boolean swings = abs(particle.drawing.facing - static_cast<int>(Look::Facing::Eye)) < 0.5;
    Float& alpha = particle.attributes[attribute::Color + 3];
    alpha = alpha * select(swings, 1.0, smoothStep(-half, half, depth));
    if (!particle.isForBounds)
        particle.setPosition(particle.position() +
                             ahead * select(swings, 0.0, max(min(particle.number("gone"), half) - depth, 0.0)));
}

} // namespace

ModuleType describeNearFade() {
    ModuleType type(
        "NearFade", Stage::Render,
        "Fades particles near the camera, where they would fill the picture. Fully faded particles cost no pixels.",
        {number("gone", 0.5, distance, "The distance within which they are not drawn."),
         number("whole", 2.0, distance, "The distance beyond which they are not faded."),
         flag("veil", false,
              "Whether they fade only as they pass the camera, so that smoke hides the scene from inside too.")},
        [](Recorder& particle) {
            if (particle.value("veil").toFlag()) return;
            Float& alpha = particle.attributes[attribute::Color + 3];
            alpha = alpha * smoothStep(particle.number("gone"), particle.number("whole"), length(particle.fromEye()));
        });
    type.recordAfterRender = [](Recorder& particle) {
        if (particle.value("veil").toFlag()) recordVeil(particle);
    };
    type.dependsOnView = true;
    return type;
}

} // namespace osgParticleLesson::modules
