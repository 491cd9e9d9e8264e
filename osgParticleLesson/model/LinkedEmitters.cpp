#include "model/LinkedEmitters.h"

#include "base/Text.h"
#include "formula/Notation.h"
#include "model/OwnValues.h"
#include "model/PlayedBirths.h"
#include "model/Registry.h"
#include "model/Targets.h"
#include "model/ValueCheck.h"

namespace osgParticleLesson {
namespace {

bool isTrigger(const Module& module) { return typeOf(module).cause != ModuleType::Cause::None; }

void appendName(std::string& list, const std::string& name) { list += (list.empty() ? "" : ", ") + name; }

/// The names of the parameters that a Pass sets: its own, or those of its components.
std::vector<std::string> findPassedNames(const Module& pass, const std::vector<Parameter>& declared) {
    const std::string& name = pass.get("parameter").text;
    std::vector<std::string> names;
    for (const Parameter& each : declared)
        if (each.name == name || each.name.rfind(name + ".", 0) == 0) names.push_back(each.name);
    if (names.empty()) throw LinkError{describeUnknown("parameter", name, namesOf(declared)), &pass};
    if (const std::size_t given = pass.get("to").numbers.size(); given != names.size())
        throw LinkError{cite(name) + " needs " + std::to_string(names.size()) +
                            (names.size() > 1 ? " numbers, not " : " number, not ") + std::to_string(given),
                        &pass};
    return names;
}

/// A formula that is held within its field's range says so itself. With other numbers for its parameters, it might
/// surely leave the range, which is an error.
void writeOutLimits(Configurable& object, const FormulaScope& scope) {
    for (auto [field, value] : std::map(object.getValues())) {
        const PropertyInfo& info = *object.findProperty(field);
        for (Scalar& number : value.numbers) {
            const Interval range = number.isConstant() ? number.low : Formula(number, scope).range();
            const bool isSplit = info.variation == PropertyInfo::Variation::Time && splitOffTime(number, scope)->ofTime;
            if (range.low < info.minimum) number = Scalar::function("max", {number, info.minimum});
            if (range.high > info.maximum && !isSplit) number = Scalar::function("min", {number, info.maximum});
        }
        object.set(field, value);
    }
}

class Linker {
public:
    Linker(Effect& effect, std::size_t holder, Effect& linked)
        : _effect(effect), _holder(*effect.getEmitters()[holder]), _linked(linked), _scope{effect.getAllParameters()},
          _prefix(_holder.getName()), _isPlayed(hasBirths(_holder) || !findParents(effect, holder).empty()) {
        const auto isNamesake = [&](const EmitterConfig* each) { return each->getName() == _holder.getName(); };
        if (_prefix.empty() || std::count_if(effect.getEmitters().begin(), effect.getEmitters().end(), isNamesake) > 1)
            _prefix += std::to_string(holder + 1);
        if (!_isPlayed) _redirected = findTriggersOf(holder);
    }

    std::vector<std::string> link() {
        std::vector<std::string> warnings = findWarnings();
        takePassed();
        rename();
        rewriteFormulas();
        shareLooks(warnings);
        if (_isPlayed) playFromParticles(_holder, _linked, _scope, _effect.get("step").toNumber());
        else placeAtHolder();
        for (const osg::ref_ptr<EmitterConfig>& emitter : _linked.getEmitters()) _effect.addEmitter(emitter);
        return warnings;
    }

private:
    using TriggerField = std::pair<Module*, const char*>;

    static bool hasBirths(const EmitterConfig& emitter) {
        return std::any_of(emitter.getModules().begin(), emitter.getModules().end(), [](const Module* each) {
            return typeOf(*each).createBirthSource && each->get("enabled").toFlag();
        });
    }

    std::vector<TriggerField> findTriggersOf(std::size_t holder) const {
        std::vector<TriggerField> found;
        for (std::size_t index = 0; index < _effect.getEmitters().size(); ++index)
            for (const osg::ref_ptr<Module>& module : _effect.getEmitters()[index]->getModules())
                for (const char* field : {"target", "of"})
                    for (const Target& named :
                         isTrigger(*module) ? findNamed(_effect, index, *module, field) : std::vector<Target>())
                        if (named.emitter == holder && !named.module) found.emplace_back(module, field);
        return found;
    }

    std::vector<std::string> findWarnings() const {
        std::vector<std::string> warnings;
        if (_linked.get("prewarm").toNumber() > 0.0 && (_isPlayed || _effect.get("prewarm").toNumber() == 0.0))
            warnings.emplace_back("its prewarm is left out, since only a whole effect has one");
        if (_linked.getValues().count("step") > 0 && _linked.get("step") != _effect.get("step"))
            warnings.emplace_back("it takes this effect's step in place of its own");
        for (const osg::ref_ptr<EmitterConfig>& emitter : _linked.getEmitters())
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                if (isTrigger(*module) && reactionOf(*module) <= Reaction::End && module->get("enabled").toFlag())
                    warnings.push_back("its " + module->getType() + " stops this whole effect");
        return warnings;
    }

    /// Gives each of the linked effect's parameters its formula, and takes the Link and the Pass modules away.
    void takePassed() {
        const std::vector<Parameter> declared = _linked.getAllParameters();
        EmitterConfig::Modules kept;
        for (const osg::ref_ptr<Module>& module : _holder.getModules()) {
            if (module->getType() != "Link" && module->getType() != "Pass") kept.push_back(module);
            if (module->getType() != "Pass" || !module->get("enabled").toFlag() ||
                module->get("parameter").text.empty())
                continue;
            const std::vector<std::string> names = findPassedNames(*module, declared);
            for (std::size_t index = 0; index < names.size(); ++index)
                pass(*module, declared[indexOfName(declared, names[index])], module->get("to").numbers[index]);
        }
        for (const Parameter& each : declared) _passed.try_emplace(each.name, each.value);
        _holder.setModules(kept);
    }

    void pass(const Module& module, const Parameter& parameter, const Scalar& formula) {
        PropertyInfo info = *module.findProperty("to");
        info.minimum = parameter.minimum;
        info.maximum = parameter.maximum;
        if (const FormulaError error = checkValue(formula, info, _scope); !error.why.empty())
            throw LinkError{"parameter " + cite(parameter.name) + ": " + error.why, &module};
        const Interval range = Formula(formula, _scope).range();
        const bool fits = range.low >= info.minimum && range.high <= info.maximum;
        if (!_passed
                 .try_emplace(parameter.name,
                              fits ? formula : Scalar::function("clamp", {formula, info.minimum, info.maximum}))
                 .second)
            throw LinkError{"parameter " + cite(parameter.name) + " is passed twice", &module};
    }

    /// Lists of names are split at commas.
    std::string prefixed(const std::string& name) const {
        std::string whole = _prefix + "/" + name;
        std::replace(whole.begin(), whole.end(), ',', ';');
        return whole;
    }

    void rename() {
        const Effect::Emitters& emitters = _linked.getEmitters();
        std::vector<std::pair<TriggerField, std::vector<Target>>> lists;
        for (std::size_t index = 0; index < emitters.size(); ++index)
            for (const osg::ref_ptr<Module>& module : emitters[index]->getModules())
                for (const char* field : {"target", "of"})
                    if (isTrigger(*module) && !module->get(field).text.empty())
                        lists.emplace_back(TriggerField(module, field), findNamed(_linked, index, *module, field));
        for (std::size_t index = 0; index < emitters.size(); ++index) {
            EmitterConfig& emitter = *emitters[index];
            const bool isUnique =
                std::none_of(emitters.begin() + static_cast<std::ptrdiff_t>(index) + 1, emitters.end(),
                             [&](const EmitterConfig* each) { return each->getName() == emitter.getName(); });
            emitter.setName(prefixed(emitter.getName() +
                                     (isUnique && !emitter.getName().empty() ? "" : std::to_string(index + 1))));
            for (const osg::ref_ptr<Module>& module : emitter.getModules())
                if (!module->getName().empty()) module->setName(prefixed(module->getName()));
        }
        for (const auto& [field, targets] : lists) {
            std::string list;
            for (const auto& [emitter, module] : targets)
                appendName(list,
                           module ? emitters[emitter]->getModules()[*module]->getName() : emitters[emitter]->getName());
            field.first->set(field.second, list);
        }
    }

    /// Inputs get their full names, so that nothing of the outer effect hides them.
    Scalar rewriteName(const std::string& name, const FormulaScope& scope) const {
        if (const auto passed = _passed.find(name); passed != _passed.end()) return passed->second;
        if (const std::optional<FormulaInput> input = scope.inputOf(name))
            return Scalar::parameter(infoOf(*input).fullName);
        if (scope.values.count(name) == 0) return osg::PI;
        const std::size_t own = name.rfind(parentPrefix, 0) == 0 ? parentPrefix.size() : 0;
        return Scalar::parameter(name.substr(0, own) + freeValueName(name.substr(own)));
    }

    std::string freeValueName(const std::string& name) const {
        return indexOfName(_scope.parameters, name) < 0 ? name : "linked_" + name;
    }

    void rewrite(Configurable& object, const FormulaScope& scope) const {
        writeOutLimits(object, scope);
        substitute(object, [&](const std::string& name) { return rewriteName(name, scope); });
    }

    void rewriteFormulas() {
        const EffectScopes scopes(_linked);
        for (const osg::ref_ptr<EmitterConfig>& emitter : _linked.getEmitters()) {
            const FormulaScope scope = scopes.scopeOf(emitter);
            rewrite(*emitter, scope);
            for (const osg::ref_ptr<Module>& module : emitter->getModules()) {
                rewrite(*module, scope);
                if (typeOf(*module).setsValue) module->set("value", freeValueName(module->get("value").text));
            }
            emitter->setParameters({});
        }
    }

    /// The holder's render modules act on every linked emitter, but for those that say what kind of thing is drawn.
    void shareLooks(std::vector<std::string>& warnings) {
        const auto qualified = [&](const std::string& name) {
            const std::optional<FormulaInput> input = _scope.inputOf(name);
            return Scalar::parameter(input ? infoOf(*input).fullName : name);
        };
        for (const osg::ref_ptr<Module>& module : _holder.getModules()) {
            const ModuleType& type = typeOf(*module);
            const bool isRender = type.stage == ModuleInfo::Stage::Render;
            const bool isShared = isRender && type.sets == ModuleType::Quantity::None && !type.isFixed;
            const bool actsAlone = type.cause != ModuleType::Cause::None && type.cause != ModuleType::Cause::Particle;
            if (!isShared && !actsAlone && (isRender || !_isPlayed) && module->get("enabled").toFlag())
                warnings.push_back("this emitter's " + type.name + " does nothing to the linked effect");
            for (const osg::ref_ptr<EmitterConfig>& emitter : isShared ? _linked.getEmitters() : Effect::Emitters()) {
                Module& copy = *emitter->addModule(type.name, module->getValues());
                copy.setName(module->getName());
                substitute(copy, qualified);
            }
        }
    }

    void placeAtHolder() {
        std::string list;
        for (const osg::ref_ptr<EmitterConfig>& emitter : _linked.getEmitters()) {
            emitter->set("origin", sumOfOrigins(*emitter, _holder));
            emitter->set("start", emitter->get("start").toNumber() + _holder.get("start").toNumber());
            if (emitter->get("enabled").toFlag()) appendName(list, emitter->getName());
            for (const char* flag : {"enabled", "visible"})
                if (!_holder.get(flag).toFlag()) emitter->set(flag, false);
        }
        for (const auto& [trigger, field] : _redirected) {
            if (reactionOf(*trigger) == Reaction::Enable && std::string_view(field) == "target") requireNoTimer();
            if (!list.empty()) trigger->set(field, trigger->get(field).text + ", " + list);
        }
        _holder.set("visible", false);
        _holder.set("capacity", 1);
    }

    void requireNoTimer() const {
        for (const osg::ref_ptr<EmitterConfig>& emitter : _linked.getEmitters())
            for (const osg::ref_ptr<Module>& module : emitter->getModules())
                if (typeOf(*module).cause == ModuleType::Cause::Time && module->get("enabled").toFlag())
                    throw LinkError{"a trigger cannot start it, since its " + module->getType() +
                                    " has a fixed time; give this emitter a 'start' instead"};
    }

    Effect& _effect;
    EmitterConfig& _holder;
    Effect& _linked;
    FormulaScope _scope; ///< The outer effect's parameters.
    std::string _prefix;
    bool _isPlayed;                        ///< Whether each of the holder's particles plays the effect.
    std::vector<TriggerField> _redirected; ///< Those that name the holder, and so mean all its emitters.
    std::map<std::string, Scalar> _passed;
};

} // namespace

Value sumOfOrigins(const EmitterConfig& one, const EmitterConfig& other) {
    std::vector<Scalar> sum = one.get("origin").numbers;
    for (std::size_t axis = 0; axis < sum.size(); ++axis)
        if (const Scalar& more = other.get("origin").numbers[axis]; more != Scalar())
            sum[axis] = sum[axis] == Scalar() ? more : sum[axis] + more;
    return sum;
}

std::vector<std::string> addLinkedEmitters(Effect& effect, std::size_t holder, Effect& linked) {
    return Linker(effect, holder, linked).link();
}

} // namespace osgParticleLesson
