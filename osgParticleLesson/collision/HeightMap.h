#pragma once

#include "collision/TriangleTree.h"

namespace osgParticleLesson {

/// An immutable height map of the scenery round one place, seen from straight above. It has a fine level and a coarse
/// one, with the same centre.
struct HeightMap {
    /// Cells along each side of a level.
    static constexpr int side = 128;

    /// The height of a cell that no triangle covers.
    static constexpr float nothing = -1e9F;

    /// `axes` are the upright ones at `middle`. Both are in the world, into which `treeToWorld` takes the tree's
    /// coordinates. The coarse level is `width` metres across.
    HeightMap(const TriangleTree& tree, const osg::Matrixd& treeToWorld, const osg::Vec3d& middle,
              const osg::Matrixd& axes, double width);

    static double fineWidthFor(double width) { return std::min(width / 4.0, 16.0); }

    std::uint64_t serial;            ///< A number that is unique to this map.
    osg::Matrixd fromWorld;          ///< To metres from the middle, with Z up.
    std::array<float, 2> cellWidths; ///< Metres, the fine level's first.
    std::vector<float> heights;      ///< At the cells' centres, level by level and row by row.
};

} // namespace osgParticleLesson
