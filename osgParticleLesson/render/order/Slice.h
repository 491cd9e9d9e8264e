#pragma once

#include <limits>

namespace osgParticleLesson {

/// The depths in a view at which one draw shows particles: from `nearest` up to `farthest`.
struct Slice {
    float nearest = std::numeric_limits<float>::lowest();
    float farthest = std::numeric_limits<float>::max();
};

} // namespace osgParticleLesson
