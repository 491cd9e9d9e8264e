#include "collision/HeightMap.h"

#include "kernel/BirthSource.h"

#include <algorithm>
#include <atomic>

namespace osgParticleLesson {
namespace {

std::atomic<std::uint64_t> heightMapsMade{0};

/// Rasterises the triangle into `heights`, keeping the maximum. X and Y are in cells, from the first cell's centre.
void raiseCells(const std::array<osg::Vec3d, 3>& corners, float* heights) {
    const osg::Vec3d normal = (corners[1] - corners[0]) ^ (corners[2] - corners[0]);
    if (std::abs(normal.z()) < 1e-9) return;
    const auto [lowest, highest] = std::minmax({corners[0].y(), corners[1].y(), corners[2].y()});
    const auto firstFrom = [](double place) {
        return static_cast<int>(std::clamp<double>(std::ceil(place - 1e-6), 0.0, HeightMap::side));
    };
    const auto endAfter = [](double place) {
        return static_cast<int>(std::clamp<double>(std::floor(place + 1e-6) + 1.0, 0.0, HeightMap::side));
    };
    const double slope = -normal.x() / normal.z();
    for (int row = firstFrom(lowest); row < endAfter(highest); ++row) {
        const double y = std::clamp<double>(row, lowest, highest);
        double left = never;
        double right = -never;
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const osg::Vec3d& from = corners.at(edge);
            const osg::Vec3d& to = corners.at((edge + 1) % 3);
            if ((from.y() - y) * (to.y() - y) > 0.0 || from.y() == to.y()) continue;
            const double crossing = from.x() + (to.x() - from.x()) * (y - from.y()) / (to.y() - from.y());
            left = std::min(left, crossing);
            right = std::max(right, crossing);
        }
        const double atStart = corners[0].z() - slope * corners[0].x() - normal.y() / normal.z() * (y - corners[0].y());
        float* const cells = heights + static_cast<std::ptrdiff_t>(row) * HeightMap::side;
        for (int column = firstFrom(left), end = endAfter(right); column < end; ++column)
            cells[column] = std::max(cells[column], static_cast<float>(atStart + slope * column));
    }
}

} // namespace

HeightMap::HeightMap(const TriangleTree& tree, const osg::Matrixd& treeToWorld, const osg::Vec3d& middle,
                     const osg::Matrixd& axes, double width)
    : serial(++heightMapsMade), fromWorld(osg::Matrixd::translate(-middle) * osg::Matrixd::inverse(axes)),
      cellWidths{static_cast<float>(fineWidthFor(width) / side), static_cast<float>(width / side)},
      heights(std::size_t{2} * side * side, nothing) {
    // The grid is snapped to whole coarse cells, so that an edge stays in place from one map to the next.
    osg::Vec3d shift = osg::Matrixd::transform3x3(middle, fromWorld);
    shift.set(std::remainder(shift.x(), cellWidths[1]), std::remainder(shift.y(), cellWidths[1]), 0.0);
    fromWorld.postMultTranslate(shift);

    const double half = width / 2.0;
    tree.forEachTriangle(osg::Matrixd::translate(tree.origin()) * treeToWorld * fromWorld,
                         {-half, -half, -1e9, half, half, 1e9}, [&](const std::array<osg::Vec3d, 3>& corners) {
                             for (std::size_t level = 0; level < cellWidths.size(); ++level) {
                                 std::array<osg::Vec3d, 3> inCells = corners;
                                 for (osg::Vec3d& corner : inCells)
                                     corner.set(corner.x() / cellWidths.at(level) + (side - 1) / 2.0,
                                                corner.y() / cellWidths.at(level) + (side - 1) / 2.0, corner.z());
                                 raiseCells(inCells, &heights[level * side * side]);
                             }
                         });
}

} // namespace osgParticleLesson
