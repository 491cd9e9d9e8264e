#pragma once

#include "makesprites/Noise.h"

#include <osg/Vec2f>

#include <algorithm>
#include <cmath>

/// Noise in two dimensions.
namespace sprites::noise {

using sprites::ease;

/// Returns a hash of a lattice point, from 0 up to 1.
inline float chance(int x, int y, std::uint32_t seed) {
    for (const std::uint32_t word : {static_cast<std::uint32_t>(x) * 7919U, static_cast<std::uint32_t>(y)}) {
        seed += word;
        seed = (seed ^ (seed >> 16U)) * 0x85EBCA6BU;
        seed = (seed ^ (seed >> 13U)) * 0xC2B2AE35U;
        seed ^= seed >> 16U;
    }
    return static_cast<float>(seed >> 8U) / 16777216.0F;
}

/// Returns value noise from -1 to 1, with features one unit wide. It repeats along Y after `period` units.
inline float smooth(float x, float y, std::uint32_t seed, int period) {
    const int column = static_cast<int>(std::floor(x));
    const int row = static_cast<int>(std::floor(y));
    const float across = ease(0.0F, 1.0F, x - static_cast<float>(column));
    const auto along = [&](int at) {
        const float left = chance(column, (at % period + period) % period, seed);
        return left + (chance(column + 1, (at % period + period) % period, seed) - left) * across;
    };
    const float below = along(row);
    return 2.0F * (below + (along(row + 1) - below) * ease(0.0F, 1.0F, y - static_cast<float>(row))) - 1.0F;
}

inline float layered(float x, float y, std::uint32_t seed, int period = 1000) {
    return (smooth(x, y, seed, period) + 0.5F * smooth(2.0F * x + 0.3F, 2.0F * y, seed + 1, 2 * period) +
            0.25F * smooth(4.0F * x + 0.7F, 4.0F * y, seed + 2, 4 * period)) /
           1.5F;
}

/// Inverted Worley (cellular) noise: rounded cells, from 0 in a crease to 1 on top.
inline float billows(float x, float y, std::uint32_t seed) {
    const int column = static_cast<int>(std::floor(x));
    const int row = static_cast<int>(std::floor(y));
    float nearest = 1.0F;
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
        const int cellX = column + neighbour % 3 - 1;
        const int cellY = row + neighbour / 3 - 1;
        nearest = std::min(nearest, osg::Vec2f(static_cast<float>(cellX) + chance(cellX, cellY, seed) - x,
                                               static_cast<float>(cellY) + chance(cellX, cellY, ~seed) - y)
                                        .length2());
    }
    return 1.0F - nearest;
}

} // namespace sprites::noise
