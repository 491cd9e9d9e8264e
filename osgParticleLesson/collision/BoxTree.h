#pragma once

#include "collision/Probe.h"

#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// A float box that holds `box` in spite of rounding. It is not valid unless that is finite.
osg::BoundingBox roundedOut(const osg::BoundingBoxd& box);

/// A bounding volume hierarchy (BVH) over numbered boxes, which is quick to build and to refit.
class BoxTree {
public:
    /// Depth first, so an inner node's first child follows it.
    struct Node {
        osg::Vec3f low;
        std::uint32_t skip; ///< The node after its subtree.
        osg::Vec3f high;
        std::uint32_t box; ///< A leaf's number, or `inner`.
    };

    static constexpr std::uint32_t inner = ~0U;

    /// Makes the tree hold these boxes, of which an invalid one meets nothing. It is refitted if there are as many as
    /// before, unless that makes it much looser than a new one would be.
    void fit(const std::vector<osg::BoundingBox>& boxes);

    /// Calls `visit(number)` for the boxes that the probe may touch within the first `share` of its length. The visitor
    /// may lower `share`.
    template <typename Visit> void visit(const Probe& probe, const double& share, const Visit& visit) const {
        for (std::uint32_t index = 0; index < _nodes.size();) {
            const Node& node = _nodes[index];
            const bool meets = probe.meets(node.low, node.high, share);
            if (meets && node.box != inner) visit(node.box);
            index = meets ? index + 1 : node.skip;
        }
    }

    osg::BoundingBox bound() const {
        return _nodes.empty() ? osg::BoundingBox() : osg::BoundingBox(_nodes[0].low, _nodes[0].high);
    }

    const std::vector<Node>& nodes() const { return _nodes; }

private:
    struct Item {
        osg::Vec3f center;
        std::uint32_t number;
    };

    void addNodes(Item* first, Item* end);
    double refit(const std::vector<osg::BoundingBox>& boxes);

    std::vector<Node> _nodes;
    double _builtCost = 0.0;
};

} // namespace osgParticleLesson
