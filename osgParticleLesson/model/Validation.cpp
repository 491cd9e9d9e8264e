#include "model/Validation.h"

#include "base/FloatMode.h"
#include "base/Text.h"
#include "formula/Notation.h"
#include "model/Conflicts.h"
#include "model/EmitterFile.h"
#include "model/EmitterStep.h"
#include "model/Images.h"
#include "model/Keys.h"
#include "model/Links.h"
#include "model/OwnValues.h"
#include "model/Properties.h"
#include "model/Registry.h"
#include "model/Targets.h"
#include "model/ValueCheck.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

// A particle's id has 8 bits for its birth source, and the last value is reserved for children.
constexpr std::size_t mostModules = 255;
constexpr std::size_t mostParameters = 128;

class Validator {
public:
    Validator(EffectScopes scopes, Check check)
        : _scopes(std::move(scopes)), _parameters(_scopes.scopeOf(nullptr).parameters), _warns(check == Check::All) {}

    std::vector<Problem> problems;

    /// What may name a linked effect's emitters or actions is checked once the links are expanded.
    void checkEffect(const Effect& effect) {
        checkValues(effect, "", {_parameters});
        checkParameters(effect, effect.getParameters());
        if (!hasLinks(effect)) checkKeys(effect);
        if (!checkLimit(effect, effect.getEmitters().size(), mostEmitters, "emitters")) return;
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters()) checkEmitter(*emitter);
        if (_errors > 0 || hasLinks(effect)) return;
        for (std::size_t emitter = 0; emitter < effect.getEmitters().size(); ++emitter) checkTargets(effect, emitter);
        if (_errors == 0) checkInheritance(effect);
        if (_errors > 0 || !_warns) return;
        const Switching switching = findSwitching(effect);
        for (const auto& [trigger, why] : switching.refusals)
            warn(*trigger, "target", trigger->getType() + ", target: " + why);
        for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters()) {
            checkConflicts(*emitter, switching.switched);
            if (const std::string why = EmitterStep(effect, *emitter).warning; !why.empty())
                warn(*emitter, "step", ownerOf(*emitter) + "step: " + why);
        }
    }

    /// Call it only if there are no errors.
    void checkConflicts(const EmitterConfig& emitter, const std::set<const Module*>& switched) {
        for (const Conflict& conflict : findConflicts(emitter, switched, _scopes.scopeOf(&emitter)))
            warn(*conflict.object, conflict.field, ownerOf(emitter) + conflict.why);
    }

    bool mayCheckConflicts() const { return _errors == 0 && _warns; }

    void checkEmitter(const EmitterConfig& emitter) {
        const std::string owner = ownerOf(emitter);
        const std::size_t errorsBefore = _errors;
        const FormulaScope scope = _scopes.scopeOf(&emitter);
        checkValues(emitter, owner, scope);
        checkParameters(emitter, emitter.getParameters());
        for (const auto& [field, value] : emitter.getValues()) {
            const PropertyInfo* const info = _warns ? emitter.findProperty(field) : nullptr;
            if (info && EmitterFile::kindOf(*info, value) &&
                !EmitterFile(emitter, value.text, EmitterFile::Kind::Image).exists())
                warn(emitter, field,
                     std::string(owner).append(field) + ": cannot find " + cite(value.text) +
                         (field == "texture" ? "; the sprite is used instead" : "; it is left out"));
        }
        if (!checkLimit(emitter, emitter.getModules().size(), mostModules, "modules")) return;
        for (const osg::ref_ptr<Module>& module : emitter.getModules()) {
            if (module->getInfo()) checkValues(*module, owner + module->getType() + ", ", scope);
            else report(*module, "", owner + describeUnknown("module", module->getType(), typeNames()));
        }
        for (const osg::ref_ptr<Module>& module : emitter.getModules())
            if (const std::string why = _errors > errorsBefore ? "" : ask(typeOf(*module).findError, *module, emitter);
                !why.empty())
                report(*module, "", owner + module->getType() + ": " + why);
        for (const Parameter& parameter : _parameters)
            if (scope.values.count(parameter.name) > 0 && isName(parameter.name))
                report(emitter, "", owner + "the value " + cite(parameter.name) + " has the name of a parameter");
        if (!_warns || _errors > errorsBefore) return;
        for (const osg::ref_ptr<Module>& module : emitter.getModules())
            if (const std::string why = ask(typeOf(*module).findWarning, *module, emitter); !why.empty())
                warn(*module, "", owner + module->getType() + ": " + why);
    }

private:
    static std::string ownerOf(const EmitterConfig& emitter) {
        return emitter.getName().empty() ? "" : "emitter " + cite(emitter.getName()) + ", ";
    }

    void report(const Configurable& object, std::string field, std::string message, std::string culprit = {}) {
        ++_errors;
        problems.push_back(
            {{Diagnostic::Severity::Error, std::move(message), {}, 0}, &object, std::move(field), std::move(culprit)});
    }

    void warn(const Configurable& object, std::string field, std::string message) {
        problems.push_back({{Diagnostic::Severity::Warning, std::move(message), {}, 0}, &object, std::move(field)});
    }

    static std::vector<std::string> typeNames() {
        std::vector<std::string> names;
        for (const ModuleType* type : moduleTypes()) names.push_back(type->name);
        return names;
    }

    void checkTargets(const Effect& effect, std::size_t emitter) {
        for (const osg::ref_ptr<Module>& module : effect.getEmitters()[emitter]->getModules()) {
            if (!module->getInfo() || typeOf(*module).cause == ModuleType::Cause::None) continue;
            for (const char* field : {"target", "of"})
                if (const std::string why = checkNames(effect, emitter, *module, field); !why.empty())
                    report(*module, field, module->getType() + ", " + field + ": " + why);
            for (const Target& named : _errors > 0 ? std::vector<Target>() : findNamed(effect, emitter, *module, "of"))
                if (leavesMarks(*effect.getEmitters()[named.emitter]))
                    report(*module, "of",
                           module->getType() + ", of: marks belong to the world, so no trigger can watch them");
        }
    }

    void checkInheritance(const Effect& effect) {
        std::set<std::string> all;
        for (std::size_t child = 0; child < effect.getEmitters().size(); ++child) {
            const EmitterConfig& emitter = *effect.getEmitters()[child];
            for (const std::string& name : findInherited(emitter)) {
                const std::vector<const EmitterConfig*> parents = findParents(effect, child);
                if (std::none_of(parents.begin(), parents.end(),
                                 [&](const EmitterConfig* each) { return declaresValue(*each, name); }))
                    report(emitter, "",
                           ownerOf(emitter) + "it reads " + cite(std::string(parentPrefix) + name) +
                               ", but no emitter that has that value emits into it");
                all.insert(name);
            }
        }
        if (all.size() > mostInherited)
            checkLimit(effect, all.size(), mostInherited,
                       "inherited values (" + listAlternatives({all.begin(), all.end()}) + ")");
    }

    static std::string ask(decltype(ModuleType::findWarning) find, const Module& module, const EmitterConfig& emitter) {
        // A trigger can apply a Set that is disabled, if it has a name.
        const bool mayAct = module.get("enabled").toFlag() || (typeOf(module).setsValue && !module.getName().empty());
        return find && mayAct ? find(module, emitter) : "";
    }

    bool checkLimit(const Configurable& object, std::size_t count, std::size_t most, const std::string& what) {
        if (count > most)
            report(object, "", std::to_string(count) + " " + what + " are too many; allowed: " + std::to_string(most));
        return count <= most;
    }

    void checkValues(const Configurable& object, const std::string& owner, const FormulaScope& scope) {
        for (const auto& [name, value] : object.getValues()) {
            const PropertyInfo* info = object.findProperty(name);
            const auto [why, culprit] =
                info ? checkValue(value, *info, scope)
                     : FormulaError{describeUnknown("field", name, namesOf(object.getProperties()))};
            if (!why.empty())
                report(object, name, std::string(owner).append(info ? name + ": " : "").append(why), culprit);
        }
    }

    static std::string checkParameter(const std::vector<Parameter>& parameters, std::size_t index) {
        const Parameter& parameter = parameters[index];
        if (!isParameterName(parameter.name) || namesNonFiniteNumber(parameter.name))
            return "a name has letters, digits and underscores, starts with no digit, and is not nan or inf";
        if (indexOfName(parameters, parameter.name) != static_cast<int>(index)) return "it is declared twice";
        if (!(-property::large <= parameter.minimum && parameter.minimum <= parameter.maximum &&
              parameter.maximum <= property::large))
            return "its range must rise, and lie within " + formatNumber(property::large);
        if (parameter.minimum <= parameter.value && parameter.value <= parameter.maximum) return {};
        return formatNumber(parameter.value) + " is out of range; allowed: " + formatNumber(parameter.minimum) +
               " to " + formatNumber(parameter.maximum);
    }

    void checkParameters(const Configurable& object, const std::vector<Parameter>& parameters) {
        if (!checkLimit(object, parameters.size(), mostParameters, "parameters")) return;
        for (std::size_t index = 0; index < parameters.size(); ++index)
            if (const std::string why = checkParameter(parameters, index); !why.empty())
                report(object, listField("parameter", index), "parameter " + cite(parameters[index].name) + ": " + why);
    }

    std::string checkKey(const KeyBinding& binding, const std::vector<std::string>& actions) const {
        if (keySymbol(binding.key) == 0)
            return describeUnknown("key", binding.key, specialKeyNames()) + ", or one printable character";
        if (!std::isfinite(binding.amount)) return "its amount is not a finite number";
        const bool triggers = binding.operation == KeyBinding::Operation::Trigger;
        const std::vector<std::string> targets = triggers ? actions : namesOf(_parameters);
        if (std::find(targets.begin(), targets.end(), binding.target) == targets.end())
            return describeUnknown(triggers ? "action" : "parameter", binding.target, targets);
        if (binding.operation != KeyBinding::Operation::Set) return {};
        Parameter parameter = _parameters[indexOfName(_parameters, binding.target)];
        parameter.value = binding.amount;
        return checkParameter({parameter}, 0);
    }

    void checkKeys(const Effect& effect) {
        const std::vector<std::string> actions = effect.getActions();
        const std::vector<KeyBinding>& bindings = effect.getKeyBindings();
        for (std::size_t index = 0; index < bindings.size(); ++index)
            if (const std::string why = checkKey(bindings[index], actions); !why.empty())
                report(effect, listField("key", index), "key " + cite(bindings[index].key) + ": " + why);
    }

    EffectScopes _scopes;
    std::vector<Parameter> _parameters;
    bool _warns;
    std::size_t _errors = 0;
};

} // namespace

std::string listField(const std::string& keyword, std::size_t index) { return keyword + " " + std::to_string(index); }

std::vector<Problem> findProblems(const Effect& effect, Check check) {
    const StandardFloatMode mode;
    return hasLinks(effect) && !isLoadingLink() ? Expansion(effect, check).problems : findOwnProblems(effect, check);
}

std::vector<Problem> findOwnProblems(const Effect& effect, Check check) {
    Validator validator{EffectScopes(effect), check};
    validator.checkEffect(effect);
    return std::move(validator.problems);
}

std::vector<Problem> findProblems(const EmitterConfig& emitter, Check check) {
    const StandardFloatMode mode;
    Validator validator{EffectScopes(emitter), check};
    validator.checkEmitter(emitter);
    if (validator.mayCheckConflicts()) validator.checkConflicts(emitter, {});
    return std::move(validator.problems);
}

Diagnostics diagnosticsOf(const std::vector<Problem>& problems) {
    Diagnostics diagnostics;
    for (const Problem& problem : problems) diagnostics.push_back(problem.diagnostic);
    return diagnostics;
}

} // namespace osgParticleLesson
