#pragma once

#include "kernel/Recorder.h"

/// Records the kernels that draw an emitter, extrapolated input::Span steps past the last step.
namespace osgParticleLesson {

/// The attribute that holds a particle's height over its width.
inline constexpr const char* aspectName = "aspect";

/// Gives the `drawn` output slots.
Kernel recordRender(EmitterContext& context, bool forBounds = false);

/// The view-independent drawn colour of a particle that has just been stepped.
Rgba recordDrawnColor(const Recorder& stepped);

/// Gives the `seen` output slots.
Kernel recordInView(EmitterContext& context);

/// The two kernels of a Marking. They read the columns that a mark was born with, but for its age.
Kernel recordMark(EmitterContext& context);
Kernel recordMarkExtent(EmitterContext& context);

} // namespace osgParticleLesson
