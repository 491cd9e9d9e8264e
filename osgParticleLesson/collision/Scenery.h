#pragma once

#include "collision/SceneryNode.h"

#include <osg/FrameStamp>

#include <map>
#include <unordered_map>

namespace osgParticleLesson {

/// The index of a subgraph of the host's whose drawables may be added, removed and moved, at the finest level of detail
/// that is loaded. It is lazy: a query reads the nodes that it passes, each at most once a frame, and nothing else is
/// read. Coordinates are those below the root's own transform. Any thread may query it while the graph is not being
/// changed, and only one at a time reads the graph.
class Scenery final : public Collidable {
public:
    using Path = std::vector<osg::observer_ptr<osg::Node>>;

    /// The one index of that subgraph. With `ignoresMasks`, nodes whose mask is 0 count too.
    static std::shared_ptr<Scenery> of(osg::Node& root, bool ignoresMasks);

    Scenery(osg::Node& root, bool ignoresMasks);
    ~Scenery() override;

    /// The scenery's root, or null once that has been deleted.
    osg::ref_ptr<osg::Node> node() const;

    /// From a new frame on, queries look for changes again. No query may be running.
    void beginFrame(const osg::FrameStamp& stamp);

    Contact sweep(const osg::Vec3d& from, const osg::Vec3d& travel, double skin) const override;
    std::uint64_t revision() const override;

    /// The nodes from the root down to the first drawable that the segment meets. It is empty if that meets none.
    Path trace(const osg::Vec3d& from, const osg::Vec3d& travel) const;

    /// Appends the clusters of triangles that the probe may touch.
    void findPieces(const Probe& probe, std::vector<TriangleTree::Piece>& pieces) const;

    /// An immutable tree of at least what is in the region, for the GPU. Regions that are alike share one, and it stays
    /// the same object while nothing in it changes. Call it from the update traversal.
    std::shared_ptr<const TriangleTree> patchAround(const osg::BoundingSphered& region);

private:
    class Entries;

    struct Patch {
        std::uint64_t frame = 0;
        std::vector<TriangleTree::Piece> pieces;
        std::shared_ptr<const TriangleTree> tree;
    };

    Contact sweepNode(SceneryNode& entry, const Probe& outer, double skin, double share, Path* upwards) const;
    void findPiecesOf(SceneryNode& entry, const Probe& outer, const osg::Matrixd& outerToRoot,
                      std::vector<TriangleTree::Piece>& pieces) const;

    osg::observer_ptr<osg::Node> _root;
    std::unique_ptr<Entries> _entries;
    std::tuple<const osg::FrameStamp*, unsigned int, double> _stamp;
    std::map<osg::Vec4d, Patch> _patches; ///< By their centres and half widths.
};

} // namespace osgParticleLesson
