#pragma once

#include "kernel/Kernel.h"

#include <optional>

/// Optimisation passes on kernels. Each result gives the same numbers as the kernels that it is made from.
namespace osgParticleLesson {

/// Fuses two kernels: runs `first` and then `second` on the columns. Only `second` may have other outputs.
Kernel chain(const Kernel& first, const Kernel& second);

/// Under gravity, wind and linear drag motion is linear: on each axis, with four terms that all particles share,
/// the position gains `velocity * Span + Fall`, and the velocity becomes `velocity * Kept + Gained`.
namespace linearMotion {
enum : int { Span, Fall, Kept, Gained, TermsPerAxis, TermCount = 3 * TermsPerAxis };
} // namespace linearMotion

/// If the kernel's motion is linear, returns the kernel without its position and velocity outputs. It gives the
/// motion's terms instead, axis by axis, in output slots [-linearMotion::TermCount, 0).
std::optional<Kernel> splitOffLinearMotion(const Kernel& kernel);

} // namespace osgParticleLesson
