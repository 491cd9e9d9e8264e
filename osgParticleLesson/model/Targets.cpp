#include "model/Targets.h"

#include "base/Text.h"
#include "model/Registry.h"

#include <algorithm>
#include <sstream>

namespace osgParticleLesson {
namespace {

std::vector<std::string> namesIn(const Module& trigger, const std::string& field) {
    if (field == "target" && !takesTarget(reactionOf(trigger))) return {};
    std::vector<std::string> names;
    std::istringstream list(trigger.get(field).text);
    for (std::string name; std::getline(list >> std::ws, name, ',');)
        names.push_back(name.substr(0, name.find_last_not_of(' ') + 1));
    return names;
}

/// Calls `visit(name, target)` for each emitter or module that the field could name.
template <typename Visit>
void forEachCandidate(const Effect& effect, std::size_t own, const Module& trigger, const std::string& field,
                      const Visit& visit) {
    const Reaction reaction = field == "of" ? Reaction::Emit : reactionOf(trigger);
    for (std::size_t emitter = 0; emitter < effect.getEmitters().size(); ++emitter) {
        const EmitterConfig& config = *effect.getEmitters()[emitter];
        if (reaction != Reaction::Apply && !config.getName().empty()) visit(config.getName(), Target{emitter, {}});
        for (std::size_t index = 0; reaction != Reaction::Emit && index < config.getModules().size(); ++index) {
            const Module& module = *config.getModules()[index];
            const ModuleType& type = typeOf(module);
            const bool canBeApplied =
                emitter == own && type.cause == ModuleType::Cause::None &&
                (type.stage == ModuleInfo::Stage::Init || type.stage == ModuleInfo::Stage::Update);
            if (!module.getName().empty() && (reaction != Reaction::Apply || canBeApplied))
                visit(module.getName(), Target{emitter, index});
        }
    }
}

/// The names in the field. If the whole field is the name of one target, it is not split at its commas.
std::vector<std::string> wantedNames(const Effect& effect, std::size_t own, const Module& trigger,
                                     const std::string& field) {
    std::vector<std::string> names = namesIn(trigger, field);
    if (!names.empty())
        forEachCandidate(effect, own, trigger, field, [&](const std::string& name, const Target&) {
            if (name == trigger.get(field).text) names = {name};
        });
    return names;
}

} // namespace

const std::vector<std::string>& reactionNames() {
    static const std::vector<std::string> names{"stop", "end", "kill", "emit", "enable", "disable", "freeze", "apply"};
    return names;
}

Reaction reactionOf(const Module& trigger) {
    return static_cast<Reaction>(std::find(reactionNames().begin(), reactionNames().end(), trigger.get("do").text) -
                                 reactionNames().begin());
}

std::vector<Target> findNamed(const Effect& effect, std::size_t emitter, const Module& trigger,
                              const std::string& field) {
    const std::vector<std::string> names = wantedNames(effect, emitter, trigger, field);
    std::vector<Target> targets;
    if (names.empty()) return targets;
    forEachCandidate(effect, emitter, trigger, field, [&](const std::string& name, const Target& named) {
        if (std::find(names.begin(), names.end(), name) != names.end()) targets.push_back(named);
    });
    return targets;
}

std::vector<const EmitterConfig*> findParents(const Effect& effect, std::size_t child) {
    std::vector<const EmitterConfig*> parents;
    for (std::size_t index = 0; index < effect.getEmitters().size(); ++index)
        for (const osg::ref_ptr<Module>& module : effect.getEmitters()[index]->getModules())
            if (typeOf(*module).cause != ModuleType::Cause::None && reactionOf(*module) == Reaction::Emit)
                for (const Target& named : findNamed(effect, index, *module, "target"))
                    if (named.emitter == child) parents.push_back(effect.getEmitters()[index]);
    return parents;
}

std::string checkNames(const Effect& effect, std::size_t emitter, const Module& trigger, const std::string& field) {
    const std::vector<std::string> names = wantedNames(effect, emitter, trigger, field);
    if (names.empty()) return {};
    std::vector<std::string> allowed;
    forEachCandidate(effect, emitter, trigger, field,
                     [&](const std::string& name, const Target&) { allowed.push_back(name); });
    for (const std::string& name : names)
        if (std::find(allowed.begin(), allowed.end(), name) == allowed.end())
            return describeUnknown("name", name, allowed);
    return {};
}

} // namespace osgParticleLesson
