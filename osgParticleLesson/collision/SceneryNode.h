#pragma once

#include "collision/LazyMesh.h"

#include <osg/observer_ptr>

#include <optional>

namespace osgParticleLesson {

/// What a Scenery has read of one node of the host's graph: its matrix, its children's bounds, or its triangles. A node
/// with several parents has one.
class SceneryNode {
public:
    /// The matrices between a transform's coordinates and its parent's.
    struct Placement {
        osg::Matrixd toOuter;
        osg::Matrixd toInner;
        double skinScale;   ///< How toInner scales X.
        double marginScale; ///< The most by which toInner stretches a box along any axis.
    };

    /// The scenery's part in reading a node. Its mutex is held meanwhile.
    class Reader {
    public:
        virtual ~Reader() = default;

        /// The node's one SceneryNode, which may not have been read yet.
        virtual SceneryNode& entryFor(osg::Node& node) = 0;

        /// Reads it, unless that has been done in this frame.
        virtual void makeCurrent(SceneryNode& entry) = 0;

        virtual bool ignoresMasks() const = 0;
    };

    /// The transform of the root is not part of the scenery.
    SceneryNode(osg::Node& node, bool isRoot) : _node(&node), _isRoot(isRoot) {}

    bool standsFor(const osg::Node& node) const { return _node.get() == &node; }
    const osg::observer_ptr<osg::Node>& node() const { return _node; }

    /// Brings it up to date, and returns whether something that it had read before has changed.
    bool read(Reader& reader);

    /// Null unless the child has been linked; see link().
    SceneryNode* child(std::uint32_t number) const { return _links[number].load(std::memory_order_acquire); }

    /// Finds a child's entry. Returns null if the host has taken the child away since read().
    SceneryNode* link(std::uint32_t number, Reader& reader);

    /// Call before other entries are deleted. read() must follow before it is used again.
    void forgetLinks();

    /// Its children's bounds, in its own coordinates.
    const BoxTree& children() const { return _index; }
    const Placement* placement() const { return _placement.get(); } ///< Null unless it is a transform.

    /// A drawable's box. It is not valid for other nodes.
    const osg::BoundingBox& drawableBox() const { return _drawableBox; }

    /// Null until readMesh() has been called since the drawable last changed.
    LazyMesh* mesh() const { return _readMesh.load(std::memory_order_acquire); }
    LazyMesh* readMesh();

    std::atomic<std::uint64_t> frame{0}; ///< The scenery's frame in which it was last read.

private:
    struct Child {
        const osg::Node* node; ///< It is only compared, since it may have been deleted.
        osg::BoundingSphere sphere;
    };

    bool readDrawable(const osg::Drawable* drawable);
    bool readPlacement(const osg::Transform& transform, bool& isUsable);
    template <typename ChildAt> bool readChildren(std::size_t count, const ChildAt& childAt, Reader& reader);
    osg::BoundingBox outerBox() const;

    osg::observer_ptr<osg::Node> _node;
    bool _isRoot;
    std::unique_ptr<Placement> _placement;
    std::vector<Child> _children;
    std::vector<osg::BoundingBox> _boxes;
    std::vector<std::atomic<SceneryNode*>> _links;
    BoxTree _index;

    osg::BoundingBox _drawableBox;
    std::size_t _fingerprint = 0;
    std::unique_ptr<LazyMesh> _mesh;
    std::atomic<LazyMesh*> _readMesh{nullptr};
};

} // namespace osgParticleLesson
