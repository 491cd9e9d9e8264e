#include "scene/RemoveNodes.h"

#include <osg/Geode>
#include <osg/MatrixTransform>
#include <osg/PositionAttitudeTransform>
#include <osg/Switch>

#include <typeinfo>
#include <unordered_set>

namespace osgParticleLesson {
namespace {

using NodeSet = std::unordered_set<const osg::Node*>;

/// Whether we know all that the group keeps for each child. Other classes may have more, such as a LOD's ranges.
bool canBeCompacted(const osg::Group& group) {
    const std::type_info& type = typeid(group);
    return type == typeid(osg::Group) || type == typeid(osg::MatrixTransform) ||
           type == typeid(osg::PositionAttitudeTransform) || type == typeid(osg::Switch) || type == typeid(osg::Geode);
}

/// Moves the children that stay to the front, and then cuts the rest off.
void compact(osg::Group& group, const NodeSet& leaving) {
    osg::Switch* const toggle = group.asSwitch();
    unsigned int kept = 0;
    for (unsigned int index = 0; index < group.getNumChildren(); ++index) {
        if (leaving.count(group.getChild(index)) > 0) continue;
        if (kept != index) group.setChild(kept, group.getChild(index));
        if (toggle) toggle->setValue(kept, toggle->getValue(index));
        ++kept;
    }
    if (kept < group.getNumChildren()) group.removeChildren(kept, group.getNumChildren() - kept);
}

/// Removes each run of neighbours with one call, from the back.
void removeRuns(osg::Group& group, const NodeSet& leaving) {
    for (unsigned int end = group.getNumChildren(); end > 0;) {
        unsigned int first = end;
        while (first > 0 && leaving.count(group.getChild(first - 1)) > 0) --first;
        if (first < end) group.removeChildren(first, end - first);
        end = first < end ? std::min(first, group.getNumChildren()) : end - 1;
    }
}

} // namespace

void removeFromParents(const std::vector<osg::ref_ptr<osg::Node>>& nodes) {
    NodeSet leaving;
    NodeSet knownParents;
    std::vector<osg::ref_ptr<osg::Group>> parents;
    for (const osg::ref_ptr<osg::Node>& node : nodes) {
        leaving.insert(node.get());
        for (osg::Group* parent : node->getParents())
            if (knownParents.insert(parent).second) parents.emplace_back(parent);
    }
    for (const osg::ref_ptr<osg::Group>& parent : parents) {
        if (canBeCompacted(*parent)) compact(*parent, leaving);
        else removeRuns(*parent, leaving);
    }
}

} // namespace osgParticleLesson
