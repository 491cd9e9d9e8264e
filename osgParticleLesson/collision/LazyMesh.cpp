#include "collision/LazyMesh.h"

namespace osgParticleLesson {
namespace {

/// A cluster with more triangles than this is split into some that have about a quarter as many.
constexpr std::size_t mostInCluster = 512;
constexpr std::size_t mostCells = 4096;

/// A uniform grid over a box, with cells that are about cubes.
struct Grid {
    Grid(const osg::BoundingBox& box, std::size_t fewestCells) : low(box._min) {
        osg::Vec3f cell = box._max - box._min;
        for (; count < fewestCells; count *= 2) {
            const auto axis = static_cast<int>(std::max_element(cell.ptr(), cell.ptr() + 3) - cell.ptr());
            cell[axis] /= 2.0F;
            sides.at(axis) *= 2;
        }
        for (int axis = 0; axis < 3; ++axis) scale[axis] = 1.0F / std::max(cell[axis], 1e-20F);
    }

    std::uint16_t cellOf(const osg::Vec3f& point) const {
        int cell = 0;
        for (int axis = 0; axis < 3; ++axis)
            cell = cell * sides[axis] +
                   std::min(static_cast<int>((point[axis] - low[axis]) * scale[axis]), sides[axis] - 1);
        return static_cast<std::uint16_t>(cell);
    }

    osg::Vec3f low;
    osg::Vec3f scale;
    std::array<int, 3> sides{1, 1, 1};
    std::size_t count = 1;
};

} // namespace

LazyMesh::LazyMesh(const osg::Drawable& drawable) {
    Mesh mesh = TriangleTree::gather(drawable, _origin);
    _positions = std::move(mesh.positions);
    _root.triangles = std::move(mesh.triangles);
}

/// Sorts the triangles into the cells of a grid, by their centroids. Returns false if all fall into one.
bool LazyMesh::split(Cluster& cluster) const {
    const auto placeOf = [&](const Mesh::Triangle& triangle) {
        return _positions[triangle[0]] + _positions[triangle[1]] + _positions[triangle[2]];
    };
    osg::BoundingBox all;
    for (const Mesh::Triangle& triangle : cluster.triangles) all.expandBy(placeOf(triangle));
    const Grid grid(all, std::min(4 * cluster.triangles.size() / mostInCluster, mostCells));
    std::vector<std::uint16_t> cells;
    cells.reserve(cluster.triangles.size());
    std::vector<std::size_t> counts(grid.count);
    for (const Mesh::Triangle& triangle : cluster.triangles)
        ++counts[cells.emplace_back(grid.cellOf(placeOf(triangle)))];
    if (counts[cells[0]] == cells.size()) return false;

    cluster.children = std::vector<Cluster>(grid.count - std::count(counts.begin(), counts.end(), 0));
    std::vector<std::size_t> childOfCell(grid.count);
    for (std::size_t cell = 0, child = 0; cell < grid.count; ++cell)
        if (counts[cell] > 0) cluster.children[childOfCell[cell] = child++].triangles.reserve(counts[cell]);
    std::vector<osg::BoundingBox> boxes(cluster.children.size());
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const std::size_t child = childOfCell[cells[index]];
        for (const std::uint32_t corner : cluster.children[child].triangles.emplace_back(cluster.triangles[index]))
            boxes[child].expandBy(_positions[corner]);
    }
    cluster.index.fit(boxes);
    return true;
}

void LazyMesh::build(Cluster& cluster) {
    const std::lock_guard lock(_mutex);
    if (cluster.isBuilt) return;
    if (cluster.triangles.size() <= mostInCluster || !split(cluster))
        cluster.tree = std::make_shared<const TriangleTree>(_positions, cluster.triangles, _origin);
    std::vector<Mesh::Triangle>().swap(cluster.triangles);
    if (_root.tree) std::vector<osg::Vec3f>().swap(_positions);
    cluster.isBuilt.store(true, std::memory_order_release);
}

} // namespace osgParticleLesson
