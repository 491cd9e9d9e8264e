#pragma once

#include "host/HostState.h"
#include "render/DrawOptions.h"
#include "render/SpriteStyle.h"

/// Which ShaderVariant a draw has.
namespace osgParticleLesson {

/// The host's variant without what particles of that style do not read.
ShaderVariant fitVariant(ShaderVariant host, const SpriteStyle& style);

/// Describes the applied state for one draw. Its variant is the one to draw with.
host::Description describeDraw(osg::RenderInfo& renderInfo, const SpriteStyle& style, const DrawOptions& options = {},
                               bool meetsScenery = false);

/// The host's variants that a context is likely to draw with, for use outside a draw: those that it has had, or else
/// those that its cameras and the roots of their scenes give. They last until the next draw.
std::vector<ShaderVariant> expectVariants(osg::State& state);

} // namespace osgParticleLesson
