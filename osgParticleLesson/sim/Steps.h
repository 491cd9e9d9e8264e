#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// The latest time that a simulation reaches, in seconds: about 3,000 years. Step numbers stay exact in a double up to
/// here.
inline constexpr double latestTime = 1e11;

/// Stands for a step that never comes.
inline constexpr std::int64_t noStep = std::numeric_limits<std::int64_t>::max();

/// The last step that has ended at that time. A time within a millionth of a step of a step's end counts as that end.
/// Step 0 takes no time, and holds the first births.
inline std::int64_t stepAt(const CompiledEffect& compiled, double time) {
    return static_cast<std::int64_t>(time / compiled.step + 1e-6) + compiled.prewarmSteps;
}

/// The seconds from the effect's start to the end of a step.
inline double timeOf(const CompiledEffect& compiled, std::int64_t step) {
    return static_cast<double>(step - compiled.prewarmSteps) * compiled.step;
}

/// How much of the way from one time to another has passed at the end of a step, from 0 to 1.
inline double shareOfAdvance(const CompiledEffect& compiled, std::int64_t step, double from, double to) {
    const double end = timeOf(compiled, step);
    return end < to - 1e-6 * compiled.step && to > from ? std::max((end - from) / (to - from), 0.0) : 1.0;
}

/// The first and the last step in which something happened.
struct StepRange {
    void add(std::int64_t step) {
        first = std::min(first, step);
        last = std::max(last, step);
    }
    bool overlaps(std::int64_t after, std::int64_t upTo) const { return first <= upTo && last > after; }

    std::int64_t first = noStep;
    std::int64_t last = -1;
};

} // namespace osgParticleLesson
