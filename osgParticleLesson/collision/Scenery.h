#pragma once

#include "collision/TriangleTree.h"

#include <osg/observer_ptr>

#include <map>
#include <mutex>

namespace osgParticleLesson {

/// A subgraph of the host's scene whose drawables may be added, removed and moved. It caches a BVH for each recently
/// used drawable, so that a change costs little. Any thread may use it while the graph is not being changed.
class Scenery {
public:
    /// With `ignoresMasks`, nodes whose mask is 0 count too.
    Scenery(osg::Node& node, bool ignoresMasks) : _node(&node), _ignoresMasks(ignoresMasks) {}

    /// The scenery's root, or null once that has been deleted.
    osg::ref_ptr<osg::Node> node() const;

    /// The drawables within the sphere, at the finest level of detail that is loaded. Their coordinates, and the
    /// sphere's, are those below the node's own transform.
    std::vector<TriangleTree::Piece> findPieces(const osg::BoundingSphered& region, unsigned int frameNumber);

private:
    class Gatherer;

    struct Known {
        osg::observer_ptr<const osg::Drawable> drawable;
        std::size_t version = 0;
        std::shared_ptr<const TriangleTree> tree;
        unsigned int lastUse = 0;
    };

    const std::shared_ptr<const TriangleTree>& treeOf(const osg::Drawable& drawable, unsigned int frameNumber);

    osg::observer_ptr<osg::Node> _node;
    bool _ignoresMasks;
    std::mutex _mutex;
    std::map<const osg::Drawable*, Known> _known;
    unsigned int _lastSweep = 0;
};

/// The scenery round some place, as one tree that stays the same object while nothing there changes.
class SceneryPatch {
public:
    /// The tree holds at least what is in the region; see Scenery::findPieces().
    const std::shared_ptr<const TriangleTree>& update(Scenery& scenery, const osg::BoundingSphered& region,
                                                      unsigned int frameNumber);

private:
    osg::BoundingSphered _region;
    std::vector<TriangleTree::Piece> _pieces;
    std::shared_ptr<const TriangleTree> _tree;
};

} // namespace osgParticleLesson
