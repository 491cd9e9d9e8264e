#include "model/Links.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {

/// model/Links.h replaces it before anything is compiled.
ModuleType describePass() {
    ModuleType type("Pass", Stage::Spawn, "Sets a parameter of the effect that the emitter's Link plays.",
                    {text("parameter", "The linked effect's parameter."),
                     numbers("to", "Its value: three numbers for a vector, and four for a colour.")});
    type.findWarning = [](const Module& /*module*/, const EmitterConfig& emitter) -> std::string {
        return linkOf(emitter) ? "" : "it does nothing until the emitter has a Link with a file";
    };
    return fixing(Quantity::None, type);
}

} // namespace osgParticleLesson::modules
