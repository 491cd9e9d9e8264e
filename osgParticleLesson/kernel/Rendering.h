#pragma once

#include "kernel/Recorder.h"

namespace osgParticleLesson {

/// Records the kernels that show an emitter, at input::Span steps after the last step.

/// Gives the `drawn` slots.
Kernel recordRender(EmitterContext& context);

/// Gives one slot: how far a particle is drawn in front of the eye.
Kernel recordDepth(EmitterContext& context);

} // namespace osgParticleLesson
