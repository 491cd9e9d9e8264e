#include "model/OwnValues.h"

#include "base/Text.h"
#include "formula/Formula.h"
#include "formula/Notation.h"
#include "model/Properties.h"
#include "model/Registry.h"

#include <utility>

namespace osgParticleLesson {
namespace {

const Interval anyValue(-property::large, property::large);

std::vector<const Module*> settersOf(const EmitterConfig& emitter) {
    std::vector<const Module*> setters;
    for (const osg::ref_ptr<Module>& module : emitter.getModules())
        if (module->getInfo() && typeOf(*module).setsValue && isName(module->get("value").text))
            setters.push_back(module);
    return setters;
}

} // namespace

EffectScopes::EffectScopes(const Effect& effect) : _parameters(effect.getAllParameters()) {
    findRanges({effect.getEmitters().begin(), effect.getEmitters().end()});
}

EffectScopes::EffectScopes(const EmitterConfig& alone) : _parameters(alone.getParameters()) {
    findRanges({&alone});
    for (const std::string& name : findInherited(alone)) _ranges[name] = anyValue;
}

/// Each round is a safe bound, given the last. A few rounds follow a chain of values that are made from each other.
void EffectScopes::findRanges(const std::vector<const EmitterConfig*>& emitters) {
    for (const EmitterConfig* const emitter : emitters)
        for (const Module* const setter : settersOf(*emitter)) _ranges[setter->get("value").text] = anyValue;
    constexpr int mostRounds = 6;
    for (int round = 0; round < mostRounds && !_ranges.empty(); ++round) {
        std::map<std::string, Interval> narrower;
        for (const EmitterConfig* const emitter : emitters) {
            const FormulaScope scope = scopeOf(emitter);
            for (const Module* const setter : settersOf(*emitter)) {
                Interval& range = narrower[setter->get("value").text];
                for (const Scalar& number : setter->get("to").numbers)
                    range = hull(range, Formula(number, scope, anyValue).range());
            }
        }
        if (std::exchange(_ranges, narrower) == narrower) break;
    }
}

FormulaScope EffectScopes::scopeOf(const EmitterConfig* emitter) const {
    FormulaScope scope{_parameters};
    if (!emitter) return scope;
    for (const auto& [name, range] : _ranges) scope.values[std::string(parentPrefix) + name] = range;
    for (const Module* const setter : settersOf(*emitter))
        scope.values[setter->get("value").text] = _ranges.at(setter->get("value").text);
    return scope;
}

std::set<std::string> findInherited(const EmitterConfig& emitter) {
    std::set<std::string> names;
    const auto note = [&](const std::string& name) {
        if (name.rfind(parentPrefix, 0) == 0 && !isParameterName(name)) names.insert(name.substr(parentPrefix.size()));
        return false;
    };
    anyName(emitter, note);
    for (const osg::ref_ptr<Module>& module : emitter.getModules()) anyName(*module, note);
    return names;
}

bool declaresValue(const EmitterConfig& emitter, const std::string& name) {
    const std::vector<const Module*> setters = settersOf(emitter);
    return std::any_of(setters.begin(), setters.end(),
                       [&](const Module* each) { return each->get("value").text == name; });
}

} // namespace osgParticleLesson
