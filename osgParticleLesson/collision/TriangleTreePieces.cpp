#include "collision/TriangleTree.h"
#include "kernel/Transforms.h"

#include <algorithm>

namespace osgParticleLesson {

TriangleTree::TriangleTree(const std::vector<Piece>& pieces, const osg::Vec3d& origin) : _origin(origin) {
    for (const Piece& piece : pieces) {
        if (piece.tree->_nodes.empty()) continue;
        const osg::Matrixd toOuter =
            osg::Matrixd::translate(piece.tree->_origin) * piece.placement * osg::Matrixd::translate(-origin);
        const Node& root = piece.tree->_nodes[0];
        _pieces.push_back(
            {piece.tree, toOuter, osg::Matrixd::inverse(toOuter), transformed({root.low, root.high}, toOuter)});
    }
    if (!_pieces.empty()) addNodes(0, _pieces.size());
}

/// Adds the nodes for the pieces from `first` up to `end`, splitting them in half along their box's longest side.
void TriangleTree::addNodes(std::size_t first, std::size_t end) {
    osg::BoundingBoxd box;
    for (std::size_t index = first; index < end; ++index) box.expandBy(_pieces[index].box);
    const osg::Vec3d rounding = osg::Vec3d(1.0, 1.0, 1.0) * (2e-7 * std::max(box._min.length(), box._max.length()));
    const std::size_t own = _nodes.size();
    _nodes.push_back(
        {box._min - rounding, static_cast<std::uint32_t>(first), box._max + rounding, end - first == 1 ? 1U : 0U});
    if (end - first == 1) return;

    const osg::Vec3d size = box._max - box._min;
    const auto axis = static_cast<int>(std::max_element(size.ptr(), size.ptr() + 3) - size.ptr());
    const auto at = [&](std::size_t index) { return _pieces.begin() + static_cast<std::ptrdiff_t>(index); };
    const std::size_t middle = (first + end) / 2;
    std::stable_sort(at(first), at(end), [&](const Placed& one, const Placed& other) {
        return one.box.center()[axis] < other.box.center()[axis];
    });
    addNodes(first, middle);
    _nodes[own].index = static_cast<std::uint32_t>(_nodes.size());
    addNodes(middle, end);
}

void TriangleTree::touchPiece(const Placed& piece, const osg::Vec3d& from, const osg::Vec3d& travel, double skin,
                              Contact& nearest) {
    const double scale = osg::Matrixd::transform3x3(osg::Vec3d(osg::X_AXIS), piece.toInner).length();
    const Contact own =
        piece.tree->sweep(from * piece.toInner, osg::Matrixd::transform3x3(travel, piece.toInner), skin * scale);
    if (own.share >= nearest.share) return;
    nearest = {own.share, osg::Matrixd::transform3x3(piece.toInner, own.normal), own.depth / scale};
    nearest.normal.normalize();
}

void TriangleTree::forEachTriangle(const osg::Matrixd& matrix, const osg::BoundingBoxd& box,
                                   const TriangleVisitor& visit) const {
    if (!_nodes.empty()) visitNode(0, matrix, box, visit);
}

void TriangleTree::visitNode(std::size_t index, const osg::Matrixd& matrix, const osg::BoundingBoxd& box,
                             const TriangleVisitor& visit) const {
    const Node& node = _nodes[index];
    if (!transformed({node.low, node.high}, matrix).intersects(box)) return;
    if (node.triangleCount == 0) {
        visitNode(index + 1, matrix, box, visit);
        return visitNode(node.index, matrix, box, visit);
    }
    if (!_pieces.empty())
        return _pieces[node.index].tree->forEachTriangle(_pieces[node.index].toOuter * matrix, box, visit);
    for (std::uint32_t each = 0; each < node.triangleCount; ++each) {
        const std::array<osg::Vec3f, 3>& corners = _triangles[node.index + each].corners;
        visit({osg::Vec3d(corners[0]) * matrix, osg::Vec3d(corners[1]) * matrix, osg::Vec3d(corners[2]) * matrix});
    }
}

} // namespace osgParticleLesson
