#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Effect.h>

/// Effects and emitter configs to and from the text of their bodies.
namespace osgParticleLesson {

/// Both readers report syntax and validation problems to `body`.
void readEffect(BodyReader& body, Effect& effect);
void readEmitter(BodyReader& body, EmitterConfig& emitter);

/// Both writers throw std::runtime_error if the object would not load again, or a file to be embedded is missing.
void writeEffect(osgDB::OutputStream& stream, const Effect& effect);
void writeEmitter(osgDB::OutputStream& stream, const EmitterConfig& emitter);

/// Returns the errors that would keep the effect from loading once it is saved.
Diagnostics findErrors(const Effect& effect);

} // namespace osgParticleLesson
