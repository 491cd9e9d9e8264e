#pragma once

#include "base/Interval.h"
#include "kernel/Kernel.h"

namespace osgParticleLesson {

/// Interval analysis: sets `slots[s]` to a bound on output slot s, given that the inputs and columns stay within
/// `inputs` and `columns`. Output slots beyond `slots.size()` are skipped.
void findOutputRanges(const Kernel& kernel, const std::vector<Interval>& inputs, const std::vector<Interval>& columns,
                      std::vector<Interval>& slots);

} // namespace osgParticleLesson
