#pragma once

#include "kernel/BirthSource.h"
#include "kernel/Recorder.h"
#include "model/Conflicts.h"
#include "model/Properties.h"
#include "model/Registry.h"
#include "modules/Outlines.h"

#include <algorithm>

/// A file `Name.cpp` in this folder defines `ModuleType describeName()` in this namespace, and the build registers it.
namespace osgParticleLesson::modules {

using namespace property;
using Stage = ModuleInfo::Stage;

using Quantity = ModuleType::Quantity;

inline constexpr double degreesPerTurn = 360.0;

/// Declares that the module overwrites `quantity`, so that validation can warn of an earlier module that also sets it.
inline ModuleType setting(Quantity quantity, ModuleType type) {
    type.sets = quantity;
    return type;
}

/// Declares that the module overwrites `quantity`, and that no trigger can switch the module on or off.
inline ModuleType fixing(Quantity quantity, ModuleType type) {
    type.isFixed = [](const Module&, const EmitterConfig&) { return true; };
    return setting(quantity, std::move(type));
}

/// A warning if the emitter draws points or strips, which lack the feature that `what` names. It is empty for
/// billboards and meshes.
inline std::string warnOfStrip(const EmitterConfig& emitter, const std::string& what) {
    const Module* const primitive = primitiveOf(emitter);
    if (!primitive || primitive->getType() == "Billboards" || primitive->getType() == "Meshes") return {};
    return "particles that are drawn as " + primitive->getType() + " have no " + what;
}

/// A warning if the module's `height` is set but the emitter's particles have none.
inline std::string warnOfHeight(const Module& module, const EmitterConfig& emitter) {
    return module.getValues().count("height") > 0 ? warnOfStrip(emitter, "height") : "";
}

inline PropertyInfo centerProperty() {
    return vector("center", {}, coordinate, "The centre, in the emitter's coordinates.");
}

inline PropertyInfo combineProperty() {
    return rare(choice("combine", {"replace", "add"}, "Whether it replaces earlier modules' velocity, or adds to it."));
}

/// Sets the velocity, or adds to it, as the module's combineProperty() says.
inline void combineVelocity(Recorder& particle, const Vec3& velocity) {
    particle.setVelocity(particle.chosen("combine", "add") ? particle.velocity() + velocity : velocity);
}

inline PropertyInfo axesProperty() {
    return rare(
        choice("axes", {"upright", "emitter"}, "Whether the module's vectors keep Z up, or turn with the emitter."));
}

/// The axes that the module's axesProperty() selects.
inline Axes chosenAxes(const Recorder& particle) {
    return particle.chosen("axes", "upright") ? particle.uprightAxes()
           : particle.isAtBirth               ? particle.emitterAxes()
                                              : particle.turnedAxes();
}

inline PropertyInfo flatProperty() {
    return flag("flat", false, "Whether it lies level, as a wake does, instead of facing the camera.");
}

/// Lays the strip level if the module's flatProperty() is set.
inline void layStrip(Recorder& particle) {
    if (!particle.value("flat").toFlag()) return;
    particle.drawing.facing = static_cast<int>(Look::Facing::Normal);
    particle.drawing.axis = particle.uprightAxes().z;
}

/// Adds an acceleration along the emitter's axes.
inline void accelerate(Recorder& particle, const Vec3& acceleration) {
    particle.motion.acceleration = particle.motion.acceleration + particle.emitterAxes()(acceleration);
}

inline void tint(Recorder& particle, const Rgba& by) {
    const Rgba own = particle.particleColor();
    particle.setParticleColor({own.r * by.r, own.g * by.g, own.b * by.b, own.a * by.a});
}

inline PropertyInfo fillProperty() {
    return choice("fill", {"volume", "shell"}, "Whether births are inside the shape or on its surface.");
}

/// A warning for a module that moves the air, if the emitter has no Drag through which the air could act.
inline std::string warnOfDrag(const Module& /*module*/, const EmitterConfig& emitter) {
    const auto isDrag = [](const osg::ref_ptr<Module>& other) {
        return other->getType() == "Drag" || other->getType() == "Precipitation";
    };
    return std::any_of(emitter.getModules().begin(), emitter.getModules().end(), isDrag)
               ? ""
               : "it moves nothing until the emitter has a Drag";
}

/// Describes a Spawn-stage module. `Rule` is its BirthSource, built from the module and the effect's parameters.
template <typename Rule>
ModuleType describeBirthSource(const char* name, const char* help, std::vector<PropertyInfo> properties) {
    ModuleType type(name, Stage::Spawn, help, std::move(properties));
    type.createBirthSource = [](const Module& module,
                                const std::vector<Parameter>& parameters) -> std::unique_ptr<BirthSource> {
        return std::make_unique<Rule>(module, parameters);
    };
    return type;
}

} // namespace osgParticleLesson::modules
