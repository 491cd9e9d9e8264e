#pragma once

#include "base/Span.h"

#include <osg/BoundingSphere>

#include <algorithm>
#include <cstdint>

namespace osgParticleLesson {

/// The particles that a block has room for, which is also the floats from one of its columns to the next.
inline constexpr std::uint32_t blockLanes = 16;

/// Some particles of one emitter of one instance, in the order of their births, stored column by column.
struct Block {
    float* column(int index) const { return columns + std::size_t{blockLanes} * index; }

    /// Widens its sphere to hold another. It keeps its centre, which on a globe a float could not move exactly.
    void include(const osg::BoundingSpheref& other) {
        sphere.radius() = std::max(sphere.radius(), (other.center() - sphere.center()).length() + other.radius());
    }

    float* columns = nullptr;
    std::uint32_t page = 0;  ///< The page of its pool that holds it.
    std::uint16_t count = 0; ///< The lanes in use, from the first.
    std::uint16_t dead = 0;  ///< A bit for each lane that has died and is yet to be removed; see also Particles.

    /// Holds the particles' stored positions, in the emitter's space. It is valid only if the emitter `hasPieces`.
    osg::BoundingSpheref sphere{};
};

/// One emitter's particles, as a frame shows them or a view selects them. In a selection, a block whose `dead` is not 0
/// stands for just its other lanes, and `count` is their number.
struct Particles {
    Span<const Block> blocks;
    std::size_t count = 0;
};

} // namespace osgParticleLesson
