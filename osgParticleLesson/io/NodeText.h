#pragma once

#include "io/Body.h"

#include <osgParticleLesson/ParticleNode.h>

/// A particle node's own settings, its effect and the children that a host gave it, to and from a body.
namespace osgParticleLesson {

void readNode(BodyReader& body, ParticleNode& node);

/// Throws std::runtime_error for what would not load.
void writeNode(osgDB::OutputStream& stream, const ParticleNode& node);

/// Returns a warning for each texture file that exists but is not a readable image. Validation does not open them.
Diagnostics findUnreadableImages(const ParticleNode& node);

} // namespace osgParticleLesson
