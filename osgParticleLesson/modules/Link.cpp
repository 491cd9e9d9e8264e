#include "model/Links.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {

/// model/Links.h replaces it before anything is compiled.
ModuleType describeLink() {
    ModuleType type("Link", Stage::Spawn,
                    "Plays another effect's file, at the emitter's 'origin' and 'start'. If the emitter has particles, "
                    "each plays it instead.",
                    {effectFile("file", "The effect's file, found as a texture is.")});
    type.findWarning = [](const Module& module, const EmitterConfig& /*emitter*/) -> std::string {
        return module.get("file").text.empty() ? "it does nothing until it has a file" : "";
    };
    type.findError = [](const Module& module, const EmitterConfig& emitter) -> std::string {
        return module.get("file").text.empty() || linkOf(emitter) == &module
                   ? ""
                   : "an emitter can have only one; add another emitter";
    };
    return fixing(Quantity::None, type);
}

} // namespace osgParticleLesson::modules
