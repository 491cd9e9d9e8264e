#pragma once

#include "kernel/Recorder.h"

namespace osgParticleLesson {

/// Moves the particle through `recorder.dt`, exactly for an acceleration and a linear drag that hold over the step.
void recordMotion(Recorder& recorder, bool withinOneStep);

} // namespace osgParticleLesson
