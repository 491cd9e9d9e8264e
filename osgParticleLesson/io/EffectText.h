#pragma once

#include "io/Body.h"

#include <osgParticleLesson/Effect.h>

/// Effects and emitter configs to and from the text of their bodies.
namespace osgParticleLesson {

/// Both readers report syntax and validation problems to `body`.
void readInto(BodyReader& body, Effect& effect);
void readInto(BodyReader& body, EmitterConfig& emitter);

/// Both writers save invalid values as they are, because osgDB has emptied the file by the time that they run.
void writeOut(osgDB::OutputStream& stream, const Effect& effect);
void writeOut(osgDB::OutputStream& stream, const EmitterConfig& emitter);

} // namespace osgParticleLesson
