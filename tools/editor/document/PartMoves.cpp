#include "editor/document/PartMoves.h"

#include <algorithm>

namespace editor {

osg::MatrixTransform* findTransformOf(osg::Node& part) {
    if (auto* const own = dynamic_cast<osg::MatrixTransform*>(&part); own && !own->getUpdateCallback()) return own;
    auto* const above = part.getNumParents() == 1 ? dynamic_cast<osg::MatrixTransform*>(part.getParent(0)) : nullptr;
    return above && above->getName().empty() && above->getNumChildren() == 1 && !above->getUpdateCallback() ? above
                                                                                                            : nullptr;
}

void moveParts(const std::vector<PartMove>& before, const std::vector<PartMove>& after) {
    for (const PartMove& old : before) {
        const auto isSame = [&](const PartMove& each) { return each.transform == old.transform; };
        if (!old.wrapped || std::any_of(after.begin(), after.end(), isSame)) continue;
        for (osg::Group* parent : osg::Node::ParentList(old.transform->getParents()))
            parent->replaceChild(old.transform, old.wrapped);
        old.transform->removeChild(old.wrapped);
    }
    for (const PartMove& each : after) {
        if (each.wrapped && !each.transform->containsNode(each.wrapped)) {
            for (osg::Group* parent : osg::Node::ParentList(each.wrapped->getParents()))
                parent->replaceChild(each.wrapped, each.transform);
            each.transform->addChild(each.wrapped);
        }
        each.transform->setMatrix(each.matrix);
    }
}

} // namespace editor
