#include "model/Conflicts.h"

#include "base/Text.h"
#include "model/Registry.h"
#include "model/Targets.h"

#include <algorithm>
#include <array>

namespace osgParticleLesson {
namespace {

using Quantity = ModuleType::Quantity;

/// In the order of Quantity.
constexpr std::array<const char*, 12> quantityNames{"",     "position", "velocity",      "life",
                                                    "size", "colour",   "kind of shape", "cells",
                                                    "glow", "wrapping", "thinning",      "temperature"};

bool isEnabled(const Module& module) { return module.get("enabled").toFlag(); }

/// Whether `later` acts on every particle that `earlier` does, and at the same moment.
bool coincides(const Module& later, const Module& earlier) {
    if (typeOf(later).stage != ModuleInfo::Stage::Init) return true;
    const std::string& generation = later.get("generation").text;
    return later.get("action") == earlier.get("action") &&
           (generation == "all" || generation == earlier.get("generation").text);
}

Quantity quantityOf(FormulaInput input) {
    if (input == FormulaInput::Speed || (input >= FormulaInput::Velocity && input < FormulaInput::Distance))
        return Quantity::Velocity;
    if (input >= FormulaInput::Height && input < FormulaInput::Velocity) return Quantity::Position;
    return input == FormulaInput::Size       ? Quantity::Size
           : input == FormulaInput::Lifetime ? Quantity::Life
                                             : Quantity::None;
}

bool reads(const Module& module, Quantity quantity, const FormulaScope& scope) {
    const auto isQuantity = [&](const std::string& name) {
        const std::optional<FormulaInput> input = scope.inputOf(name);
        return input && quantityOf(*input) == quantity;
    };
    return typeOf(module).reads == quantity || anyName(module, isQuantity) ||
           (quantity == Quantity::Velocity && module.get("around").text == "velocity");
}

/// The first Set of a value that init module `index` reads, if that comes after it; or null.
const Module* findLateSetter(const EmitterConfig::Modules& modules, std::size_t index) {
    const Module& reader = *modules[index];
    std::set<std::string> given;
    for (std::size_t each = 0;
         typeOf(reader).stage == ModuleInfo::Stage::Init && reader.get("action").text.empty() && each < modules.size();
         ++each) {
        const Module& setter = *modules[each];
        if (!typeOf(setter).setsValue || !isEnabled(setter) || !setter.get("action").text.empty()) continue;
        const std::string& value = setter.get("value").text;
        if (given.insert(value).second && each > index &&
            anyName(reader, [&](const std::string& name) { return name == value; }))
            return &setter;
    }
    return nullptr;
}

/// The later module that always overwrites what module `index` sets, before anything reads it; or null.
const Module* findReplacement(const EmitterConfig::Modules& modules, std::size_t index,
                              const std::set<const Module*>& switched, const FormulaScope& scope) {
    const Module& module = *modules[index];
    const Quantity quantity = typeOf(module).sets;
    for (std::size_t next = index + 1; quantity != Quantity::None && next < modules.size(); ++next) {
        const Module& later = *modules[next];
        if (!isEnabled(later)) continue;
        if (reads(later, quantity, scope)) break;
        const bool adds = later.findProperty("combine") && later.get("combine").text != "replace";
        if (typeOf(later).sets == quantity && !adds && switched.count(&later) == 0 && coincides(later, module))
            return &later;
    }
    return nullptr;
}

} // namespace

const Module* primitiveOf(const EmitterConfig& emitter) {
    const Module* last = nullptr;
    for (const osg::ref_ptr<Module>& module : emitter.getModules())
        if (typeOf(*module).sets == Quantity::Primitive && isEnabled(*module)) last = module.get();
    return last;
}

bool leavesMarks(const EmitterConfig& emitter) {
    return std::any_of(
        emitter.getModules().begin(), emitter.getModules().end(),
        [](const osg::ref_ptr<Module>& module) { return module->getType() == "Mark" && isEnabled(*module); });
}

bool canBeSwitched(const Module& module, const EmitterConfig& emitter) {
    return !typeOf(module).isFixed || !typeOf(module).isFixed(module, emitter);
}

Switching findSwitching(const Effect& effect) {
    Switching found;
    for (std::size_t emitter = 0; emitter < effect.getEmitters().size(); ++emitter) {
        for (const osg::ref_ptr<Module>& trigger : effect.getEmitters()[emitter]->getModules()) {
            if (typeOf(*trigger).cause == ModuleType::Cause::None) continue;
            for (const Target& named : findNamed(effect, emitter, *trigger, "target")) {
                if (!named.module) continue;
                const EmitterConfig& owner = *effect.getEmitters()[named.emitter];
                const Module& target = *owner.getModules()[*named.module];
                if (canBeSwitched(target, owner)) found.switched.insert(&target);
                else if (isEnabled(*trigger))
                    found.refusals.emplace_back(trigger,
                                                "this " + target.getType() + ", " + cite(target.getName()) +
                                                    ", cannot be switched while the effect plays, so it stays " +
                                                    (isEnabled(target) ? "on" : "off"));
            }
        }
    }
    return found;
}

std::vector<Conflict> findConflicts(const EmitterConfig& emitter, const std::set<const Module*>& switched,
                                    const FormulaScope& scope) {
    std::vector<Conflict> conflicts;
    const auto checkField = [&](const char* field, bool isVoid, const char* why) {
        if (isVoid && emitter.getValues().count(field) > 0)
            conflicts.push_back({&emitter, field, field + std::string(": ") + why});
    };
    const std::string& blend = emitter.get("blend").text;
    for (const char* field : {"sourceFactor", "destinationFactor"})
        checkField(field, blend != "factors", "it is used only with 'blend factors'");
    checkField("softness", blend == "opaque", "opaque particles cannot fade");
    checkField("grain", emitter.get("erosion").toNumber() == 0.0, "it does nothing while 'erosion' is 0");

    for (const char* field : {"step", "softness", "erosion", "shading", "sorted", "depthTest", "depthWrite",
                              "normalMap", "sixWayPositive", "sixWayNegative", "motionMap"})
        checkField(field, leavesMarks(emitter), "marks do not use it");
    checkField("space", leavesMarks(emitter) && emitter.get("space").text == "local", "marks are always in the world");

    const auto has = [&](const char* field) { return !emitter.get(field).text.empty(); };
    const bool isVolume = emitter.get("shading").text == "volume";
    checkField("shading", emitter.get("lighting").toNumber() == 0.0, "it does nothing while 'lighting' is 0");
    checkField("distortion", blend != "haze", "it is used only with 'blend haze'");
    for (const char* field : {"normalMap", "sixWayPositive", "sixWayNegative"})
        checkField(field, !isVolume || !has("texture"), "it needs a texture and 'shading volume'");
    for (const char* field : {"sixWayPositive", "sixWayNegative"})
        checkField(field, has("sixWayPositive") != has("sixWayNegative"), "it needs the other six-way map too");
    checkField("normalMap", has("sixWayPositive") && has("sixWayNegative"), "the six-way maps take its place");
    const auto blendsCells = [](const osg::ref_ptr<Module>& module) {
        return module->getType() == "Flipbook" && module->get("blend").toFlag();
    };
    checkField("motionMap",
               !has("texture") || std::none_of(emitter.getModules().begin(), emitter.getModules().end(), blendsCells),
               "it needs a texture, and a Flipbook with 'blend true'");
    checkField("motionStrength", !has("motionMap"), "it is used only with a motion map");

    const EmitterConfig::Modules& modules = emitter.getModules();
    for (std::size_t index = 0; index < modules.size(); ++index) {
        const Module& module = *modules[index];
        if (const Module* const setter = isEnabled(module) ? findLateSetter(modules, index) : nullptr)
            conflicts.push_back({&module, "",
                                 module.getType() + ": it reads " + cite(setter->get("value").text) +
                                     " as 0, since its Set comes later"});
        if (const Module* const later = isEnabled(module) ? findReplacement(modules, index, switched, scope) : nullptr)
            conflicts.push_back({&module, "",
                                 module.getType() + ": the " + later->getType() + " after it replaces the " +
                                     quantityNames[static_cast<std::size_t>(typeOf(module).sets)] + " that it sets"});
    }
    return conflicts;
}

} // namespace osgParticleLesson
