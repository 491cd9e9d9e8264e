#include "editor/document/Links.h"

#include <algorithm>
#include <functional>
#include <sstream>

namespace editor {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

void forEachLink(const Effect& effect,
                 const std::function<void(int emitter, Module& trigger, const std::string& property)>& visit) {
    for (std::size_t emitter = 0; emitter < effect.getEmitters().size(); ++emitter)
        for (const osg::ref_ptr<Module>& module : effect.getEmitters()[emitter]->getModules())
            for (const char* property : {"target", "of"})
                if (holdsNames(*module, property) && !module->get(property).text.empty())
                    visit(static_cast<int>(emitter), *module, property);
}

} // namespace

bool isTrigger(const ModuleInfo& type) {
    return std::any_of(type.properties.begin(), type.properties.end(),
                       [](const PropertyInfo& info) { return info.name == "do"; });
}

bool holdsNames(const Configurable& part, const std::string& property) {
    return (property == "target" || property == "of") && part.findProperty("do") && part.findProperty(property);
}

std::vector<std::string> findCandidates(const Effect& effect, int emitter, const Module& trigger,
                                        const std::string& property) {
    const std::string reaction = property == "of" ? "emit" : trigger.get("do").text;
    std::vector<std::string> names;
    const auto add = [&](const osg::Object& part) {
        if (!part.getName().empty() && !contains(names, part.getName())) names.push_back(part.getName());
    };
    for (const osg::ref_ptr<EmitterConfig>& each : effect.getEmitters()) {
        if (reaction != "apply") add(*each);
        for (const osg::ref_ptr<Module>& module : each->getModules()) {
            const ModuleInfo& type = *module->getInfo();
            const bool canBeApplied =
                each == effect.getEmitters()[emitter] && !isTrigger(type) &&
                (type.stage == ModuleInfo::Stage::Init || type.stage == ModuleInfo::Stage::Update);
            if (reaction == "apply" ? canBeApplied : reaction != "emit") add(*module);
        }
    }

    // Linked emitters are not offered, but those that a file names are kept.
    std::istringstream list(trigger.get(property).text);
    for (std::string name; std::getline(list >> std::ws, name, ',');)
        for (const osg::ref_ptr<EmitterConfig>& each : effect.getEmitters())
            if (reaction != "apply" && name.rfind(each->getName() + "/", 0) == 0 && !contains(names, name))
                names.push_back(name);
    return names;
}

std::vector<std::string> findChosen(const std::vector<std::string>& candidates, const std::string& text) {
    if (contains(candidates, text)) return {text};
    std::vector<std::string> names;
    std::istringstream list(text);
    for (std::string name; std::getline(list >> std::ws, name, ',');)
        if (contains(candidates, name.erase(name.find_last_not_of(' ') + 1))) names.push_back(name);
    return names;
}

std::string joinNames(const std::vector<std::string>& names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : ", ") + name;
    return text;
}

std::vector<std::string> findFeeders(const Effect& effect, const EmitterConfig& emitter) {
    std::vector<std::string> names;
    forEachLink(effect, [&](int owner, const Module& trigger, const std::string& property) {
        const std::string& name = effect.getEmitters()[owner]->getName();
        if (property == "target" && trigger.get("do").text == "emit" && !contains(names, name) &&
            !findChosen({emitter.getName()}, trigger.get(property).text).empty())
            names.push_back(name);
    });
    return names;
}

void renamePart(Effect& effect, const Selection& selection, const std::string& name) {
    Configurable& part = *partOf(effect, selection);
    const std::string old = part.getName();
    const osg::ref_ptr before = osg::clone(&effect, osg::CopyOp::DEEP_COPY_OBJECTS);
    part.setName(name);
    if (selection.emitter < 0) return;
    forEachLink(effect, [&](int emitter, Module& trigger, const std::string& property) {
        const std::vector<std::string> candidates = findCandidates(effect, emitter, trigger, property);
        std::vector<std::string> names =
            findChosen(findCandidates(*before, emitter, trigger, property), trigger.get(property).text);
        const auto place = std::find(names.begin(), names.end(), old);
        if (place == names.end()) return;

        // Another part may still have the old name.
        const bool addsName = contains(candidates, name) && !contains(names, name);
        const auto next = contains(candidates, old) ? place + 1 : names.erase(place);
        if (addsName) names.insert(next, name);
        trigger.set(property, joinNames(names));
    });
}

void dropDeadLinks(Effect& effect) {
    forEachLink(effect, [&](int emitter, Module& trigger, const std::string& property) {
        trigger.set(property, joinNames(findChosen(findCandidates(effect, emitter, trigger, property),
                                                   trigger.get(property).text)));
    });
}

std::string freeEmitterName(const Effect& effect, const std::string& wanted) {
    const std::string stem = wanted.empty() ? "emitter" : wanted;
    std::string name = stem;
    const auto hasIt = [&](const osg::ref_ptr<EmitterConfig>& each) { return each->getName() == name; };
    for (int number = 2; std::any_of(effect.getEmitters().begin(), effect.getEmitters().end(), hasIt); ++number)
        name = stem + " " + std::to_string(number);
    return name;
}

} // namespace editor
