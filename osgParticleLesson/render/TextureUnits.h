#pragma once

#include <cstddef>

namespace osgParticleLesson {

inline constexpr unsigned int spriteUnit = 0;
inline constexpr unsigned int particleUnit = 1;
inline constexpr unsigned int meshUnit = 2;
inline constexpr unsigned int copiedDepthUnit = 3;

/// How many image files one draw of sprites can show. They go on the lowest units from the mesh's up
/// that the host's state leaves free, but for the copied depth's.
inline constexpr std::size_t mostImagesPerDraw = 8;

} // namespace osgParticleLesson
