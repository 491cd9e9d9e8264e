#pragma once

#include "base/Span.h"

#include <osg/Vec3f>

#include <array>
#include <cstdint>

/// One brick of a ShadowMap, and the vector loop that fills it.
namespace osgParticleLesson::brick {

inline constexpr int cells = 15;
inline constexpr int nodes = cells + 1;

/// A byte b stands for the depth `halfDepth` b / (256 - b).
inline constexpr float halfDepth = 1.5F;

/// One row of nodes, as bytes.
using Texel = std::array<std::uint32_t, 4>;

/// A puff in the cells of one level. It reaches `width` nodes on X and Y, and adds depth at `slices` of them on Z.
struct Splat {
    static constexpr int width = 5;
    static constexpr int slices = 4;

    osg::Vec3f place;
    float radius;
    float depth;              ///< Its cross-section over a cell's area.
    std::array<int, 3> first; ///< The first node that it reaches.
};

/// The rows and the slices that are stored, from the first to the last. No depth has built up at the first slice.
struct Crop {
    std::size_t texels() const { return std::size_t{1U + lastRow - firstRow} * (1U + lastSlice - firstSlice); }

    std::uint8_t firstRow = cells;
    std::uint8_t firstSlice = cells;
    std::uint8_t lastRow = 0;
    std::uint8_t lastSlice = 0;
};

/// The depth of a stack's bricks so far.
struct Shade {
    alignas(64) std::array<std::array<float, nodes>, nodes> depths{};
    std::array<Texel, nodes> texels{};
};

/// Writes the brick's texels, row by row and within a row by slice, and adds its depth to the shade. `corner` is its
/// first node, and `order` picks its splats.
void fill(const Splat* splats, Span<const std::uint32_t> order, const std::array<int, 3>& corner, const Crop& crop,
          Texel* texels, Shade& shade);

} // namespace osgParticleLesson::brick
