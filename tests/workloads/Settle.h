#pragma once

#include "support/Offscreen.h"
#include "workloads/Workload.h"

namespace workloads {

/// Plays the workload from 0 up to `time`, by frames that update and cull but do not draw. The viewer must have drawn
/// it at time 0. The frame rate changes only how finely paths are sampled, since the effects' steps are fixed.
void settle(const Workload& workload, particleTools::Offscreen& offscreen, double time, double framesPerSecond);

} // namespace workloads
