#include "editor/document/Edits.h"

#include "editor/document/Links.h"

#include <osgParticleLesson/internal/Editing.h>
#include <osgParticleLesson/internal/Paths.h>

#include <algorithm>
#include <filesystem>

namespace editor {
namespace {

/// Calls `change(list, index)` on the list that holds the selected part.
template <typename Change> Selection changeList(Effect& effect, Selection selection, const Change& change) {
    if (selection.module >= 0) {
        EmitterConfig& emitter = *effect.getEmitters()[selection.emitter];
        EmitterConfig::Modules modules = emitter.getModules();
        change(modules, selection.module);
        emitter.setModules(modules);
    } else if (selection.emitter >= 0) {
        Effect::Emitters emitters = effect.getEmitters();
        change(emitters, selection.emitter);
        effect.setEmitters(emitters);
    }
    return selection;
}

/// Returns the selected emitter. If none is selected it selects the first, which it adds to an empty effect.
EmitterConfig& requireEmitter(Effect& effect, Selection& selection) {
    if (effect.getEmitters().empty()) effect.addEmitter();
    selection.emitter = std::max(selection.emitter, 0);
    return *effect.getEmitters()[selection.emitter];
}

template <typename Owner>
void replaceDeclaration(Owner& owner, const std::string& name, const std::optional<Parameter>& replacement) {
    std::vector<Parameter> kept;
    for (const Parameter& parameter : owner.getParameters())
        if (parameter.name != name || replacement) kept.push_back(parameter.name == name ? *replacement : parameter);
    owner.setParameters(kept);
}

} // namespace

Configurable* partOf(Effect& effect, const Selection& selection) {
    if (selection.emitter < 0) return &effect;
    if (selection.emitter >= static_cast<int>(effect.getEmitters().size())) return nullptr;
    EmitterConfig* emitter = effect.getEmitters()[selection.emitter];
    if (selection.module < 0) return emitter;
    return selection.module < static_cast<int>(emitter->getModules().size())
               ? emitter->getModules()[selection.module].get()
               : nullptr;
}

Selection addEmitter(Effect& effect, Selection selection) {
    EmitterConfig& emitter = *effect.addEmitter();
    emitter.setName(freeEmitterName(effect, "emitter " + std::to_string(effect.getEmitters().size())));
    emitter.addModule("Rate", {{"perSecond", 200}});
    emitter.addModule("Lifetime", {{"seconds", 2}});
    emitter.addModule("ConeVelocity", {{"speed", 4}});
    emitter.addModule("Size", {{"width", 0.3}});
    return {selection.effect, static_cast<int>(effect.getEmitters().size()) - 1, -1};
}

Selection addModule(Effect& effect, Selection selection, const std::string& type) {
    EmitterConfig& emitter = requireEmitter(effect, selection);
    emitter.addModule(type);
    selection.module = static_cast<int>(emitter.getModules().size()) - 1;
    return selection;
}

/// The copies go last, because an emitter's index chooses its random numbers.
Selection insertEmitters(Effect& effect, Selection selection, const Effect::Emitters& emitters) {
    const osg::ref_ptr incoming = new Effect;
    for (const osg::ref_ptr<EmitterConfig>& each : emitters)
        incoming->addEmitter(osg::clone(each.get(), osg::CopyOp::DEEP_COPY_OBJECTS));
    for (int index = 0; index < static_cast<int>(emitters.size()); ++index) {
        const std::string name = freeEmitterName(effect, emitters[index]->getName());
        if (emitters.size() > 1) renamePart(*incoming, {0, index, -1}, name);
        effect.addEmitter(incoming->getEmitters()[index])->setName(name);
    }
    dropDeadLinks(effect);
    return {selection.effect, static_cast<int>(effect.getEmitters().size()) - 1, -1};
}

Selection insertModules(Effect& effect, Selection selection, const EmitterConfig& source) {
    EmitterConfig& emitter = requireEmitter(effect, selection);
    const osg::ref_ptr copy = osg::clone(&source, osg::CopyOp::DEEP_COPY_OBJECTS);
    moveToFolder(*copy, emitter.getDirectory());
    EmitterConfig::Modules modules = emitter.getModules();
    modules.insert(modules.end(), copy->getModules().begin(), copy->getModules().end());
    emitter.setModules(modules);
    for (const Parameter& parameter : source.getStandaloneParameters()) {
        const std::vector<Parameter> all = effect.getAllParameters();
        if (std::none_of(all.begin(), all.end(), [&](const Parameter& each) { return each.name == parameter.name; }))
            addParameter(effect, parameter);
    }
    dropDeadLinks(effect);
    return {selection.effect, selection.emitter, static_cast<int>(modules.size()) - 1};
}

std::map<std::string, std::string> findFiles(const Configurable& part, const EmitterConfig& emitter) {
    std::map<std::string, std::string> files;
    for (const auto& [name, value] : part.getValues()) {
        const PropertyInfo::Type type = part.findProperty(name)->type;
        std::error_code ignored;
        const std::filesystem::path path = internal::toPath(emitter.getDirectory()) / internal::toPath(value.text);
        if ((type == PropertyInfo::Type::File || type == PropertyInfo::Type::Mesh ||
             type == PropertyInfo::Type::Effect) &&
            std::filesystem::is_regular_file(path, ignored))
            files[name] = internal::fromPath(std::filesystem::absolute(path, ignored).lexically_normal());
    }
    return files;
}

void moveToFolder(EmitterConfig& emitter, const std::string& folder) {
    if (folder == emitter.getDirectory()) return;
    const auto rewrite = [&](Configurable& part) {
        std::error_code ignored;
        for (const auto& [name, path] : findFiles(part, emitter))
            if (!internal::toPath(part.get(name).text).is_absolute())
                part.set(name, folder.empty() ? path
                                              : internal::fromPath(std::filesystem::proximate(
                                                    internal::toPath(path), internal::toPath(folder), ignored)));
    };
    rewrite(emitter);
    for (const osg::ref_ptr<Module>& module : emitter.getModules()) rewrite(*module);
    emitter.setDirectory(folder);
}

Selection duplicatePart(Effect& effect, Selection selection) {
    if (selection.emitter >= 0 && selection.module < 0)
        return insertEmitters(effect, selection, {effect.getEmitters()[selection.emitter]});
    return changeList(effect, selection, [](auto& list, int& index) {
        const auto copy = osg::clone(list[index].get(), osg::CopyOp::DEEP_COPY_OBJECTS);
        list.insert(list.begin() + ++index, copy);
    });
}

Selection removePart(Effect& effect, Selection selection) {
    selection = changeList(effect, selection, [](auto& list, int& index) {
        list.erase(list.begin() + index);
        index = std::min(index, static_cast<int>(list.size()) - 1);
    });
    dropDeadLinks(effect);
    return selection;
}

Selection movePart(Effect& effect, Selection selection, int places) {
    return changeList(effect, selection, [&](auto& list, int& index) {
        const int to = std::clamp(index + places, 0, static_cast<int>(list.size()) - 1);
        std::swap(list[index], list[to]);
        index = to;
    });
}

std::string addParameter(Effect& effect, Parameter parameter) {
    const std::vector<Parameter> all = effect.getAllParameters();
    const std::string stem = parameter.name;
    const auto taken = [&](const Parameter& other) { return other.name == parameter.name; };
    for (int number = 2; std::any_of(all.begin(), all.end(), taken); ++number)
        parameter.name = stem + std::to_string(number);
    std::vector<Parameter> own = effect.getParameters();
    own.push_back(parameter);
    effect.setParameters(own);
    return parameter.name;
}

void replaceParameter(Effect& effect, const std::string& name, const std::optional<Parameter>& replacement) {
    replaceDeclaration(effect, name, replacement);
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters()) {
        replaceDeclaration(*emitter, name, replacement);
        if (!replacement) continue;
        internal::renameParameter(*emitter, name, replacement->name);
        for (const osg::ref_ptr<Module>& module : emitter->getModules())
            internal::renameParameter(*module, name, replacement->name);
    }
    std::vector<KeyBinding> keys = effect.getKeyBindings();
    for (KeyBinding& key : keys)
        if (replacement && key.target == name && key.operation != KeyBinding::Operation::Trigger)
            key.target = replacement->name;
    effect.setKeyBindings(keys);
}

} // namespace editor
