#pragma once

#include "base/Span.h"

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
/// cheap: the spheres are put in an order, and runs of neighbours get boxes.
class SphereTree {
public:
    static constexpr std::size_t fanOut = 16;
    static constexpr std::uint32_t unused = ~0U; ///< The index in the last lanes of a leaf that is not full.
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

    enum class Order {
        Hilbert, ///< By the cells of a grid. It is quick, and suits spheres of like sizes that are evenly spread.
        Medians  ///< By median splits, as in a k-d tree. It suits any.
    };

    /// A subtree. Those of height 0 are the leaves, and a height above the root's means the root.
    struct Branch {
        std::uint32_t height = ~0U;
        std::uint32_t index = 0;
    };

    /// Receives the indices of a batch of crossed spheres, and returns whether the search should go on.
    using Visit = std::function<bool(const std::uint32_t* indices, std::size_t count)>;

    /// Builds the tree, reusing the last build's memory. Each sphere is a centre and a radius, and those with no radius
    /// are left out.
    void build(const std::vector<osg::Vec4f>& spheres, Order order);

    std::size_t branchCount(std::uint32_t height) const {
        return height == 0 || _levels.empty() ? _leaves.size()
                                              : _levels[std::min<std::size_t>(height, _levels.size()) - 1].size();
    }

    osg::BoundingSphered boundOf(Branch branch) const;

    /// Floats are too coarse for a line that starts far off, so this leaves out the stretch before the tree's bound.
    Segment segmentOf(const osg::Vec3d& from, const osg::Vec3d& direction, double length) const {
        const double skipped = std::clamp((_bound.center() - from) * direction - _bound.radius(), 0.0, length);
        return {from + direction * skipped, direction, static_cast<float>(length - skipped),
                static_cast<float>(skipped)};
    }

    void forEachOn(const Segment& segment, Branch branch, const Visit& visit) const;

private:
    // These fill `_order` with the spheres that have a radius.
    void sortAlongCurve(const std::vector<osg::Vec4f>& spheres);
    void sortByMedians(const std::vector<osg::Vec4f>& spheres);

    void padLeaf() { _order.resize((_order.size() + fanOut - 1) / fanOut * fanOut, unused); }
    void breakAtGaps(const std::vector<osg::Vec4f>& spheres, Span<const std::uint32_t> sorted);

    osg::BoundingSphered _bound{{}, 0.0};
    std::vector<std::uint32_t> _order; ///< The index of the sphere in each lane of each leaf.
    std::vector<Leaf> _leaves;
    std::vector<std::vector<Boxes>> _levels; ///< The levels of boxes, from the leaves up to the root.
};

} // namespace osgParticleLesson
