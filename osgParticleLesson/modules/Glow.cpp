#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeGlow() {
    ModuleType type{
        "Glow",
        Stage::Render,
        "Makes translucent particles shine: add light, in place of covering and being lit. A flame can so turn "
        "into smoke.",
        {number("share", 1.0, fraction, "From 0, which is translucent, to 1, which is additive.")},
        [](Recorder& particle) {
            particle.drawing.glow = particle.number("share");
            particle.drawing.lit = particle.drawing.lit * (1.0 - particle.drawing.glow);
        }};
    type.doubt = [](const Module&, const EmitterConfig& emitter) -> std::string {
        const std::string& blend = emitter.get("blend").text;
        return blend == "opaque" || blend == "factors"
                   ? "particles with 'blend " + blend + "' cannot shine; it only keeps the host's light off them"
                   : "";
    };
    return setting(Quantity::Glow, type);
}

} // namespace osgParticleLesson::modules
