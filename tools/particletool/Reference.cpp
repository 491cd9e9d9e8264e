#include "particletool/Commands.h"

#include <osgParticleLesson/Effect.h>

#include <algorithm>
#include <array>
#include <iostream>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

std::string describeAllowed(const PropertyInfo& info) {
    using Type = PropertyInfo::Type;
    if (info.type == Type::Flag) return "`true`, `false`";
    if (info.type == Type::Text) return "text";
    if (info.type == Type::File || info.type == Type::Effect) return "a path";
    if (info.type == Type::Mesh) return "`cube`, `sphere`, `cone`, the path of a model, or a block";
    std::string allowed;
    for (const std::string& choice : info.choices) allowed += (allowed.empty() ? "`" : ", `") + choice + "`";
    if (info.type == Type::Choice) return allowed;
    const auto limit = [](double number) {
        return std::abs(number) == 1e9 ? std::string(number < 0 ? "-1e9" : "1e9") : Value(number).toString();
    };
    return (info.type == Type::Integer ? "whole, " : "") + limit(info.minimum) + " to " + limit(info.maximum) +
           (info.unit.empty() ? "" : " " + info.unit);
}

void printTable(const std::vector<PropertyInfo>& properties) {
    const std::array<const char*, 6> variations{"", "parameters", "time", "birth", "life", "view"};
    std::cout << "\n| field | default | allowed | varies by | meaning |\n|---|---|---|---|---|\n";
    for (const PropertyInfo& info : properties) {
        const std::string initial = info.defaultValue.toString();
        std::cout << "| `" << info.name << "` | " << (initial.empty() ? "" : "`" + initial + "`") << " | "
                  << describeAllowed(info) << " | " << variations.at(static_cast<std::size_t>(info.variation)) << " | "
                  << info.help << " |\n";
    }
}

/// Returns the properties that all the modules of a stage have. With no stage, it returns those that every module has.
std::vector<PropertyInfo> sharedProperties(std::optional<ModuleInfo::Stage> stage) {
    std::optional<std::vector<PropertyInfo>> shared;
    for (const ModuleInfo* type : Module::getTypes()) {
        if (stage && type->stage != stage) continue;
        if (!shared) shared = type->properties;
        const osg::ref_ptr module = new Module(type->name);
        shared->erase(std::remove_if(shared->begin(), shared->end(),
                                     [&](const PropertyInfo& info) { return !module->findProperty(info.name); }),
                      shared->end());
    }
    return shared.value_or(std::vector<PropertyInfo>());
}

void printTableWithout(std::vector<PropertyInfo> properties, const std::vector<PropertyInfo>& known,
                       const char* heading) {
    for (const PropertyInfo& each : known)
        properties.erase(std::remove_if(properties.begin(), properties.end(),
                                        [&](const PropertyInfo& info) { return info.name == each.name; }),
                         properties.end());
    if (properties.empty()) return;
    std::cout << heading;
    printTable(properties);
}

} // namespace

void printModules() {
    std::cout << "# Modules and fields\n\n`particletool modules` prints this page. The column \"varies by\" gives the "
                 "most that a number may\n"
                 "depend on; [Formulas](formulas.md#what-it-can-read) explains it.\n\n## Effect\n";
    printTable(osg::ref_ptr(new Effect)->getProperties());
    std::cout << "\n## Emitter\n";
    printTable(osg::ref_ptr(new EmitterConfig)->getProperties());
    std::cout << "\n## Every module\n";
    printTable(sharedProperties({}));

    const std::array<const char*, 4> stages{"Spawn modules: when particles are born", "Init modules: how they start",
                                            "Update modules: what each step does to them",
                                            "Render modules: how they look"};
    std::optional<ModuleInfo::Stage> stage;
    for (const ModuleInfo* type : Module::getTypes()) {
        if (stage != type->stage) {
            stage = type->stage;
            std::cout << "\n## " << stages.at(static_cast<std::size_t>(type->stage)) << '\n';
            printTableWithout(sharedProperties(stage), sharedProperties({}), "\nEach of them also has these fields.\n");
        }
        std::cout << "\n### " << type->name << "\n\n" << type->help << '\n';
        printTableWithout(type->properties, sharedProperties(stage), "");
    }
}

} // namespace particleTools
