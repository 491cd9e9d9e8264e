#pragma once

#include "cpu/Lanes.h"
#include "sim/Frame.h"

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

/// Planes in a view that face inwards, outside of which nothing matters.
struct Frustum {
    /// With none, it holds everything.
    Frustum() = default;

    /// The four sides of a projection.
    explicit Frustum(const osg::Matrixd& projection);

    /// All that can cast a shadow into this one, which must have its four sides.
    Frustum extrudedTowards(const osg::Vec3d& sun) const;

    /// How far inside all the planes a point is. It is negative outside.
    float clearanceOf(const osg::Vec3f& point) const {
        float least = std::numeric_limits<float>::max();
        for (const osg::Vec4f& plane : Span(planes.data(), count)) least = std::min(least, point * plane);
        return least;
    }

    std::array<osg::Vec4f, 8> planes{};
    std::size_t count = 0;
};

/// How a view sees one frame.
struct Vantage {
    /// A sphere in the view.
    struct Seen {
        bool isOutside() const { return clearance < -radius; }
        bool isInside() const { return clearance > radius; }

        float distance; ///< From the eye to its centre.
        float radius;
        float clearance; ///< That of its centre in the frustum.
    };

    Vantage(const osg::Matrixd& toView, const Frustum& sides, bool inPerspective, float pixels);

    Seen see(const osg::Vec3d& centerInView, float radius) const {
        return {isPerspective ? static_cast<float>(centerInView.length()) : 1.0F, radius,
                frustum.clearanceOf(centerInView)};
    }
    Seen see(const osg::BoundingSphere& inNode) const {
        return see(osg::Vec3d(inNode.center()) * nodeToView, inNode.radius() * scale);
    }

    /// The least and the greatest distance of a sphere's points, and one that stands for them all.
    float nearestOf(const Seen& seen) const {
        return isPerspective ? std::max(seen.distance - seen.radius, 0.0F) : 1.0F;
    }
    float farthestOf(const Seen& seen) const { return isPerspective ? seen.distance + seen.radius : 1.0F; }
    float typicalOf(const Seen& seen) const {
        return isPerspective ? std::max(seen.distance, 0.5F * seen.radius) : 1.0F;
    }

    const osg::Matrixd& nodeToView;
    const Frustum& frustum;
    bool isPerspective;
    float pixelsPerUnit; ///< The pixels that a unit of the view covers, at a distance of 1.
    float scale;         ///< The most units of the view that one of the node's makes.
};

/// Returns the emitter's particles that may show: those whose pieces reach the frustum, and whose ranks are drawn at
/// those pieces' distances. Unless that is all of them, it writes their blocks to `storage`, which must have room for
/// all.
Particles selectParticles(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Detail& detail,
                          Block* storage);

/// Does the same for the points of a ribbon, of which it keeps about one in each `linkPixels`, and then the detail's
/// share. It keeps the ribbon's ends, both sides of each longer link, and the ends of each piece that is out of view.
Particles selectRibbon(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Detail& detail,
                       float linkPixels, Block* storage);

} // namespace osgParticleLesson
