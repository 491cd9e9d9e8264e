#pragma once

#include "cpu/Frame.h"
#include "gpu/SlotBuffer.h"
#include "render/Material.h"
#include "render/Slice.h"

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// Draws one batch of a frame with one call. The material's state set must be applied. `slots` is null unless the
/// particles are on the GPU.
void drawBatch(osg::RenderInfo& renderInfo, const Program& program, const Frame& frame, const Material& material,
               const SlotBuffer* slots, const Slice& slice);

} // namespace osgParticleLesson
