#pragma once

#include "render/Material.h"
#include "render/Screen.h"

#include <limits>

namespace osgParticleLesson {

/// About how much of one view some particles cover. A pixel counts once for each that covers it.
struct Footprint {
    void add(const Footprint& other);

    double pixels = 0.0;
    double largePixels = 0.0; ///< The part of `pixels` from sprites that are large enough for a lower resolution.

    /// The large sprites lie between this distance and `farthestLarge`.
    float nearestLarge = std::numeric_limits<float>::max();

    float farthestLarge = 0.0F;
};

/// Estimates the footprint from a few thousand of the particles. It is empty for a frame on the GPU that has no sample.
Footprint measureFootprint(Span<const Material::Member> members, const View& view, const Screen& screen);

} // namespace osgParticleLesson
