#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeGlow() {
    ModuleType type{"Glow",
                    Stage::Render,
                    "Makes translucent particles additive and unlit. A curve over life turns flame into smoke.",
                    {number("share", 1.0, fraction, "From 0 for translucent to 1 for additive.")},
                    [](Recorder& particle) {
                        particle.drawing.glow = particle.number("share");
                        particle.drawing.lit = particle.drawing.lit * (1.0 - particle.drawing.glow);
                    }};
    type.findWarning = [](const Module&, const EmitterConfig& emitter) -> std::string {
        const std::string& blend = emitter.get("blend").text;
        return blend == "opaque" || blend == "factors"
                   ? "particles with 'blend " + blend + "' cannot shine; it only keeps the host's light off them"
                   : "";
    };
    return setting(Quantity::Glow, type);
}

} // namespace osgParticleLesson::modules
