#pragma once

#include "io/Body.h"

#include <osgParticleLesson/ParticleNode.h>

/// A particle node's own settings, its effect and the children that a host gave it, to and from a body.
namespace osgParticleLesson {

void readNode(BodyReader& body, ParticleNode& node);
void writeNode(osgDB::OutputStream& stream, const ParticleNode& node);

} // namespace osgParticleLesson
