#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeInherit() {
    ModuleType type("Inherit", Stage::Init, "Adds the emitter's velocity through the world at birth.",
                    {number("share", 1.0, {-100.0, 100.0}, "The share that is inherited.")}, [](Recorder& particle) {
                        particle.inheritedShare = particle.inheritedShare + particle.number("share");
                    });
    type.findWarning = [](const Module& module, const EmitterConfig& emitter) -> std::string {
        if (!module.get("action").text.empty()) return "it acts only at birth, and not on an action";
        return emitter.get("space").text == "world" || leavesMarks(emitter)
                   ? ""
                   : "local particles move with the emitter already; it needs 'space world'";
    };
    return type;
}

} // namespace osgParticleLesson::modules
