#pragma once

#include "kernel/Recorder.h"

namespace osgParticleLesson {

/// Makes each of the emitter's modules current in turn, and visits its type. What `visit` records takes effect only
/// while that module is on.
void forEachModule(Recorder& recorder, const std::function<void(const ModuleType&)>& visit);

/// Lets init modules work on a living particle, in the emitter's coordinates.
void asAtBirth(Recorder& recorder, const std::function<void()>& record);

/// The name of the attribute that is 1 for one step after a trigger has applied that update module.
inline std::string appliedName(std::size_t module) { return "applied" + std::to_string(module); }

} // namespace osgParticleLesson
