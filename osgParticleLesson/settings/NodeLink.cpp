#include "settings/NodeLink.h"

#include "settings/NodeKeys.h"
#include "settings/UserObjects.h"

#include <osg/Group>

#include <cstdint>
#include <random>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace osgParticleLesson {
namespace {

std::string idOf(const osg::Node& node) {
    std::string id;
    node.getUserValue(idKey, id);
    return id;
}

/// The first node that matches, of those below `origin`, then those below its parents, and so on upwards.
template <typename Matches> osg::Node* searchOutwards(const osg::Node& origin, const Matches& matches) {
    std::unordered_set<const osg::Node*> seen;
    std::vector<osg::Node*> tops{const_cast<osg::Node*>(&origin)};
    for (std::size_t top = 0; top < tops.size(); ++top) {
        for (std::vector<osg::Node*> stack{tops[top]}; !stack.empty();) {
            osg::Node* const node = stack.back();
            stack.pop_back();
            if (!seen.insert(node).second) continue;
            if (matches(*node)) return node;
            for (unsigned int child = node->asGroup() ? node->asGroup()->getNumChildren() : 0; child-- > 0;)
                stack.push_back(node->asGroup()->getChild(child));
        }
        for (osg::Group* parent : tops[top]->getParents())
            if (std::find(tops.begin(), tops.end(), parent) == tops.end()) tops.push_back(parent);
    }
    return nullptr;
}

using Generation = std::set<const osg::Node*>;

Generation parentsOf(const Generation& nodes) {
    Generation parents;
    for (const osg::Node* node : nodes) parents.insert(node->getParents().begin(), node->getParents().end());
    return parents;
}

/// A NodeLink::Saved::route, through the ancestor that is nearest to the origin.
std::vector<std::size_t> findRoute(const osg::Node& origin, const osg::Node& target) {
    std::unordered_map<const osg::Node*, const osg::Node*> childTowardsTarget{{&target, nullptr}};
    for (std::vector<const osg::Node*> stack{&target}; !stack.empty();) {
        const osg::Node* const node = stack.back();
        stack.pop_back();
        for (const osg::Group* parent : node->getParents())
            if (childTowardsTarget.emplace(parent, node).second) stack.push_back(parent);
    }
    std::vector<std::size_t> route{0};
    for (Generation ancestors{&origin}; !ancestors.empty(); ancestors = parentsOf(ancestors), ++route[0]) {
        for (const osg::Node* node : ancestors) {
            if (childTowardsTarget.count(node) == 0) continue;
            for (; node != &target; node = childTowardsTarget[node])
                route.push_back(node->asGroup()->getChildIndex(childTowardsTarget[node]));
            return route;
        }
    }
    return {};
}

/// Null if the route does not lead to a node with the link's id.
osg::Node* followRoute(const osg::Node& origin, const NodeLink::Saved& link) {
    if (link.route.empty()) return nullptr;
    Generation ancestors{&origin};
    for (std::size_t up = 0; up < link.route[0] && !ancestors.empty(); ++up) ancestors = parentsOf(ancestors);
    for (const osg::Node* node : ancestors) {
        for (auto index = link.route.begin() + 1; node && index != link.route.end(); ++index) {
            const osg::Group* const group = node->asGroup();
            node = group && *index < group->getNumChildren() ? group->getChild(*index) : nullptr;
        }
        if (node && idOf(*node) == link.id) return const_cast<osg::Node*>(node);
    }
    return nullptr;
}

} // namespace

NodeLink::NodeLink(const osg::Node& origin, osg::Node& target)
    : _saved{idOf(target), target.getName(), findRoute(origin, target)}, _origin(&origin), _target(&target) {
    if (!_saved.id.empty()) return;
    std::random_device random;
    _saved.id = std::to_string(std::uint64_t{random()} << 32U | random());
    setUserObject(target, idKey, osg::ref_ptr(new osg::StringValueObject(idKey, _saved.id)));
}

NodeLink::Saved NodeLink::saved() const {
    osg::ref_ptr<const osg::Node> origin;
    osg::ref_ptr<osg::Node> target;
    if (!_origin.lock(origin) || !_target.lock(target)) return _saved;
    return {_saved.id, target->getName(), findRoute(*origin, *target)};
}

osg::ref_ptr<osg::Node> NodeLink::resolve(const osg::Node& origin) const {
    const Saved now = saved();
    if (!now.id.empty()) {
        if (osg::Node* const reached = followRoute(origin, now)) return reached;
        if (osg::Node* const marked =
                searchOutwards(origin, [&](const osg::Node& node) { return idOf(node) == now.id; }))
            return marked;
    }
    if (osg::ref_ptr<osg::Node> target; _target.lock(target) || now.name.empty()) return target;
    return searchOutwards(origin, [&](const osg::Node& node) { return node.getName() == now.name; });
}

NodeLink SceneryLink::of(const osg::Node& owner) {
    if (const auto* const own = dynamic_cast<const SceneryLink*>(findUserObject(owner, sceneryKey))) return own->link;
    NodeLink::Saved older;
    owner.getUserValue(sceneryKey, older.name);
    return NodeLink(older);
}

} // namespace osgParticleLesson
