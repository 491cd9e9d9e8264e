#pragma once

#include "base/Interval.h"
#include "kernel/Kernel.h"

namespace osgParticleLesson {

/// Sets `slots[s]`, for each output slot s that it has room for, to an interval that holds every value the kernel can
/// give there while its inputs and columns stay within theirs.
void findOutputRanges(const Kernel& kernel, const std::vector<Interval>& inputs, const std::vector<Interval>& columns,
                      std::vector<Interval>& slots);

} // namespace osgParticleLesson
