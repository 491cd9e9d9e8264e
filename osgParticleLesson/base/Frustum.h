#pragma once

#include "base/Span.h"

#include <osg/BoundingSphere>
#include <osg/Matrixd>

#include <algorithm>
#include <array>
#include <limits>

namespace osgParticleLesson {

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

} // namespace osgParticleLesson
