#include "editor/document/Placements.h"

#include <algorithm>

namespace editor {

using osgParticleLesson::ParticleNode;

namespace {

osg::NodePath pathFrom(const osg::Node& scene, const osg::Node& node) {
    for (const osg::NodePath& path : node.getParentalNodePaths(const_cast<osg::Node*>(&scene)))
        if (path.front() == &scene) return path;
    return {};
}

} // namespace

bool takesAnyChild(const osg::Node& node) {
    return node.asTransform() ? !node.asCamera() : typeid(node) == typeid(osg::Group);
}

osg::Matrixd toScene(const osg::Node& node, const osg::Node& scene) {
    return osg::computeLocalToWorld(pathFrom(scene, node));
}

Placement placementOf(ParticleNode& node, int effect) {
    Placement placement{&node,   effect, node.getBackend(), node.getNumParents() > 0 ? node.getParent(0) : nullptr, 0,
                        nullptr, {}};
    auto* const above = dynamic_cast<osg::MatrixTransform*>(placement.parent.get());
    if (above && above->getNumChildren() == 1 && above->getNumParents() > 0 && !above->getUpdateCallback()) {
        placement.holder = above;
        placement.matrix = above->getMatrix();
        placement.parent = above->getParent(0);
    }
    if (placement.parent) placement.place = placement.parent->getChildIndex(placement.top());
    return placement;
}

Placement placeOn(osg::Node& part, osg::Node& scene, ParticleNode& node, int effect) {
    osg::NodePath path = pathFrom(scene, part);
    osg::Vec3d position;
    if (&part != &scene && !part.asTransform() && part.getBound().valid()) position = part.getBound().center();
    while (path.size() > 1 && !takesAnyChild(*path.back())) path.pop_back();
    // The top of a scene may be a LOD that only states its bound.
    if (osg::Group* const top = path.back()->asGroup();
        !takesAnyChild(*top) && top->getNumChildren() > 0 && takesAnyChild(*top->getChild(0)))
        path.push_back(top->getChild(0));
    osg::Group* const parent = path.back()->asGroup();
    return {&node,
            effect,
            node.getBackend(),
            parent,
            parent->getNumChildren(),
            new osg::MatrixTransform,
            osg::Matrixd::translate(position)};
}

void rearrange(const std::vector<Placement>& before, const std::vector<Placement>& after) {
    const auto findIn = [](const std::vector<Placement>& list, const Placement& wanted) {
        const auto found =
            std::find_if(list.begin(), list.end(), [&](const Placement& each) { return each.node == wanted.node; });
        return found == list.end() ? nullptr : &*found;
    };
    for (const Placement& old : before)
        if (!findIn(after, old)) old.parent->removeChild(old.top());
    for (const Placement& each : after) {
        const Placement* const old = findIn(before, each);
        if (old && old->holder != each.holder) {
            each.parent->replaceChild(old->top(), each.top());
            if (old->holder) old->holder->removeChild(each.node);
        }
        if (!old) each.parent->insertChild(each.place, each.top());
        if (each.holder && !each.holder->containsNode(each.node)) each.holder->addChild(each.node);
        if (each.holder) each.holder->setMatrix(each.matrix);
    }
}

} // namespace editor
