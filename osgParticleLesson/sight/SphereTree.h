#pragma once

#include <osg/BoundingSphere>
#include <osg/Vec3d>
#include <osg/Vec4f>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace osgParticleLesson {

/// A 16-wide BVH that finds the spheres that a segment passes through. It is used for one frame only, so the build is
/// cheap: the spheres are sorted along a Hilbert curve, and runs of neighbours get boxes.
class SphereTree {
public:
    static constexpr std::size_t fanOut = 16;
    using Row = std::array<float, fanOut>;

    /// The boxes of a node's children, as a structure of arrays for SIMD tests.
    struct alignas(sizeof(Row)) Boxes {
        std::array<Row, 3> low, high;
    };

    struct alignas(sizeof(Row)) Leaf {
        std::array<Row, 4> spheres;
    };

    /// `direction` is of unit length.
    struct Segment {
        osg::Vec3f start, direction;
        float length;
        float skipped = 0.0F; ///< How much of the line before `start` has been left out.
    };

    /// Receives the indices of a batch of crossed spheres, and returns whether the search should go on.
    using Visit = std::function<bool(const std::uint32_t* indices, std::size_t count)>;

    /// Builds the tree, reusing the last build's memory. Each sphere is a centre and a radius, and those with no radius
    /// are left out.
    void build(const std::vector<osg::Vec4f>& spheres);

    /// Whether the line passes through the sphere that holds the tree. `direction` is of unit length.
    bool mayCross(const osg::Vec3d& from, const osg::Vec3d& direction) const {
        return ((_bound.center() - from) ^ direction).length2() < _bound.radius2();
    }

    /// Floats are too coarse for a line that starts far off, so this leaves out the stretch before the tree's bound.
    Segment segmentOf(const osg::Vec3d& from, const osg::Vec3d& direction, double length) const {
        const double skipped = std::clamp((_bound.center() - from) * direction - _bound.radius(), 0.0, length);
        return {from + direction * skipped, direction, static_cast<float>(length - skipped),
                static_cast<float>(skipped)};
    }

    void forEachOn(const Segment& segment, const Visit& visit) const;

private:
    std::size_t sortAlongCurve(const std::vector<osg::Vec4f>& spheres);

    osg::BoundingSphered _bound{{}, 0.0};
    std::vector<std::uint16_t> _cells;
    std::vector<std::uint32_t> _order; ///< The index of the sphere in each lane of each leaf.
    std::vector<Leaf> _leaves;
    std::vector<std::vector<Boxes>> _levels; ///< The levels of boxes, from the leaves up to the root.
};

} // namespace osgParticleLesson
