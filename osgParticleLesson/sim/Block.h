#pragma once

#include "base/Span.h"

#include <cstdint>

namespace osgParticleLesson {

/// The particles that a block has room for, which is also the floats from one of its columns to the next.
inline constexpr std::uint32_t blockLanes = 16;

/// Some particles of one emitter of one instance, in the order of their births, stored column by column.
struct Block {
    float* column(int index) const { return columns + std::size_t{blockLanes} * index; }

    float* columns = nullptr;
    std::uint32_t page = 0;  ///< The page of its pool that holds it.
    std::uint16_t count = 0; ///< The lanes in use, from the first.
    std::uint16_t dead = 0;  ///< One bit for each lane whose particle has died and is yet to be removed.
};

/// One emitter's particles, as a frame shows them.
struct Particles {
    Span<const Block> blocks;
    std::size_t count = 0;
};

} // namespace osgParticleLesson
