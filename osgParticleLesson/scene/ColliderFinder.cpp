#include "scene/ColliderFinder.h"

#include "scene/Descend.h"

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

/// Along the first path that leads up to `root`, or to any top if that is null. It includes the node's own transform.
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
}

bool ColliderFinder::update(Timeline& timeline, osg::Node& root) {
    bool gained = false;
    for (const ColliderUse& use : timeline.compiled()->colliders) {
        Link& link = _links[use.name];
        osg::ref_ptr<osg::Node> node;
        if (!link.node.lock(node) && link.framesUntilSearch-- == 0) {
            node = use.name.empty() ? nullptr : NameSearch(root, use.name).found;
            link = {node, false, false, node ? 0 : framesBetweenSearches};
        }
        std::optional<osg::Matrixd> place = node ? placeOf(*node, &root) : std::nullopt;
        if (node && !place && link.isChosen) place = placeOf(*node, nullptr);
        if (!place) link.node = node = nullptr;
        if (place && link.isGiven) timeline.colliders().place(use.name, *place);
        else
            timeline.colliders().set(use.name, node ? TriangleTree::of(*node) : nullptr,
                                     place.value_or(osg::Matrixd()));
        gained = gained || (node && !link.isGiven);
        link.isGiven = node.valid();
    }
    return gained;
}

} // namespace osgParticleLesson
