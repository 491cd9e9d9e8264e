#include "model/Links.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {

/// model/Links.h replaces it before anything is compiled.
ModuleType describePass() {
    ModuleType type(
        "Pass", Stage::Spawn,
        "Sets a parameter of the effect that the emitter's Link plays. The others keep their defaults.",
        {text("parameter", "The name of the linked effect's parameter."),
         numbers(
             "to",
             "Its value, which may read this effect's parameters. A vector takes three numbers, and a colour four.")});
    type.findWarning = [](const Module& /*module*/, const EmitterConfig& emitter) -> std::string {
        return linkOf(emitter) ? "" : "it does nothing until the emitter has a Link with a file";
    };
    return fixing(Quantity::None, type);
}

} // namespace osgParticleLesson::modules
