#pragma once

#include "io/Body.h"

#include <osgParticleLesson/ParticleNode.h>

/// Reads and writes a particle node's body: its own settings, its effect and the children that a host gave it.
namespace osgParticleLesson {

void readNode(BodyReader& body, ParticleNode& node);

/// Throws std::runtime_error for what would not load.
void writeNode(osgDB::OutputStream& stream, const ParticleNode& node);

/// Returns a warning for each texture file that exists but is not a readable image. Validation does not open them.
Diagnostics findUnreadableImages(const ParticleNode& node);

} // namespace osgParticleLesson
