#pragma once

#include "io/Body.h"

#include <osgParticleLesson/ParticleNode.h>

/// A particle node's own settings, its effect and the children that a host gave it, to and from a body.
namespace osgParticleLesson {

void readNode(BodyReader& body, ParticleNode& node);

/// Throws std::runtime_error for what would not load.
void writeNode(osgDB::OutputStream& stream, const ParticleNode& node);

/// Warnings of the textures that are there but are no images, which validation does not read.
Diagnostics findUnreadableImages(const ParticleNode& node);

} // namespace osgParticleLesson
