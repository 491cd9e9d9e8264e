#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// All that an effect's compiled form depends on. Effects with equal keys play and look the same, however they were
/// made. A file that the effect names counts by its path, size and time of change, so a changed texture is read again.
struct ContentKey {
    explicit ContentKey(const Effect& effect);

    std::string bytes;
    std::size_t dataSize = 0; ///< Roughly, the bytes of the meshes and files that the effect uses.
};

} // namespace osgParticleLesson
