#pragma once

#include "modules/Shapes.h"

/// What the modules that kill particles in a zone share.
namespace osgParticleLesson::modules {

inline PropertyInfo killedSideProperty() { return choice("side", {"outside", "inside"}, "Where particles die."); }

/// Kills the particle if it is on the side that killedSideProperty() selects.
inline void killWhere(Recorder& particle, Boolean isInside) {
    particle.dies = particle.dies | (particle.chosen("side", "inside") ? isInside : !isInside);
}

/// Describes a module that tests a particle's position at the end of each step.
inline ModuleType describeZone(const char* name, const char* help, std::vector<PropertyInfo> properties,
                               void (*record)(Recorder&)) {
    ModuleType type(name, Stage::Update, help, std::move(properties), record);
    type.phase = ModuleType::Phase::AfterMotion;
    type.isRegion = true;
    return type;
}

} // namespace osgParticleLesson::modules
