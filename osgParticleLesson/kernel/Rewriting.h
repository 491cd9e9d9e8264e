#pragma once

#include "kernel/Kernel.h"

#include <optional>

/// Makes kernels from other kernels, for speed. Each gives the same numbers as those that it is made from.
namespace osgParticleLesson {

/// Does what `first` and then `second` do to the columns. Only the second may have other outputs.
Kernel chain(const Kernel& first, const Kernel& second);

/// Under gravity, wind and linear drag motion is linear: on each axis, with four terms that all particles share,
/// the position gains `velocity * Span + Fall`, and the velocity becomes `velocity * Kept + Gained`.
namespace linearMotion {
enum : int { Span, Fall, Kept, Gained, TermsPerAxis, TermCount = 3 * TermsPerAxis };
} // namespace linearMotion

/// If the kernel has linear motion, the same without the position and the velocity. It gives the motion's terms
/// instead, axis by axis, in the slots from `-linearMotion::TermCount` up to 0.
std::optional<Kernel> splitOffLinearMotion(const Kernel& kernel);

} // namespace osgParticleLesson
