#pragma once

#include "cpu/Lanes.h"

/// The vector loops that turn columns of particles into the texels that shaders fetch.
namespace osgParticleLesson::lanes {

/// Makes texels of columns: for each plane, `count` texels from the next four of `columns`, which are padded to whole
/// fours. Plane n goes `n * planeStride` texels after `target`, which is aligned to one.
void interleave(const float* const* columns, std::size_t planes, std::size_t count, float* target,
                std::size_t planeStride);

/// The first word of a particle of an array: `instance` times `rankCount`, plus its *serial*, which is its id modulo
/// that.
struct Tag {
    std::uint32_t instance = 0;
    bool hasSerial = false; ///< If not, any number stands in for it, and the ids are not read.
};

/// Does the same for those columns of all the blocks, with the tag in place of the first. The last plane is filled up
/// with its last column.
void interleaveBlocks(Span<const Block> blocks, const std::vector<int>& columns, const Tag& tag, float* target,
                      std::size_t planeStride);

void copyTexels(const float* source, std::size_t count, float* target);

/// interleave() and copyTexels() bypass the caches, since only the GPU reads what they write, and are fast only if
/// nothing else writes to the same cache lines. A thread must call this after them, before another may use the texels.
void finishInterleaving();

} // namespace osgParticleLesson::lanes
