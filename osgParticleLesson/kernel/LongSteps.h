#pragma once

#include "kernel/Recorder.h"

/// An emitter whose step is k times the effect's moves its particles only in every k-th step, which is its *turn*.
///
/// It integrates by the leapfrog method. A stored position is that at the last turn, or at birth if that is later. The
/// stored velocity is that half-way from there to the next turn, which moves the particle by just that velocity. So a
/// drawing that extrapolates along it meets the next position exactly. The stored age is that at the next turn, and so
/// is positive, unlike that of a previewed birth.
namespace osgParticleLesson {

/// The computed input that gives the *lag*: the steps from the emitter's last turn to input::Time, divided by k. Turns
/// go by the seed and the step's number, so that the instances of a crowd take theirs in different frames.
ComputedInput makeLagInput(int multiple, double step, std::uint32_t emitter);

/// The lag in steps, from 0 to k - 1. The step that starts at a lag of k - 1 is a turn.
Float recordLag(const EmitterContext& context);

} // namespace osgParticleLesson
