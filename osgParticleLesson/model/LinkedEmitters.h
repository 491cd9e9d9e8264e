#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// Why a link cannot be followed.
struct LinkError {
    std::string why;
    const Module* module = nullptr; ///< The one at fault, if it is not the Link.
    bool isOfWholeTrail = false;    ///< Whether it says all, so that the links on the way need add nothing.
};

Value sumOfOrigins(const EmitterConfig& one, const EmitterConfig& other);

/// Moves the emitters of `linked`, which has no links or errors, to the end of `effect`, in place of the Link of the
/// emitter `holder`. Their names get the holder's as a prefix. Returns warnings, or throws a LinkError.
std::vector<std::string> addLinkedEmitters(Effect& effect, std::size_t holder, Effect& linked);

} // namespace osgParticleLesson
