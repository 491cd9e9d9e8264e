#pragma once

#include "kernel/Recorder.h"

namespace osgParticleLesson {

/// Integrates the motion over `recorder.dt`, exactly for constant acceleration and linear drag. Returns the
/// displacement. It leaves the wind and the quadratic drag folded into the acceleration and drag of `recorder.motion`.
Vec3 recordMotion(Recorder& recorder, bool withinOneStep);

} // namespace osgParticleLesson
