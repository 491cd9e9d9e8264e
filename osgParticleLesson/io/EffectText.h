#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Effect.h>

/// Effects and emitter configs to and from the text of their bodies.
namespace osgParticleLesson {

/// These report what is wrong, validation included, to `body`.
void readEffect(BodyReader& body, Effect& effect);
void readEmitter(BodyReader& body, EmitterConfig& emitter);

/// These throw std::runtime_error for what would not load, or lacks a file that is to be embedded.
void writeEffect(osgDB::OutputStream& stream, const Effect& effect);
void writeEmitter(osgDB::OutputStream& stream, const EmitterConfig& emitter);

/// Why it would not load once it is saved.
Diagnostics findErrors(const Effect& effect);

} // namespace osgParticleLesson
