#include "collision/TriangleTree.h"

#include <algorithm>

namespace osgParticleLesson {

/// Sweeps the segment against one triangle, and updates `nearest` and its triangle `number` if this contact is earlier.
/// The triangle is thickened by the skin on each side and slightly widened, so that neighbours overlap and nothing
/// slips between them.
void TriangleTree::touch(const Triangle& triangle, const osg::Vec3d& from, const osg::Vec3d& travel, double skin,
                         Contact& nearest, std::uint32_t& number) {
    const std::array<osg::Vec3d, 3> corners{triangle.corners[0], triangle.corners[1], triangle.corners[2]};
    osg::Vec3d normal = (corners[1] - corners[0]) ^ (corners[2] - corners[0]);
    const double twiceArea = normal.length();
    const double scaledGap = (from - corners[0]) * normal;
    const double scaledClosing = -(travel * normal);
    // A particle that starts exactly in the plane, as one born there does, is in front of it.
    const double side = scaledGap < 0.0 ? -1.0 : 1.0;
    if (side * scaledClosing <= 0.0 || std::abs(scaledGap) - std::abs(scaledClosing) >= skin * twiceArea) return;
    normal /= twiceArea;
    const double gap = std::abs(scaledGap) / twiceArea;
    const double closing = std::abs(scaledClosing) / twiceArea;

    double enters = std::max(gap - skin, 0.0) / closing;
    double leaves = std::min((gap + skin / 4.0) / closing, 1.0);
    for (std::size_t edge = 0; edge < 3 && enters <= leaves; ++edge) {
        const osg::Vec3d inwards = normal ^ (corners[(edge + 1) % 3] - corners[edge]);
        const double inside = (from - corners[edge]) * inwards + skin / 4.0 * inwards.length();
        const double change = travel * inwards;
        if (change > 0.0) enters = std::max(enters, -inside / change);
        else if (change < 0.0) leaves = std::min(leaves, -inside / change);
        else if (inside < 0.0) return;
    }
    if (enters > leaves || enters > nearest.share || (enters == nearest.share && triangle.number > number)) return;
    // At a sharp tip the widened edges meet far outside the BVH's box, so contacts out there are rejected.
    const osg::Vec3d point = from + travel * enters;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
        if (point[axis] < low - 1.5 * skin || point[axis] > high + 1.5 * skin) return;
    }
    nearest = {enters, normal * side, std::max(skin - (gap - closing * enters), 0.0)};
    number = triangle.number;
}

TriangleTree::Contact TriangleTree::sweep(const osg::Vec3d& from, const osg::Vec3d& travel, double skin) const {
    Contact nearest;
    if (_nodes.empty() || !(travel.length2() > 0.0)) return nearest;
    const Probe probe(from, travel, 2.0 * skin);
    std::uint32_t number = 0;
    std::array<std::uint32_t, deepest> waiting; // NOLINT(cppcoreguidelines-pro-type-member-init): a stack
    std::size_t waitingCount = 0;
    for (std::uint32_t index = 0;;) {
        const Node& node = _nodes[index];
        if (probe.meets(node.low, node.high, nearest.share)) {
            if (node.triangleCount == 0) {
                waiting[waitingCount++] = node.index;
                ++index;
                continue;
            }
            if (!_pieces.empty()) touchPiece(_pieces[node.index], from, travel, skin, nearest);
            for (std::uint32_t each = 0; _pieces.empty() && each < node.triangleCount; ++each)
                touch(_triangles[node.index + each], from, travel, skin, nearest, number);
        }
        if (waitingCount == 0) return nearest;
        index = waiting[--waitingCount];
    }
}

} // namespace osgParticleLesson
