#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Effect.h>

/// Effects and emitter configs to and from the text of their bodies.
namespace osgParticleLesson {

/// These report what is wrong, validation included, to `body`.
void readEffect(BodyReader& body, Effect& effect);
void readEmitter(BodyReader& body, EmitterConfig& emitter);

/// The lowest that holds the object's own fields, and those of its parts.
int formatVersionOf(const Effect& effect);
int formatVersionOf(const EmitterConfig& emitter);

/// `directory` is that of the file being written, to which file names are made relative. It may be empty.
std::string writeEffect(const Effect& effect, const std::string& directory);
std::string writeEmitter(const EmitterConfig& emitter, const std::string& directory);

} // namespace osgParticleLesson
