#include "scene/ColliderFinder.h"

#include <osg/Camera>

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

/// Through each node's first parent, and including its own transform.
osg::Matrixd placeOf(const osg::Node& node) {
    const osg::Camera* camera = node.asCamera();
    if (camera && (camera->getReferenceFrame() != osg::Transform::RELATIVE_RF || camera->getNumParents() == 0))
        return {};
    osg::Matrixd matrix = node.getNumParents() > 0 ? placeOf(*node.getParent(0)) : osg::Matrixd();
    if (node.asTransform()) node.asTransform()->computeLocalToWorldMatrix(matrix, nullptr);
    return matrix;
}

} // namespace

void ColliderFinder::choose(const std::string& name, osg::Node* node) { _links[name] = {node, false, 0}; }

bool ColliderFinder::update(Engine& engine, osg::Node& root) {
    bool gained = false;
    for (const ColliderUse& use : engine.program()->colliders) {
        Link& link = _links[use.name];
        osg::ref_ptr<osg::Node> node;
        if (!link.node.lock(node) && link.framesUntilSearch-- == 0) {
            node = use.name.empty() ? nullptr : NameSearch(root, use.name).found;
            link = {node, false, node ? 0 : framesBetweenSearches};
        }
        if (node && link.isGiven) engine.colliders().place(use.name, placeOf(*node));
        else
            engine.colliders().set(use.name, node ? TriangleTree::of(*node) : nullptr,
                                   node ? placeOf(*node) : osg::Matrixd());
        gained = gained || (node && !link.isGiven);
        link.isGiven = node.valid();
    }
    return gained;
}

} // namespace osgParticleLesson
