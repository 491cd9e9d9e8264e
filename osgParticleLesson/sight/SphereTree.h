#pragma once

#include <osg/Vec3f>
#include <osg/Vec4f>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace osgParticleLesson {

/// Finds the spheres that a segment passes through. It is built in a few passes, since it is used for one frame only:
/// the spheres are sorted along a space-filling curve, and runs of neighbours get boxes.
class SphereTree {
public:
    static constexpr std::size_t fanOut = 16;
    using Row = std::array<float, fanOut>;

    /// The boxes of a node's children, coordinate by coordinate, so that they are tested at once.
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
    };

    /// Is given the indices of some spheres, and returns whether the search should go on.
    using Visit = std::function<bool(const std::uint32_t* indices, std::size_t count)>;

    /// Builds the tree, reusing the last build's memory. Each sphere is a centre and a radius, and those with no radius
    /// are left out.
    void build(const std::vector<osg::Vec4f>& spheres);

    /// No sphere reaches farther from the origin.
    double reach() const { return _reach; }

    void forEachOn(const Segment& segment, const Visit& visit) const;

private:
    std::size_t sortAlongCurve(const std::vector<osg::Vec4f>& spheres);

    double _reach = 0.0;
    std::vector<std::uint16_t> _cells;
    std::vector<std::uint32_t> _order; ///< The index of the sphere at each place of each leaf.
    std::vector<Leaf> _leaves;
    std::vector<std::vector<Boxes>> _levels; ///< The levels of boxes, from the leaves up to the root.
};

} // namespace osgParticleLesson
