#pragma once

#include <osg/NodeVisitor>
#include <osg/ObserverNodePath>

namespace osgParticleLesson {

/// The nodes above an effect's own on one path, nearest first. Each is known by its observer set, which the key holds,
/// so that another node at the same address is never taken for it.
struct PathKey {
    explicit PathKey(const osg::NodePath& path);

    /// How many of the nearest nodes it shares with the path.
    std::size_t sharedWith(const osg::NodePath& path) const {
        std::size_t shared = 0;
        while (shared < nodes.size() && shared + 1 < path.size() &&
               path[path.size() - 2 - shared]->getObserverSet() == nodes[shared])
            ++shared;
        return shared;
    }

    bool is(const osg::NodePath& path) const {
        return nodes.size() + 1 == path.size() && sharedWith(path) == nodes.size();
    }

    /// The path down to `node`, or an empty one if any of its nodes has been destroyed.
    osg::RefNodePath lock(osg::Node& node) const;

    std::vector<osg::ref_ptr<osg::ObserverSet>> nodes;
};

/// Orders keys and paths lexicographically from the nearest node up, so that those which end alike are neighbours.
struct PathOrder {
    using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name

    bool operator()(const PathKey& left, const PathKey& right) const { return left.nodes < right.nodes; }
    bool operator()(const PathKey& key, const osg::NodePath& path) const { return compare(key, path) < 0; }
    bool operator()(const osg::NodePath& path, const PathKey& key) const { return compare(key, path) > 0; }

    static int compare(const PathKey& key, const osg::NodePath& path);
};

/// How often a traversal follows the path, which is more than once if a group has the same child twice. The children of
/// an LOD count once. It is 0 if some node is not a child of the one before it.
std::size_t countRoutes(const osg::NodePath& path);

bool hasNestedCamera(const osg::NodePath& path);

/// Whether the path only shows another one again, as a reflection does. It then goes through a nested camera, and
/// through no other transform than a mirror, to a node that the visitor also reaches in a more direct way.
bool isSecondView(const osg::NodePath& path, const osg::NodeVisitor& visitor);

} // namespace osgParticleLesson
