#include "particletool/Commands.h"

#include <osgParticleLesson/Effect.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <iostream>
#include <map>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

std::string describeRange(const PropertyInfo& info) {
    constexpr double unlimited = 1e9;
    const std::string lowest = Value(info.minimum).toString();
    const std::string unit = info.unit.empty() ? "" : " " + info.unit;
    if (info.maximum != unlimited) return lowest + " to " + Value(info.maximum).toString() + unit;
    return info.minimum == -unlimited ? info.unit : "≥" + lowest + unit;
}

/// The default, what else is allowed, and what it may vary by.
std::string describeValues(const PropertyInfo& info) {
    using Type = PropertyInfo::Type;
    const std::array<const char*, 6> variations{"", "parameters", "time", "birth", "life", "view"};
    const std::string initial = info.defaultValue.toString();
    std::string text = initial.empty() ? "" : "**" + initial + "**";
    const auto add = [&](const std::string& part) { text += (text.empty() || part.empty() ? "" : ", ") + part; };
    if (info.type == Type::Choice) {
        for (const std::string& choice : info.choices)
            if (choice != initial) add(choice);
    } else if (info.type == Type::Text) {
        add("text");
    } else if (info.type == Type::File || info.type == Type::Effect) {
        add("path");
    } else if (info.type == Type::Mesh) {
        add("[mesh](file-format.md#meshes)");
    } else if (info.type != Type::Flag) {
        if (info.type == Type::Integer) add("whole");
        add(describeRange(info));
        if (info.variation != PropertyInfo::Variation::Fixed)
            add(std::string("*") + variations.at(static_cast<std::size_t>(info.variation)) + "*");
    }
    return text;
}

/// Prints each field in full the first time. After that, it names the module that has the same.
class FieldPrinter {
public:
    void print(const std::string& owner, const std::vector<PropertyInfo>& properties) {
        std::string lines;
        std::map<std::string, std::string> repeatsByOwner;
        for (const PropertyInfo& info : properties) {
            const std::string line = "- `" + info.name + "` (" + describeValues(info) + "): " + info.help + '\n';
            const auto [first, isNew] = _firstOwners.emplace(line, owner);
            if (isNew) {
                lines += line;
                continue;
            }
            std::string& names = repeatsByOwner[first->second];
            names += (names.empty() ? "`" : ", `") + info.name + '`';
        }
        for (const auto& [other, names] : repeatsByOwner) {
            std::string anchor = other;
            for (char& letter : anchor) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
            lines.append("- ").append(names).append(": see [").append(other).append("](#").append(anchor).append(
                ").\n");
        }
        if (!lines.empty()) std::cout << '\n' << lines;
    }

private:
    std::map<std::string, std::string> _firstOwners;
};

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

std::vector<PropertyInfo> without(std::vector<PropertyInfo> properties, const std::vector<PropertyInfo>& known) {
    for (const PropertyInfo& each : known)
        properties.erase(std::remove_if(properties.begin(), properties.end(),
                                        [&](const PropertyInfo& info) { return info.name == each.name; }),
                         properties.end());
    return properties;
}

} // namespace

void printModules() {
    std::cout << "# Modules and fields\n\n`particletool modules` prints this page. Each field has its **default**, "
                 "what else it allows, and the most that a\n"
                 "formula for it may [*vary by*](formulas.md#what-it-can-read). A number with no stated limit may "
                 "reach ±1e9.\n\n## Effect\n";
    FieldPrinter fields;
    fields.print("Effect", osg::ref_ptr(new Effect)->getProperties());
    std::cout << "\n## Emitter\n";
    fields.print("Emitter", osg::ref_ptr(new EmitterConfig)->getProperties());
    std::cout << "\n## Every module\n";
    FieldPrinter().print({}, sharedProperties({}));

    const std::array<const char*, 4> stages{"Spawn modules: when particles are born", "Init modules: how they start",
                                            "Update modules: what each step does to them",
                                            "Render modules: how they look"};
    std::optional<ModuleInfo::Stage> stage;
    for (const ModuleInfo* type : Module::getTypes()) {
        if (stage != type->stage) {
            stage = type->stage;
            std::cout << "\n## " << stages.at(static_cast<std::size_t>(type->stage)) << '\n';
            const std::vector<PropertyInfo> ofStage = without(sharedProperties(stage), sharedProperties({}));
            if (!ofStage.empty()) std::cout << "\nEach of them also has these fields.\n";
            FieldPrinter().print({}, ofStage);
        }
        std::cout << "\n### " << type->name << "\n\n" << type->help << '\n';
        fields.print(type->name, without(type->properties, sharedProperties(stage)));
    }
}

} // namespace particleTools
