#pragma once

#include "cpu/Lanes.h"

#include <osg/Vec4f>

namespace osgParticleLesson {

/// The share of an emitter's particles that a view draws, by their distance from its eye. Those whose rank is below the
/// share are drawn in full, and the next quarter as many fade out. detail.glsl does the same sums.
struct Detail {
    static constexpr float fadeBand = 0.25F;

    /// In a parallel projection, all distances count as 1.
    float shareAt(float squaredDistance) const {
        return scale * std::clamp(squaredFullDistance / std::max(squaredDistance, 1e-12F), least, 1.0F);
    }

    /// The share that has any weight.
    static float drawnShare(float share) { return std::min(share * (1.0F + fadeBand), 1.0F); }

    /// The weight of a particle with that id, which averages to 1 over all ids.
    float weightOf(std::uint32_t id, float share) const {
        const auto rank = static_cast<float>((id * lanes::rankStride + rankOffset) % lanes::rankCount) + 0.5F;
        const float reach = share * (1.0F + fadeBand);
        const float mean =
            share * (1.0F + fadeBand / 2.0F) - osg::square(std::max(reach - 1.0F, 0.0F)) / (2.0F * fadeBand * share);
        return std::clamp((reach - rank / lanes::rankCount) / (fadeBand * share), 0.0F, 1.0F) / mean;
    }

    bool mayThin() const { return least < 1.0F || scale < 1.0F; }

    /// As the shaders have it.
    osg::Vec4f texel() const {
        return {squaredFullDistance, least, scale,
                (static_cast<float>(rankOffset) + std::clamp(meanAlpha, 0.02F, 0.999F)) *
                    (keepsOpacity ? 1.0F : -1.0F)};
    }

    float squaredFullDistance = 0.0F; ///< Of the distance up to which all are drawn.
    float least = 1.0F;
    float scale = 1.0F; ///< A budget's factor.
    std::uint32_t rankOffset = 0;
    float meanAlpha = 1.0F;   ///< That of its sprite, which is all that a particle of one pixel shows of it.
    bool keepsOpacity = true; ///< Whether those that are drawn make up for the rest.
};

} // namespace osgParticleLesson
