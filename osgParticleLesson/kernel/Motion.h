#pragma once

#include "kernel/Recorder.h"

namespace osgParticleLesson {

/// Moves the particle through `recorder.dt`, exactly for an acceleration and a linear drag that hold over the step.
/// Returns how far it went. The wind and the quadratic drag are left folded into the motion's acceleration and drag.
Vec3 recordMotion(Recorder& recorder, bool withinOneStep);

} // namespace osgParticleLesson
