#include "model/SpriteKinds.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void configureThinning(const Module& module, EmitterContext& emitter) {
    emitter.thinning = {module.get("distance").toNumber(), module.get("least").toNumber()};
    if (!module.get("keepsOpacity").toFlag()) return;
    emitter.thinning.shareInput =
        static_cast<int>(input::FirstParameter + emitter.parameters.size() + emitter.computedInputs.size());
    emitter.computedInputs.emplace_back();
}

/// Compensates for the particles that were thinned out when this one was born. Its alpha is raised until it is opaque,
/// and then its area is.
void standForOthers(Recorder& particle) {
    if (!particle.value("keepsOpacity").toFlag()) return;
    constexpr double mostGain = 50.0;
    const double least = std::max(particle.value("least").toNumber(), 1.0 / mostGain);
    const Float gain = 1.0 / clamp(particle.drawingAttribute("shareAtBirth"), least, 1.0);
    const double densest = particle.emitter.config.get("blend").text == "opaque"
                               ? 0.0
                               : 1.0 / spriteKindOf(particle.emitter.config).usualAlpha;
    Float& alpha = particle.attributes[attribute::Color + 3];
    const Float denser = max(min(densest / max(alpha, 1e-6), gain), 1.0);
    alpha = alpha * denser;
    particle.size() = particle.size() * sqrt(gain / denser);
}

} // namespace

ModuleType describeThin() {
    ModuleType type(
        "Thin", Stage::Spawn,
        "Reduces births as the effect gets smaller in the camera that shows it largest. The births of a Refill are not "
        "reduced.",
        {fixed(number("distance", 100.0, {0.001, large, "m"},
                      "The distance from the camera up to which all births take place. At twice this distance, a "
                      "quarter do. A camera's LOD scale counts, and so does a zoom to less than 30 degrees.")),
         fixed(number("least", 0.1, fraction, "The share of births that take place however far away the camera is.")),
         flag("keepsOpacity", false,
              "Whether the remaining particles grow denser and larger, so that the thinned cloud hides as much as the "
              "full one.")});
    type.configure = configureThinning;
    type.recordBirth = [](Recorder& particle) {
        if (const std::optional<int> share = particle.emitter.thinning.shareInput)
            particle.drawingAttribute("shareAtBirth") = load(Op::Input, *share);
    };
    type.recordAfterRender = standForOthers;
    return fixing(Quantity::Thinning, type);
}

} // namespace osgParticleLesson::modules
