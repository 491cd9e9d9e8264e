#pragma once

#include "cpu/Frame.h"
#include "gpu/SlotBuffer.h"
#include "render/Material.h"

#include <osg/State>

namespace osgParticleLesson {

/// Draws one emitter of a frame with one call. The material's state set must be applied. `slots` is null
/// unless the particles are on the GPU.
void drawEmitter(osg::State& state, const Frame& frame, std::size_t index, const EmitterProgram& emitter,
                 const Material& material, const SlotBuffer* slots);

} // namespace osgParticleLesson
