#pragma once

#include "base/Span.h"
#include "light/Lamp.h"

#include <osg/BoundingBox>
#include <osg/Matrixd>

#include <cstdint>

namespace osgParticleLesson {

/// A scene's lamps in a k-d tree, which finds the brightest at a place in logarithmic time.
class LampTree {
public:
    /// Starts again with the lamps in `unsorted`. Those whose centres lie within one another are merged.
    void build();

    const std::vector<Lamp>& lamps() const { return _lamps; }

    /// How many lamps a cloud of that radius should be given, so that each part of it has its nearest.
    std::size_t countFor(double radius) const;

    /// Fills `found` with the lamps that are brightest at the middle part of a box, and returns how many there are.
    std::size_t findBrightest(const osg::BoundingBox& box, const osg::Matrixd& boxToWorld,
                              const osg::Matrixd& worldToBox, Span<const Lamp*> found) const;

    static constexpr std::size_t mostForACloud = 64;

    std::vector<Lamp> unsorted;

private:
    /// An inner node's first child follows it.
    struct Node {
        osg::BoundingBoxd box;
        float mostPower = 0.0F;
        std::uint32_t second = 0; ///< It is 0 for a leaf.
        std::uint32_t lamp = 0;
    };

    struct Search;

    void addNodes(Span<Lamp> some, int depth);
    void search(std::size_t index, double squaredDistance, Search& state) const;

    std::vector<Lamp> _lamps;
    std::vector<Node> _nodes;
    double _meanReach = 0.0; ///< Metres.
};

} // namespace osgParticleLesson
