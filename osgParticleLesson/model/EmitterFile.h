#pragma once

#include <osgParticleLesson/EmitterConfig.h>

namespace osgParticleLesson {

/// The path of a file that an emitter names, looked for in its folder and then along osgDB's paths; or empty.
std::string findEmitterFile(const EmitterConfig& emitter, const std::string& name);

} // namespace osgParticleLesson
