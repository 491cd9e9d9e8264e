#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// How far back the state at any moment depends on the past.
struct Window {
    double longestLife = 0.0; ///< Seconds, from a birth to the last death among its descendants.
    double mostAlive = 0.0;   ///< Over all emitters.
    bool isExact = true;      ///< False if earlier births matter too, as when a pool overfills or is refilled.
};

/// The most seconds from a birth to the last death among its descendants, whatever the parameters have been.
double findLongestWindow(const CompiledEffect& compiled);

Window findWindow(const CompiledEffect& compiled, const ParameterValues& values);

/// The most particles that one emitter could have alive, if it had room for any number.
double findDemand(const CompiledEffect& compiled, std::size_t emitter, const ParameterValues& values);

} // namespace osgParticleLesson
