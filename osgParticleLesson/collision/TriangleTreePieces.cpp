#include "collision/TriangleTree.h"
#include "kernel/Transforms.h"

namespace osgParticleLesson {

TriangleTree::TriangleTree(const std::vector<Piece>& pieces, const osg::Vec3d& origin) : _origin(origin) {
    std::vector<osg::BoundingBox> boxes;
    for (const Piece& piece : pieces) {
        if (piece.tree->_nodes.empty()) continue;
        const osg::Matrixd toOuter =
            osg::Matrixd::translate(piece.tree->_origin) * piece.placement * osg::Matrixd::translate(-origin);
        const Node& root = piece.tree->_nodes[0];
        _pieces.push_back({piece.tree, toOuter, osg::Matrixd::inverse(toOuter)});
        boxes.push_back(roundedOut(transformed({root.low, root.high}, toOuter)));
    }
    BoxTree tree;
    tree.fit(boxes);
    for (const BoxTree::Node& node : tree.nodes()) {
        const bool isLeaf = node.box != BoxTree::inner;
        _nodes.push_back({node.low, isLeaf ? node.box : (&node)[1].skip, node.high, isLeaf ? 1U : 0U});
    }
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
