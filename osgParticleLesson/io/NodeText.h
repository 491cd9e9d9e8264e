#pragma once

#include "io/Body.h"

#include <osgParticleLesson/ParticleNode.h>

/// Reads and writes a particle node's body: its own settings, its effect and the children that a host gave it.
namespace osgParticleLesson {

void readInto(BodyReader& body, ParticleNode& node);
void writeOut(osgDB::OutputStream& stream, const ParticleNode& node);

/// Returns a warning for each texture file that exists but is not a readable image. Validation does not open them.
Diagnostics findUnreadableImages(const ParticleNode& node);

} // namespace osgParticleLesson
