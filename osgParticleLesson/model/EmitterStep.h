#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// The step that an emitter of a valid effect takes.
struct EmitterStep {
    EmitterStep(const Effect& effect, const EmitterConfig& emitter);

    int multiple = 1;    ///< Of the effect's step.
    std::string warning; ///< Why that is not what the emitter's `step` asks for, or empty.
};

} // namespace osgParticleLesson
