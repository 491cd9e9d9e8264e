#include "model/Registry.h"

#include "model/Properties.h"
#include "model/Text.h"

#include <algorithm>
#include <tuple>

namespace osgParticleLesson {

ModuleType::ModuleType(const char* typeName, Stage typeStage, const char* typeHelp, std::vector<PropertyInfo> own,
                       void (*recordKernel)(Recorder&))
    : ModuleInfo{typeName, typeStage, typeHelp, {}}, record(recordKernel) {
    using Variation = PropertyInfo::Variation;
    const Variation most = stage == Stage::Spawn  ? Variation::Time
                           : stage == Stage::Init ? Variation::Birth
                                                  : Variation::Life;
    for (PropertyInfo& info : own) properties.push_back(property::limited(std::move(info), most));
    if (stage == Stage::Init) {
        properties.push_back(property::choice("generation", {"all", "first", "later"},
                                              "Which births it applies to. Only Refill makes later generations."));
        properties.push_back(property::text(
            "action", "If set, it applies to every living particle when this action is triggered, not at birth."));
    }
    properties.push_back(property::flag("enabled", true, "A module that is not enabled does nothing."));
}

const std::vector<ModuleType>& moduleTypes() {
    static const std::vector<ModuleType> types = [] {
        std::vector<ModuleType> sorted = describeBuiltInModules();
        std::sort(sorted.begin(), sorted.end(), [](const ModuleType& left, const ModuleType& right) {
            return std::tie(left.stage, left.name) < std::tie(right.stage, right.name);
        });
        return sorted;
    }();
    return types;
}

const ModuleType* findModuleType(std::string_view name) {
    const int index = indexOfName(moduleTypes(), name);
    return index < 0 ? nullptr : &moduleTypes()[index];
}

} // namespace osgParticleLesson
