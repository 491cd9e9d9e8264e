#pragma once

#include "kernel/Recorder.h"

/// Records the kernels that show an emitter, at input::Span steps after the last step.
namespace osgParticleLesson {

/// The attribute that holds a particle's height over its width.
inline constexpr const char* aspectName = "aspect";

/// Gives the `drawn` slots.
Kernel recordRender(EmitterContext& context, bool forBounds = false);

/// The colour of a particle that has just had a step, as it is drawn in any view.
Rgba recordDrawnColor(const Recorder& stepped);

/// Gives the `seen` slots.
Kernel recordInView(EmitterContext& context);

} // namespace osgParticleLesson
