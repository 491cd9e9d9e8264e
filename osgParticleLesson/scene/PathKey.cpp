#include "scene/PathKey.h"

#include "base/Affine.h"

#include <osg/Camera>
#include <osg/LOD>

#include <algorithm>
#include <optional>

namespace osgParticleLesson {
namespace {

/// It searches the shorter list, since a root may have thousands of children, and a model thousands of parents.
std::size_t countLinks(const osg::Node& parent, const osg::Node& child) {
    const osg::Group* const group = parent.asGroup();
    if (!group) return 0;
    if (child.getNumParents() < group->getNumChildren())
        return std::count(child.getParents().begin(), child.getParents().end(), group);
    std::size_t links = 0;
    for (unsigned int index = 0; index < group->getNumChildren(); ++index)
        links += group->getChild(index) == &child ? 1 : 0;
    return links;
}

/// Whether the node is a transform or a camera that turns its children inside out.
bool isMirror(const osg::Node& node) {
    osg::Matrixd matrix;
    if (node.asTransform()) node.asTransform()->computeLocalToWorldMatrix(matrix, nullptr);
    return determinantOf(matrix) < 0.0;
}

/// How a traversal reaches a node.
struct Route {
    /// A route with no camera is the most direct, and one with a mirror the least.
    int indirection() const { return !camera ? 0 : isMirrored ? 2 : 1; }

    const osg::Node* camera = nullptr; ///< The nearest nested camera.
    bool isMirrored = false;           ///< Whether there is a mirror from that camera down.
};

/// Returns the most direct route from the root to the node that the visitor's mask allows.
std::optional<Route> findRoute(const osg::Node& node, const osg::Node& root, const osg::NodeVisitor& visitor) {
    if (&node == &root) return Route();
    std::optional<Route> best;
    for (unsigned int index = 0; index < node.getNumParents() && visitor.validNodeMask(node); ++index) {
        const std::optional<Route> route = findRoute(*node.getParent(index), root, visitor);
        if (route && (!best || route->indirection() < best->indirection())) best = route;
        if (best && !best->camera) break;
    }
    if (best && node.asCamera()) best = Route{&node};
    if (best && best->camera) best->isMirrored = best->isMirrored || isMirror(node);
    return best;
}

/// Whether the node has a more direct route than `own`, which comes by `parent`. Of equal routes through different
/// cameras, that of the earlier parent counts.
bool hasBetterRoute(const osg::Node& node, const osg::Node& parent, const Route& own, const osg::Node& root,
                    const osg::NodeVisitor& visitor) {
    bool isEarlier = true;
    for (const osg::Node* const other : node.getParents()) {
        isEarlier = isEarlier && other != &parent;
        const std::optional<Route> route = other == &parent ? std::nullopt : findRoute(*other, root, visitor);
        if (route && route->camera != own.camera && route->indirection() < own.indirection() + (isEarlier ? 1 : 0))
            return true;
    }
    return false;
}

} // namespace

PathKey::PathKey(const osg::NodePath& path) {
    nodes.reserve(path.size() - 1);
    for (std::size_t index = path.size() - 1; index-- > 0;) nodes.emplace_back(path[index]->getOrCreateObserverSet());
}

osg::RefNodePath PathKey::lock(osg::Node& node) const {
    osg::RefNodePath path{&node};
    for (const osg::ref_ptr<osg::ObserverSet>& each : nodes) {
        auto* const held = static_cast<osg::Node*>(each->addRefLock());
        if (!held) return {};
        path.emplace_back(held);
        held->unref_nodelete();
    }
    std::reverse(path.begin(), path.end());
    return path;
}

int PathOrder::compare(const PathKey& key, const osg::NodePath& path) {
    const std::size_t shared = key.sharedWith(path);
    if (shared == key.nodes.size()) return shared + 1 == path.size() ? 0 : -1;
    if (shared + 1 == path.size()) return 1;
    return std::less<>()(key.nodes[shared].get(), path[path.size() - 2 - shared]->getObserverSet()) ? -1 : 1;
}

std::size_t countRoutes(const osg::NodePath& path) {
    std::size_t routes = 1;
    for (std::size_t index = 1; index < path.size(); ++index) {
        const std::size_t links = countLinks(*path[index - 1], *path[index]);
        routes *= links > 1 && dynamic_cast<const osg::LOD*>(path[index - 1]) ? 1 : links;
    }
    return routes;
}

bool hasNestedCamera(const osg::NodePath& path) {
    return std::any_of(path.begin() + 1, path.end(), [](const osg::Node* node) { return node->asCamera() != nullptr; });
}

bool isSecondView(const osg::NodePath& path, const osg::NodeVisitor& visitor) {
    Route own;
    for (std::size_t index = 1; index < path.size(); ++index) {
        const osg::Node& node = *path[index];
        if (own.camera && node.getNumParents() > 1 && hasBetterRoute(node, *path[index - 1], own, *path[0], visitor))
            return true;
        if (node.asCamera()) own = {&node, isMirror(node)};
        else if (own.camera && node.asTransform()) own = isMirror(node) ? Route{own.camera, true} : Route();
    }
    return false;
}

} // namespace osgParticleLesson
