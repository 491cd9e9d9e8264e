#include "scene/ParallelUpdater.h"

#include "cpu/Parallel.h"
#include "scene/Playback.h"

#include <osgParticleLesson/ParticleUpdateCallback.h>

#include <osg/MatrixTransform>
#include <osg/PositionAttitudeTransform>
#include <osg/Switch>
#include <osgUtil/UpdateVisitor>

#include <cmath>
#include <typeinfo>

namespace osgParticleLesson {
namespace {

/// Waking a thread costs about as much as updating this many small nodes.
constexpr std::size_t nodesPerTask = 24;

/// Whether an update visits all its children in order, and does nothing else.
bool onlyPassesOn(const osg::Node& node) {
    if (node.getUpdateCallback() || (node.getStateSet() && node.getStateSet()->requiresUpdateTraversal())) return false;
    const std::type_info& type = typeid(node);
    return node.asTransform() ? type == typeid(osg::MatrixTransform) || type == typeid(osg::PositionAttitudeTransform)
                              : type == typeid(osg::Group) || type == typeid(osg::Switch);
}

/// Whether it is a ParticleNode whose update is ours alone.
bool onlyPlays(const osg::Node& node) {
    const osg::Callback* const callback = node.getUpdateCallback();
    return callback && typeid(node) == typeid(ParticleNode) && typeid(*callback) == typeid(ParticleUpdateCallback) &&
           !callback->getNestedCallback() && node.getNumChildrenRequiringUpdateTraversal() == 0;
}

} // namespace

ParallelUpdater& ParallelUpdater::ofThisThread() {
    thread_local ParallelUpdater instance;
    return instance;
}

void ParallelUpdater::update(ParticleNode& node, const osg::NodeVisitor& visitor) {
    const bool isMember = _reached < _members.size() && _members[_reached].node == &node;
    if (isMember && _members[_reached++].progress == Progress::Done) return;

    Playback& playback = Playback::of(node);
    const osg::FrameStamp* const stamp = visitor.getFrameStamp();
    if (!stamp || !std::isfinite(stamp->getSimulationTime()) || !playback.isDue(*stamp)) return;
    if (!isMember && playback.canAdvanceOnWorker() && onlyPlays(node)) {
        _members.assign(1, {&node, Progress::Waiting});
        const std::size_t sharedDepth = gather(visitor);
        _reached = 1;
        if (_members.size() > 1) advanceMembers(visitor, sharedDepth);
        if (_members[0].progress == Progress::Done) return;
    }
    playback.update(*stamp, visitor.getNodePath());
}

/// Adds the rest of the run, and returns how many nodes of the visitor's path are above all of it.
std::size_t ParallelUpdater::gather(const osg::NodeVisitor& visitor) {
    const osg::NodePath& path = visitor.getNodePath();
    std::size_t sharedDepth = path.size();
    if (typeid(visitor) != typeid(osgUtil::UpdateVisitor) || path.empty() || path.back() != _members[0].node ||
        visitor.getTraversalMode() != osg::NodeVisitor::TRAVERSE_ALL_CHILDREN)
        return sharedDepth;
    while (sharedDepth > 1) {
        const osg::Node* const child = path[sharedDepth - 1];
        if (child->getNumParents() != 1 || child->getParent(0) != path[sharedDepth - 2] ||
            !onlyPassesOn(*child->getParent(0)))
            break;
        --sharedDepth;
        osg::Group& parent = *path[sharedDepth - 1]->asGroup();
        if (!gatherChildren(parent, findChild(parent, child, sharedDepth) + 1, visitor)) break;
    }
    return sharedDepth;
}

/// False if it has met something that ends the run.
bool ParallelUpdater::gatherChildren(osg::Group& group, unsigned int first, const osg::NodeVisitor& visitor) {
    for (unsigned int index = first; index < group.getNumChildren(); ++index) {
        osg::Node& child = *group.getChild(index);
        if (!visitor.validNodeMask(child) ||
            (!child.getUpdateCallback() && child.getNumChildrenRequiringUpdateTraversal() == 0))
            continue;
        if (child.getNumParents() != 1) return false;
        if (onlyPlays(child)) _members.push_back({static_cast<ParticleNode*>(&child), Progress::Waiting});
        else if (!onlyPassesOn(child) || !gatherChildren(*child.asGroup(), 0, visitor)) return false;
    }
    return true;
}

/// Starts where the last search ended, so that a traversal of many short runs takes linear time.
unsigned int ParallelUpdater::findChild(const osg::Group& parent, const osg::Node* child, std::size_t depth) {
    _lastChildren.resize(std::max(_lastChildren.size(), depth + 1));
    unsigned int& index = _lastChildren[depth];
    const unsigned int count = parent.getNumChildren();
    for (unsigned int tries = 0; tries < count; ++tries, ++index) {
        if (index >= count) index = 0;
        if (parent.getChild(index) == child) return index;
    }
    return count;
}

void ParallelUpdater::advanceMembers(const osg::NodeVisitor& visitor, std::size_t sharedDepth) {
    const osg::FrameStamp& stamp = *visitor.getFrameStamp();
    const osg::NodePath& path = visitor.getNodePath();
    _above.follow(path, sharedDepth);
    parallel::forRanges(_members.size(), nodesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            Member& member = _members[index];
            Playback& playback = Playback::of(*member.node);
            if (!playback.isDue(stamp)) member.progress = Progress::Done;
            if (member.progress == Progress::Done || !playback.canAdvanceOnWorker()) continue;
            playback.pathState().followOn(_above, *path[sharedDepth - 1], *member.node);
            member.progress = playback.advance(stamp, *path.front()) ? Progress::Advanced : Progress::Done;
        }
    });
    for (Member& member : _members) {
        if (member.progress != Progress::Advanced) continue;
        Playback::of(*member.node).conclude(*path.front());
        member.progress = Progress::Done;
    }
}

} // namespace osgParticleLesson
