#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// How much of the past a seek must replay to rebuild the state at any moment.
struct Window {
    double longestLife = 0.0; ///< Seconds, from a birth to the last death among its descendants.
    double mostAlive = 0.0;   ///< The most particles alive at once, over all emitters.
    bool isExact = true;      ///< False if earlier births matter too, as when a pool overfills or is refilled.
};

/// The most seconds from a birth to the last death among its descendants, whatever the parameters have been.
double findLongestWindow(const CompiledEffect& compiled);

Window findWindow(const CompiledEffect& compiled, const ParameterValues& values);

/// The most particles that one emitter could have alive, if it had room for any number.
double findDemand(const CompiledEffect& compiled, std::size_t emitter, const ParameterValues& values);

} // namespace osgParticleLesson
