#include "marks/MarkLayer.h"

#include "base/Descend.h"
#include "base/Hash.h"
#include "host/HostSignature.h"

#include <osg/Switch>

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// A mirror's camera has a transform or a clip node below it, but seldom more.
constexpr std::size_t mostBetween = 3;

/// A node with more parents than this is a model that many share, and not a scene that several cameras show.
constexpr unsigned int mostCameras = 16;

bool isCamera(const osg::Node* node) { return node->asCamera() != nullptr; }

/// Calls `visit(carrier, between)` for each way to the path's node `index` from a camera that is not on the path. If
/// the path has a camera, the root counts as one too.
template <typename Visit> void forEachOtherWay(const osg::NodePath& path, std::size_t index, const Visit& visit) {
    const osg::Node& node = *path[index];
    if (index == 0 || node.getNumParents() < 2 || node.getNumParents() > mostCameras) return;
    const bool hasCamera = std::any_of(path.begin() + 1, path.begin() + static_cast<std::ptrdiff_t>(index), isCamera);
    thread_local osg::NodePath between;
    for (osg::Group* above : node.getParents()) {
        between.clear();
        for (; above != path.front() && !isCamera(above) && above->getNumParents() == 1 && between.size() < mostBetween;
             above = above->getParent(0))
            between.insert(between.begin(), above);
        if (above == path.front() ? hasCamera : isCamera(above) && std::count(path.begin(), path.end(), above) == 0)
            visit(*above, between);
    }
}

/// The shared nodes reach down to the last camera, to the last node that another camera shows, and to the last group of
/// several children that is above all transforms.
std::size_t countShared(const osg::NodePath& path) {
    std::size_t count = 1;
    bool isBelowTransform = false;
    for (std::size_t index = 1; index + 1 < path.size(); ++index) {
        const osg::Node& node = *path[index];
        isBelowTransform = !isCamera(&node) && (isBelowTransform || node.asTransform());
        if (isCamera(&node) || (!isBelowTransform && node.asGroup() && node.asGroup()->getNumChildren() > 1))
            count = index + 1;
        forEachOtherWay(path, index, [&](const osg::Node&, const osg::NodePath&) { count = index + 1; });
    }
    return count;
}

/// Calls `visit(sharedNode, stateSet, mask)` for each link.
template <typename Visit> void forEachLink(const osg::NodePath& path, const Visit& visit) {
    const std::size_t shared = countShared(path);
    for (std::size_t index = 0; index < path.size(); ++index) {
        osg::Node* const node = path[index];
        const osg::StateSet* const stateSet = node->getStateSet();
        if (index < shared) visit(node, stateSet, node->getNodeMask());
        else if (stateSet && affectsParticles(*stateSet)) visit(nullptr, stateSet, node->getNodeMask());
        else if (node->getNodeMask() != ~0U) visit(nullptr, nullptr, node->getNodeMask());
    }
}

} // namespace

/// A layer holds its links' observer sets and state sets, so their addresses are not used again.
void MarkLayer::findKey(const osg::NodePath& path, Key& key) {
    key.clear();
    forEachLink(path, [&](osg::Node* node, const osg::StateSet* stateSet, osg::Node::NodeMask mask) {
        if (node) key.push_back(reinterpret_cast<std::uintptr_t>(node->getOrCreateObserverSet()));
        else key.insert(key.end(), {reinterpret_cast<std::uintptr_t>(stateSet), mask});
    });
}

std::uintptr_t MarkLayer::fingerprint(const osg::NodePath& path) {
    std::uintptr_t hash = 0;
    for (const osg::Node* const node : path)
        for (const std::uintptr_t word :
             {reinterpret_cast<std::uintptr_t>(node), reinterpret_cast<std::uintptr_t>(node->getStateSet()),
              reinterpret_cast<std::uintptr_t>(node->getCullCallback()),
              std::uintptr_t{node->getNodeMask()} + node->getNumParents()})
            hash = hashCombine(hash, word);
    return hash;
}

MarkLayer::MarkLayer(const osg::NodePath& path) {
    forEachLink(path, [&](osg::Node* node, const osg::StateSet* stateSet, osg::Node::NodeMask mask) {
        _links.push_back({node, stateSet, mask});
    });
}

void MarkLayer::addRoute(osg::Node& carrier, const osg::NodePath& between, std::size_t first) {
    if (std::none_of(_routes.begin(), _routes.end(), [&](const Route& each) { return each.carrier == &carrier; }))
        _routes.push_back({&carrier, {between.begin(), between.end()}, first});
}

void MarkLayer::findRoutes() {
    _routes.erase(
        std::remove_if(_routes.begin(), _routes.end(), [](const Route& each) { return !each.carrier.valid(); }),
        _routes.end());
    thread_local osg::NodePath path;
    path.clear();
    while (path.size() < _links.size() && _links[path.size()].node.valid())
        path.push_back(_links[path.size()].node.get());
    if (path.empty()) return;
    std::size_t top = path.size() - 1;
    while (top > 0 && !isCamera(path[top])) --top;
    addRoute(*path[top], {}, top + 1);
    for (std::size_t index = top + 1; index < path.size(); ++index)
        forEachOtherWay(path, index,
                        [&](osg::Node& carrier, const osg::NodePath& between) { addRoute(carrier, between, index); });
}

osg::Matrixd MarkLayer::worldToCarrier(const Route& route) const {
    osg::Matrixd above;
    for (std::size_t index = 0; index < route.first; ++index)
        if (_links[index].node.valid()) descend(*_links[index].node, above);
    osg::Matrixd between;
    for (const osg::observer_ptr<osg::Node>& node : route.between)
        if (node.valid()) descend(*node, between);
    return above.isIdentity() ? between : osg::Matrixd::inverse(above) * between;
}

bool MarkLayer::isReached(const Route& route, const osg::NodeVisitor& visitor) const {
    for (const osg::observer_ptr<osg::Node>& node : route.between)
        if (!node.valid() || !visitor.validNodeMask(*node)) return false;
    for (std::size_t index = route.first; index < _links.size(); ++index) {
        const Link& link = _links[index];
        const osg::Node::NodeMask mask = link.node.valid() ? link.node->getNodeMask() : link.mask;
        if ((visitor.getTraversalMask() & (visitor.getNodeMaskOverride() | mask)) == 0) return false;
        const osg::Switch* const toggle =
            link.node.valid() && _links[index - 1].node.valid() ? _links[index - 1].node->asSwitch() : nullptr;
        if (toggle && toggle->containsNode(link.node.get()) && !toggle->getChildValue(link.node.get())) return false;
    }
    return true;
}

} // namespace osgParticleLesson
