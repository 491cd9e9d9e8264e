#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Effect.h>

/// Effects and emitter configs to and from the text of their bodies.
namespace osgParticleLesson {

/// Both readers report syntax and validation problems to `body`.
void readEffect(BodyReader& body, Effect& effect);
void readEmitter(BodyReader& body, EmitterConfig& emitter);

/// Both writers save invalid values as they are, because osgDB has emptied the file by the time that they run.
void writeEffect(osgDB::OutputStream& stream, const Effect& effect);
void writeEmitter(osgDB::OutputStream& stream, const EmitterConfig& emitter);

} // namespace osgParticleLesson
