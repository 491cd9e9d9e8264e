#pragma once

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// A cache key of all that an effect's compiled form depends on. Effects with equal keys play and look the same,
/// however they were made. A file is keyed by its path, size and modification time, so a changed texture is reread.
struct ContentKey {
    explicit ContentKey(const Effect& effect);

    std::string bytes;
    std::size_t dataSize = 0; ///< Roughly, the bytes of the meshes and files that the effect uses.
};

} // namespace osgParticleLesson
