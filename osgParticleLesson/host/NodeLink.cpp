#include "host/NodeLink.h"

#include "host/NodeKeys.h"
#include "host/UserObjects.h"

#include <osg/Group>

#include <random>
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

} // namespace

NodeLink::NodeLink(const osg::Node& origin, osg::Node& target)
    : _saved{idOf(target), 0, target.getName()}, _origin(&origin), _target(&target) {
    if (!_saved.id.empty()) return;
    std::random_device random;
    _saved.id = std::to_string(std::uint64_t{random()} << 32U | random());
    setUserObject(target, idKey, osg::ref_ptr(new osg::StringValueObject(idKey, _saved.id)));
}

NodeLink::Saved NodeLink::saved() const {
    osg::ref_ptr<const osg::Node> origin;
    osg::ref_ptr<osg::Node> target;
    if (!_origin.lock(origin) || !_target.lock(target)) return _saved;
    std::size_t rank = 0;
    searchOutwards(*origin, [&](const osg::Node& node) {
        if (&node != target && idOf(node) == _saved.id) ++rank;
        return &node == target;
    });
    return {_saved.id, rank, target->getName()};
}

osg::ref_ptr<osg::Node> NodeLink::resolve(const osg::Node& origin) const {
    const Saved now = saved();
    std::size_t rank = 0;
    const auto isTarget = [&](const osg::Node& node) { return idOf(node) == now.id && rank++ == now.rank; };
    if (osg::Node* const marked = now.id.empty() ? nullptr : searchOutwards(origin, isTarget)) return marked;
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
