#pragma once

#include "collision/BoxTree.h"
#include "collision/TriangleTree.h"

#include <atomic>
#include <mutex>

namespace osgParticleLesson {

/// A copy of one drawable's triangles, in clusters whose BVHs are built when a probe first meets them. Any thread may
/// use it.
class LazyMesh {
public:
    explicit LazyMesh(const osg::Drawable& drawable);

    /// Calls `visit(tree)` for the clusters that the probe may touch, in an order that depends only on the triangles.
    /// The probe is measured from origin(), which is also each tree's. `share` is as in BoxTree::visit().
    template <typename Visit> void visit(const Probe& probe, const double& share, const Visit& visit) {
        visitCluster(_root, probe, share, visit);
    }

    const osg::Vec3d& origin() const { return _origin; }

private:
    /// Once it is built, it has a tree or else smaller clusters.
    struct Cluster {
        std::atomic<bool> isBuilt{false};
        std::vector<Mesh::Triangle> triangles;
        std::shared_ptr<const TriangleTree> tree;
        std::vector<Cluster> children;
        BoxTree index;
    };

    template <typename Visit>
    void visitCluster(Cluster& cluster, const Probe& probe, const double& share, const Visit& visit) {
        if (!cluster.isBuilt.load(std::memory_order_acquire)) build(cluster);
        if (cluster.tree) return visit(cluster.tree);
        cluster.index.visit(probe, share,
                            [&](std::uint32_t child) { visitCluster(cluster.children[child], probe, share, visit); });
    }

    void build(Cluster& cluster);
    bool split(Cluster& cluster) const;

    osg::Vec3d _origin;
    std::vector<osg::Vec3f> _positions;
    Cluster _root;
    std::mutex _mutex;
};

} // namespace osgParticleLesson
