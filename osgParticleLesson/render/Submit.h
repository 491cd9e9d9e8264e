#pragma once

#include "render/Material.h"

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// Draws what a ParticleSource has gathered, with one call. The material's state set must be applied.
void submit(osg::RenderInfo& renderInfo, StreamBuffer::Binding& stream, const Material& material, const View& view,
            const Run& run, const Slice& slice);

} // namespace osgParticleLesson
