#include "collision/TriangleTree.h"

#include "base/Hash.h"
#include "model/Mesh.h"

#include <osg/Transform>
#include <osg/observer_ptr>

#include <map>
#include <mutex>

namespace osgParticleLesson {

namespace {

/// Hashes all that would make a tree out of date: the arrays, their modification counts and the transforms.
class Fingerprint : public osg::NodeVisitor {
public:
    explicit Fingerprint(const osg::Node& root) : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _root(&root) {
        setNodeMaskOverride(~0U);
        const_cast<osg::Node&>(root).accept(*this);
    }

    void apply(osg::LOD& lod) override {
        for (const osg::ref_ptr<osg::Node>& child : finestChildrenOf(lod)) child->accept(*this);
    }

    void apply(osg::Transform& transform) override {
        osg::Matrixd matrix;
        if (&transform != _root) transform.computeLocalToWorldMatrix(matrix, this);
        for (int index = 0; index < 16; ++index) add(std::hash<double>()(matrix.ptr()[index]));
        traverse(transform);
    }

    void apply(osg::Drawable& drawable) override { add(TriangleTree::fingerprintOf(drawable)); }

    std::size_t value = 0;

private:
    void add(std::size_t part) { value = hashCombine(value, part); }

    const osg::Node* _root;
};

} // namespace

Mesh TriangleTree::gather(const osg::Node& node, osg::Vec3d& origin) {
    osg::Matrixd toOwn;
    if (node.asTransform()) node.asTransform()->computeWorldToLocalMatrix(toOwn, nullptr);
    Mesh mesh = gatherMesh(node, toOwn);

    // Vertices far from the origin are stored relative to their centre, to keep float precision. The node's bound is no
    // guide, since OSG makes it from flawed vertices too.
    osg::BoundingBoxd box;
    for (const osg::Vec3f& position : mesh.positions)
        if (position.length2() < 1e30F) box.expandBy(position);
    origin = box.valid() && box.center().length2() > 1e6 ? box.center() : osg::Vec3d();
    if (origin != osg::Vec3d()) mesh = gatherMesh(node, toOwn * osg::Matrixd::translate(-origin));
    return mesh;
}

std::size_t TriangleTree::fingerprintOf(const osg::Drawable& drawable) {
    std::size_t hash = 0;
    for (const unsigned int corner : {0U, 7U})
        hash = hashCombine(hash, std::hash<float>()(drawable.getBoundingBox().corner(corner).length2()));
    const auto add = [&](const osg::BufferData* data) {
        if (!data) return;
        for (const std::size_t part : {std::hash<const void*>()(data), std::size_t{data->getModifiedCount()},
                                       std::size_t{data->getTotalDataSize()}})
            hash = hashCombine(hash, part);
    };
    if (const osg::Geometry* const geometry = drawable.asGeometry()) {
        add(geometry->getVertexArray());
        for (const osg::ref_ptr<osg::PrimitiveSet>& primitives : geometry->getPrimitiveSetList()) add(primitives);
    }
    return hash;
}

std::shared_ptr<const TriangleTree> TriangleTree::of(const osg::Node& node) {
    struct Known {
        osg::observer_ptr<const osg::Node> node;
        std::size_t fingerprint = 0;
        std::weak_ptr<const TriangleTree> tree;
    };
    static std::mutex mutex;
    static std::map<const osg::Node*, Known> trees;
    const std::lock_guard lock(mutex);
    for (auto entry = trees.begin(); entry != trees.end();)
        entry = entry->second.tree.expired() || !entry->second.node.valid() ? trees.erase(entry) : std::next(entry);
    const std::size_t fingerprint = Fingerprint(node).value;
    Known& known = trees[&node];
    std::shared_ptr<const TriangleTree> tree = known.tree.lock();
    if (!tree || known.fingerprint != fingerprint) {
        osg::Vec3d origin;
        const Mesh mesh = gather(node, origin);
        tree = std::make_shared<const TriangleTree>(mesh.positions, mesh.triangles, origin, mesh.describeFlaws());
    }
    known = {&node, fingerprint, tree};
    return tree;
}

} // namespace osgParticleLesson
