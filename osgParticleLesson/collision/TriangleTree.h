#pragma once

#include "collision/BoxTree.h"
#include "collision/Collidable.h"
#include "model/Mesh.h"

#include <functional>

#include <memory>

namespace osgParticleLesson {

/// The triangles of a collider, in a bounding volume hierarchy (BVH). Embree builds it, but the traversal and the
/// triangle test are ours, because Embree's own may round differently from one processor to the next. Results do not
/// depend on the tree's shape.
class TriangleTree final : public Collidable {
public:
    /// The tree of what is below `node`, not counting the node's own transform. It is shared by all who ask, for as
    /// long as that geometry is unchanged.
    static std::shared_ptr<const TriangleTree> of(const osg::Node& node);

    /// A hash that changes when the drawable's bound changes, or its vertices or indices are replaced or dirtied.
    static std::size_t fingerprintOf(const osg::Drawable& drawable);

    /// The triangles below `node`, not counting its own transform, measured from an `origin` that keeps floats precise.
    static Mesh gather(const osg::Node& node, osg::Vec3d& origin);

    /// The positions are measured from `origin`.
    TriangleTree(const std::vector<osg::Vec3f>& positions, const std::vector<Mesh::Triangle>& triangles,
                 const osg::Vec3d& origin, std::string flaws = {});

    /// Another tree, and the matrix from its coordinates to this tree's. The matrix includes neither tree's origin().
    struct Piece {
        std::shared_ptr<const TriangleTree> tree;
        osg::Matrixd placement;

        bool operator==(const Piece& other) const { return tree == other.tree && placement == other.placement; }
    };

    /// Builds a top-level BVH over other trees, which is quick to rebuild when one of them is added, removed or moved.
    TriangleTree(const std::vector<Piece>& pieces, const osg::Vec3d& origin);

    using TriangleVisitor = std::function<void(const std::array<osg::Vec3d, 3>&)>;

    /// Visits the triangles that may overlap `box`. `matrix` takes points measured from origin() to the box's space, in
    /// which the visitor gets the corners.
    void forEachTriangle(const osg::Matrixd& matrix, const osg::BoundingBoxd& box, const TriangleVisitor& visit) const;

    Contact sweep(const osg::Vec3d& from, const osg::Vec3d& travel, double skin) const override;

    /// Flattens the BVH depth first into texels of four words, for gpu/sweep.glsl. A node is two texels, (low corner,
    /// skip link to the texel after its subtree) and (high corner, triangle count), followed by its children or its
    /// triangles. A triangle is one texel per corner, with its number in the fourth word.
    std::vector<std::uint32_t> asTexels() const;

    osg::Vec3d origin() const override { return _origin; }
    std::string flaws() const override { return _flaws; }

private:
    struct Triangle {
        std::array<osg::Vec3f, 3> corners;
        std::uint32_t number; ///< Its index in the mesh. Of equal contacts, the lowest index wins.
    };

    /// An inner node's first child follows it, and `index` is its second. A leaf's `index` is its first triangle.
    struct Node {
        osg::Vec3f low;
        std::uint32_t index;
        osg::Vec3f high;
        std::uint32_t triangleCount;
    };

    /// A piece, with matrices between coordinates that are measured from each tree's origin().
    struct Placed {
        std::shared_ptr<const TriangleTree> tree;
        osg::Matrixd toOuter;
        osg::Matrixd toInner;
    };

    struct Built;

    static constexpr unsigned int deepest = 64;

    void appendTexels(std::size_t index, const osg::Matrixd& matrix, std::vector<std::uint32_t>& words) const;
    void visitNode(std::size_t index, const osg::Matrixd& matrix, const osg::BoundingBoxd& box,
                   const TriangleVisitor& visit) const;
    static void touchPiece(const Placed& piece, const osg::Vec3d& from, const osg::Vec3d& travel, double skin,
                           Contact& nearest);
    void flatten(const Built& built, const std::vector<osg::Vec3f>& positions,
                 const std::vector<Mesh::Triangle>& triangles);
    static void touch(const Triangle& triangle, const osg::Vec3d& from, const osg::Vec3d& travel, double skin,
                      Contact& nearest, std::uint32_t& number);

    osg::Vec3d _origin;
    std::string _flaws;
    std::vector<Node> _nodes;
    std::vector<Triangle> _triangles;
    std::vector<Placed> _pieces; ///< If there are any, each leaf is one piece instead of triangles.
};

} // namespace osgParticleLesson
