#include "model/Registry.h"

#include "model/Properties.h"

#include <algorithm>
#include <mutex>

namespace osgParticleLesson {

ModuleType::ModuleType(const char* typeName, Stage typeStage, const char* typeHelp, std::vector<PropertyInfo> own,
                       std::function<void(Recorder&)> recordKernel)
    : ModuleInfo{typeName, typeStage, typeHelp, {}}, record(std::move(recordKernel)) {
    using Variation = PropertyInfo::Variation;
    const Variation most = stage == Stage::Spawn    ? Variation::Time
                           : stage == Stage::Init   ? Variation::Birth
                           : stage == Stage::Update ? Variation::Life
                                                    : Variation::View;
    for (PropertyInfo& info : own) properties.push_back(property::limited(std::move(info), most));
    if (stage == Stage::Init) {
        properties.push_back(property::rare(
            property::choice("generation", {"all", "first", "later"},
                             "Whether it applies to all births, first births, or the later ones of a Refill.")));
        properties.push_back(property::rare(property::text(
            "action",
            "If named, it applies to all living particles when that action is triggered, and not at birth.")));
    }
    properties.push_back(property::flag("enabled", true, "While it is off, the module does nothing."));
}

namespace {

struct Registry {
    Registry() {
        for (const ModuleType& type : describeBuiltInModules()) types.emplace(type.name, type);
    }

    std::mutex mutex;
    std::map<std::string, ModuleType, std::less<>> types;
};

/// Never destroyed, because a type's kernel may lie in a plugin that is unloaded before static destructors run.
Registry& registry() {
    static auto* const instance = new Registry;
    return *instance;
}

} // namespace

std::vector<const ModuleType*> moduleTypes() {
    const std::lock_guard lock(registry().mutex);
    std::vector<const ModuleType*> types;
    for (const auto& [name, type] : registry().types) types.push_back(&type);
    std::stable_sort(types.begin(), types.end(),
                     [](const ModuleType* left, const ModuleType* right) { return left->stage < right->stage; });
    return types;
}

bool addModuleType(ModuleType type) {
    const std::lock_guard lock(registry().mutex);
    const std::string name = type.name;
    return registry().types.emplace(name, std::move(type)).second;
}

const ModuleType* findModuleType(std::string_view name) {
    const std::lock_guard lock(registry().mutex);
    const auto found = registry().types.find(name);
    return found == registry().types.end() ? nullptr : &found->second;
}

} // namespace osgParticleLesson
