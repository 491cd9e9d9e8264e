#pragma once

#include "kernel/Conditions.h"
#include "settings/NodeKeys.h"

#include <osgParticleLesson/Simulation.h>

#include <osg/Node>

namespace osgParticleLesson {

/// Decides whether a node stands on a globe. A call by the host counts first, then the nearest
/// osg::CoordinateSystemNode or osgEarth map above it, and last a guess from where it is.
class GlobeFinder {
public:
    /// Call once a frame, before the nodes of the path are passed.
    void start(const osg::NodePath& path);

    /// Call for each node of the path from the top down, with its local-to-world matrix.
    void pass(const osg::Node& node, std::size_t index, const osg::Matrixd& toWorld) {
        if (index + 1 == _markedIndex || node.getUserDataContainer()) read(node, index, toWorld);
    }

    /// Has the next guess consider a spawn's place too, since a node at the origin may be given geocentric ones.
    void noteSpawn(const SpawnPoint& point) {
        if (!_hasGuessed) _spawn = std::make_unique<SpawnPoint>(point);
    }

    /// Leaves the globe in `globe`, which keeps its pointer while nothing changes.
    void finish(const osg::Matrixd& placement, bool guesses, std::shared_ptr<const Globe>& globe);

private:
    enum class Source { Nothing, Found, Call };

    void read(const osg::Node& node, std::size_t index, const osg::Matrixd& toWorld);

    // Asking a node for its class and its defines is slow, so that is done only for a new path, and now and then.
    std::uintptr_t _pathDigest = 0;

    /// The place on the path of the nearest node that marks a globe, from 1, or 0 for none.
    std::uint32_t _markedIndex = 0;

    std::uint8_t _framesUntilSearch = 0;
    bool _hasGuessed = false;

    Source _source = Source::Nothing;
    std::unique_ptr<SpawnPoint> _spawn; ///< The last one since the last guess, or null.
    osg::Vec2d _radii;
    osg::Matrixd _toWorld;
};

} // namespace osgParticleLesson
