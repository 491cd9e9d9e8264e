#pragma once

#include "sim/Frame.h"

namespace osgParticleLesson {

/// Whether an emitter's particles block a line of sight. Additive light and haze do not, trails block too little to
/// count, and weather counts by its extinction.
bool canHide(const CompiledEmitter& emitter);

/// Appends some spheres, in the node's coordinates, that together hold all that can hide in a frame of the CPU back
/// end. They come from the blocks' own spheres, so no particle is read.
void findSightPieces(const Frame& frame, std::vector<osg::BoundingSphered>& pieces);

} // namespace osgParticleLesson
