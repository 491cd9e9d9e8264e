#include "base/Text.h"
#include "formula/Notation.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSet() {
    ModuleType type("Set", Stage::Init,
                    "Gives each particle a named value, which is 0 until set. Formulas read it as NAME, and children's "
                    "formulas as parent.NAME.",
                    {text("value", "The value's name."), number("to", 0.0, {}, "What the value becomes.")},
                    [](Recorder& particle) {
                        const std::string& name = particle.value("value").text;
                        if (isName(name)) particle.ownValue(name) = particle.number("to");
                    });

    // A trigger applies it to particles of any age.
    type.properties[1].variation = PropertyInfo::Variation::Life;
    type.setsValue = true;
    type.findError = [](const Module& module, const EmitterConfig& /*emitter*/) -> std::string {
        const std::string& name = module.get("value").text;
        if (name.empty() || (isName(name) && !namesNonFiniteNumber(name) && !isParameterName("parent." + name) &&
                             !isWholeSwizzle(name)))
            return {};
        return cite(name) + " cannot name a value: it needs letters, digits and underscores, and cannot be a component "
                            "such as x or r";
    };
    type.findWarning = [](const Module& module, const EmitterConfig& /*emitter*/) -> std::string {
        return module.get("value").text.empty() ? "it does nothing until it names a value" : "";
    };
    return type;
}

} // namespace osgParticleLesson::modules
