#pragma once

#include "kernel/Analysis.h"

namespace osgParticleLesson {

/// How much of the past a seek must replay to rebuild the state at any moment.
struct Window {
    double longestLife = 0.0; ///< Seconds, from a birth to the last death among its descendants.
    double mostAlive = 0.0;   ///< The most particles alive at once, over all emitters.
    bool isExact = true;      ///< False if earlier births matter too, as when a pool overfills or is refilled.
};

/// The most seconds from a birth to the last death among its descendants, whatever the parameters have been.
double findLongestWindow(const CompiledEffect& compiled);

/// The same in steps, while the parameters keep within those ranges.
std::int64_t findWindowSteps(const CompiledEffect& compiled, const ParameterRanges& ranges);

/// The same for the default parameters and all that it has been told of since. It never shrinks.
class GrowingWindow {
public:
    void include(const CompiledEffect& compiled, std::size_t parameter, double value);
    std::int64_t steps(const CompiledEffect& compiled);

    /// Call it when the effect becomes another variant.
    void forgetSteps() { _steps = 0; }

private:
    ParameterRanges _ranges; ///< It is empty while they are the defaults.
    std::int64_t _steps = 0; ///< 0 if it must be found anew.
};

Window findWindow(const CompiledEffect& compiled, const ParameterValues& values);

/// The most particles that one emitter could have alive, if it had room for any number.
double findDemand(const CompiledEffect& compiled, std::size_t emitter, const ParameterValues& values);

} // namespace osgParticleLesson
