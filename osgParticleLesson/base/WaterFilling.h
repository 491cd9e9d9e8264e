#pragma once

#include "base/Span.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

/// Something that asks for a part of a limited total. At a given level it gets the share `level * importance` of its
/// amount, but no less than `least` and no more than all.
struct Claim {
    float shareAt(float level) const { return std::clamp(level * importance, least, 1.0F); }

    float amount = 0.0F;
    float importance = 0.0F; ///< It must be finite.
    float least = 0.0F;
};

/// The highest level, up to `highest`, at which the claims' shares add up to no more than the limit. If none does, it
/// is one at which all have their least.
inline float findLevel(Span<const Claim> claims, double limit, float highest = 1e18F) {
    const auto fits = [&](float level) {
        double sum = 0.0;
        for (const Claim& claim : claims) sum += claim.amount * claim.shareAt(level);
        return sum <= limit;
    };
    if (fits(highest)) return highest;
    float low = 1e-18F;
    while (highest > 1.001F * low) {
        const float middle = std::sqrt(low) * std::sqrt(highest);
        (fits(middle) ? low : highest) = middle;
    }
    return low;
}

} // namespace osgParticleLesson
