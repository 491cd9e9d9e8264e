#pragma once

#include "light/ShadowGrid.h"

#include <deque>
#include <mutex>

namespace osgParticleLesson {

/// The shadows and the lamps of all the nodes that one update of a scene reached, seen or not. The shadows are worked
/// out when a draw first asks, since only that knows where the sun is, and serve every view that has the same sun, eye
/// and zoom.
class SceneLight : public FrameLight {
public:
    /// What falls on one node.
    struct Received {
        ShadowGrid shadow;
        std::size_t firstColumn = 0;
        std::array<const Lamp*, 2> lamps{}; ///< The brightest lamps at the node, padded with null.
    };

    struct Shadows {
        osg::Vec3d towardsSun;
        ShadowDetail detail;
        ShadowGrid::Axes axes;
        std::vector<Received> nodes;

        /// The storage of all the nodes' grids. One grid's size swings from frame to frame, but their sum is steady.
        std::vector<ShadowGrid::Column> columns;
        std::vector<ShadowGrid::Texel> texels;
    };

    /// Empties it, and keeps its memory.
    void clear() { _count = _shadowCount = 0; }

    /// Returns the number of a new node, whose place stays where it is while more are added.
    std::size_t addNode();
    NodeLight& node(std::size_t number) { return _nodes[number]; }
    const NodeLight& node(std::size_t number) const { return _nodes[number]; }
    std::size_t count() const { return _count; }

    /// Every node must have been read. Any thread may call it.
    const Shadows& shadowsFor(const osg::Vec3d& towardsSun, const ShadowDetail& detail) const;

private:
    void findLamps(Shadows& shadows) const;
    void castShadows(Shadows& shadows) const;

    std::deque<NodeLight> _nodes;
    std::size_t _count = 0;
    mutable std::mutex _mutex;
    mutable std::deque<Shadows> _shadows;
    mutable std::size_t _shadowCount = 0;
};

} // namespace osgParticleLesson
