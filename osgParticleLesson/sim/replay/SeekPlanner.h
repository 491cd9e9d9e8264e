#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// The steps that a seek replays, up to its target.
struct SeekPlan {
    /// The step whose births are the oldest that can matter.
    std::int64_t firstBirths = 0;

    /// The first step that is replayed as it was. Births before it are moved there in one long step.
    std::int64_t firstStep = 0;

    /// Steps from the start up to this one are played first, to find out which emitters stop. -1 for none.
    std::int64_t opening = -1;

    bool isExact = true;
};

/// An effect that must be replayed from its start keeps its record for no more steps than this, unless the host has
/// asked for a history.
inline constexpr std::int64_t longestWholeReplay = 36000;

/// The cost of one particle's step, as a multiple of that in a plain fountain.
double findStepWeight(const CompiledEffect& compiled);

/// Replays as little as gives the exact state at the step `target`, or else as much as a budget allows. `effort` is the
/// share of the usual budget that may be spent, and `stepOverhead` is that of the Backend.
SeekPlan planSeek(const CompiledEffect& compiled, const ParameterValues& values, std::int64_t target,
                  double stepOverhead, double effort);

} // namespace osgParticleLesson
