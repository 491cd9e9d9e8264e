#include "scene/ColliderFinder.h"

#include "base/Descend.h"
#include "scene/PathState.h"

#include <osg/PagedLOD>
#include <osg/ProxyNode>

namespace osgParticleLesson {
namespace {

/// A search visits the whole scene, so one that fails is repeated seldom.
constexpr unsigned int framesBetweenSearches = 60;

class NameSearch : public osg::NodeVisitor {
public:
    NameSearch(osg::Node& root, const std::string& name) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN), _name(name) {
        setNodeMaskOverride(~0U);
        root.accept(*this);
    }

    void apply(osg::Node& node) override {
        if (!found && node.getName() == _name) found = &node;
        if (!found) traverse(node);
    }

    osg::Node* found = nullptr;

private:
    const std::string& _name;
};

struct PagingSearch : osg::NodeVisitor {
    explicit PagingSearch(osg::Node& root) : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {
        setNodeMaskOverride(~0U);
        root.accept(*this);
    }

    void apply(osg::PagedLOD& /*node*/) override { found = true; }
    void apply(osg::ProxyNode& /*node*/) override { found = true; }

    bool found = false;
};

void giveScenery(Player& player, const std::string& name, const std::shared_ptr<Scenery>& scenery,
                 const osg::Matrixd& toWorld, const ColliderFinder::Region& region) {
    if (!scenery || !region) return player.colliders().set(name, scenery, toWorld);
    const osg::Vec3d scale = toWorld.getScale();
    player.colliders().set(name,
                           scenery->patchAround({region->center() * osg::Matrixd::inverse(toWorld),
                                                 region->radius() / std::min({scale.x(), scale.y(), scale.z()})}),
                           toWorld);
}

/// Returns the node's local-to-world matrix, including its own transform. It follows the first path that leads up to
/// `root`, or to any top if `root` is null.
std::optional<osg::Matrixd> placeOf(const osg::Node& node, const osg::Node* root) {
    std::optional<osg::Matrixd> matrix;
    if (&node == root || (!root && node.getNumParents() == 0)) matrix.emplace();
    for (unsigned int parent = 0; !matrix && parent < node.getNumParents(); ++parent)
        matrix = placeOf(*node.getParent(parent), root);
    if (matrix) descend(node, *matrix);
    return matrix;
}

} // namespace

void ColliderFinder::choose(const std::string& name, osg::Node* node) {
    _links[name] = {node, node != nullptr, false, 0};
    if (node) _choices[name] = NodeLink(_node, *node);
    else _choices.erase(name);
}

osg::ref_ptr<osg::Node> ColliderFinder::nodeFor(const std::string& name) const {
    osg::ref_ptr<osg::Node> node;
    if (const auto link = _links.find(name); link != _links.end()) link->second.node.lock(node);
    if (const auto choice = _choices.find(name); !node && choice != _choices.end())
        return choice->second.resolve(_node);
    return node;
}

void ColliderFinder::diagnose(Diagnostics& diagnostics) const {
    if (_lacksScenery)
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "the scenery that was saved with it is not in this scene; call setScenery()",
                               {},
                               0});
}

void ColliderFinder::placeScenery(const osg::Node* owner, osg::Node& root, const osg::FrameStamp& stamp) {
    _found.scenery = owner ? findScenery(*owner, false) : nullptr;
    if (owner && !(_found.scenery && _found.scenery->node()) && _framesUntilScenerySearch-- == 0) {
        _framesUntilScenerySearch = framesBetweenSearches;
        _found.scenery = findScenery(*owner, true);
        _lacksScenery = !SceneryLink::of(*owner).isEmpty();
    }
    _lacksScenery = _lacksScenery && owner && !_found.scenery;
    const osg::ref_ptr<osg::Node> node = _found.scenery ? _found.scenery->node() : nullptr;
    std::optional<osg::Matrixd> place = node ? placeOf(*node, &root) : std::nullopt;
    if (node && !place) place = placeOf(*node, nullptr);
    if (place && isUsablePlacement(*place)) _found.toWorld = *place;
    else _found.scenery.reset();
    if (_found.scenery) _found.scenery->beginFrame(stamp);
}

void ColliderFinder::giveAgain(Player& player, const Region& region) const {
    for (const auto& [name, link] : _links)
        if (link.isGiven && name == sceneryName) giveScenery(player, name, _found.scenery, _found.toWorld, region);
        else if (link.isGiven && link.paged) giveScenery(player, name, link.paged, link.toWorld, region);
}

bool ColliderFinder::update(Player& player, osg::Node& root, const osg::FrameStamp& stamp, const Region& region) {
    bool gained = false;
    for (const ColliderUse& use : player.compiled()->colliders) {
        Link& link = _links[use.name];
        if (use.name == sceneryName) {
            giveScenery(player, use.name, _found.scenery, _found.toWorld, region);
            gained = gained || (_found.scenery && !link.isGiven);
            link.isGiven = _found.scenery != nullptr;
            continue;
        }
        osg::ref_ptr<osg::Node> node;
        if (!link.node.lock(node) && link.framesUntilSearch-- == 0) {
            node = nodeFor(use.name);
            const bool isChosen = node.valid();
            if (!node && !use.name.empty()) node = NameSearch(root, use.name).found;
            link = {node, isChosen, false, node ? 0 : framesBetweenSearches};
        }
        std::optional<osg::Matrixd> place = node ? placeOf(*node, &root) : std::nullopt;
        if (node && !place && link.isChosen) place = placeOf(*node, nullptr);
        if (!place) link.node = node = nullptr;
        if (node && !link.isGiven && PagingSearch(*node).found) link.paged = Scenery::of(*node, true);
        if (link.paged) link.paged->beginFrame(stamp);
        if (link.traced) link.traced->beginFrame(stamp);
        if (place && isUsablePlacement(*place)) link.toWorld = *place;
        if (place && link.paged && isUsablePlacement(*place)) giveScenery(player, use.name, link.paged, *place, region);
        else if (place && link.isGiven) player.colliders().place(use.name, *place);
        else player.colliders().set(use.name, node ? TriangleTree::of(*node) : nullptr, place.value_or(osg::Matrixd()));
        gained = gained || (node && !link.isGiven);
        link.isGiven = node.valid();
    }
    return gained;
}

Scenery::Path ColliderFinder::trace(const std::string& name, const osg::Vec3d& point, const osg::Vec3d& normal) {
    Found index = _found;
    if (name != sceneryName) {
        Link& link = _links[name];
        if (osg::ref_ptr<osg::Node> node; !link.traced && link.node.lock(node)) link.traced = Scenery::of(*node, true);
        index = {link.traced, link.toWorld};
    }
    if (!index.scenery) return {};

    // What was struck may have moved since, so the search widens.
    const osg::Matrixd fromWorld = osg::Matrixd::inverse(index.toWorld);
    for (const double metres : {0.01, 0.1, 1.0, 5.0}) {
        const osg::Vec3d out = osg::Matrixd::transform3x3(normal * (metres / normal.length()), fromWorld);
        if (Scenery::Path path = index.scenery->trace(point * fromWorld + out, out * -2.0); !path.empty()) return path;
    }
    return {index.scenery->node()};
}

} // namespace osgParticleLesson
