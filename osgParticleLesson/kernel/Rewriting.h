#pragma once

#include "kernel/Kernel.h"

#include <functional>
#include <optional>

/// Passes that make kernels from others.
namespace osgParticleLesson {

/// Fuses two kernels: runs `first` and then `second` on the columns. Only `second` may have other outputs.
Kernel chain(const Kernel& first, const Kernel& second);

/// Has the kernel read other values in place of its inputs from `first` on. `record` adds them to the current Builder,
/// and returns their instructions.
Kernel replaceInputs(const Kernel& kernel, int first, const std::function<std::vector<int>()>& record);

/// Under gravity, wind and linear drag motion is linear: on each axis, with four terms that all particles share,
/// the position gains `velocity * Span + Fall`, and the velocity becomes `velocity * Kept + Gained`. For
/// `DeathAge`, see LinearSplit::ages.
namespace linearMotion {
enum : int { Span, Fall, Kept, Gained, TermsPerAxis, DeathAge = 3 * TermsPerAxis, TermCount };
} // namespace linearMotion

/// An update kernel without its linear motion.
struct LinearSplit {
    /// It has no position and velocity outputs, and gives the motion's terms in slots [-linearMotion::TermCount, 0).
    Kernel rest;

    /// Whether the kernel did nothing else but add 1 to the age, and kill a particle whose age has reached the term
    /// `DeathAge`, times its `lifeColumn` if there is one. The rest then gives only the terms.
    bool ages = false;
    std::optional<int> lifeColumn{};
};

/// Returns nothing unless the motion is linear. `columns` is the number of the kernel's first other output slot.
std::optional<LinearSplit> splitOffLinearMotion(const Kernel& kernel, int columns);

} // namespace osgParticleLesson
