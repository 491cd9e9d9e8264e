#include "scene/FinishActions.h"

#include "scene/NodeHandle.h"
#include "scene/RemoveNodes.h"
#include "scene/ViewerCamera.h"

#include <utility>

namespace osgParticleLesson {
namespace {

/// Returns a hook that is neither attached nor running. Hooks are reused, so that a steady frame allocates nothing.
FinishHook* spareHook() {
    thread_local std::vector<osg::ref_ptr<FinishHook>> hooks;
    for (const osg::ref_ptr<FinishHook>& hook : hooks)
        if (hook->referenceCount() == 1) return hook.get();
    return hooks.emplace_back(new FinishHook).get();
}

} // namespace

void FinishActions::schedule(ParticleNode& node, const osg::NodeVisitor& visitor) {
    const std::pair frame(visitor.getFrameStamp()->getFrameNumber(), visitor.getFrameStamp()->getSimulationTime());
    if (std::exchange(_frame, frame) == frame && _isScheduled) return;
    osg::Node* carrier = _isScheduled ? nullptr : findViewerCamera(visitor);
    if (!carrier) carrier = visitor.getNodePath().empty() ? &node : visitor.getNodePath().front();

    // The root of a host's scene gets a hook only once the effect has finished, although checking that takes the node's
    // steps early.
    if (!carrier->asCamera() && (NodeHandle::of(node).first().timeline().isEndless() || !node.isFinished())) {
        _wasFinished = _isScheduled = false;
        return;
    }
    if (!carrier->asCamera() && !areOutstanding(frame.second)) return;
    _isScheduled = true;
    FinishHook::add(*carrier, node, visitor.getFrameStamp()->getFrameNumber());
}

void FinishHook::add(osg::Node& carrier, ParticleNode& node, unsigned int frameNumber) {
    const bool makesStateSet = !carrier.getStateSet();
    osg::StateSet& stateSet = *carrier.getOrCreateStateSet();
    auto* hook = dynamic_cast<FinishHook*>(stateSet.getUpdateCallback());
    if (!hook) {
        hook = spareHook();
        hook->_nodes.clear();
        hook->setNestedCallback(stateSet.getUpdateCallback());
        hook->_madeStateSet = makesStateSet;
        stateSet.setUpdateCallback(hook);
    }

    // If the hook did not run in an earlier frame, that frame's nodes schedule themselves again.
    if (std::exchange(hook->_frameNumber, frameNumber) != frameNumber) hook->_nodes.clear();
    hook->_nodes.emplace_back(&node);
}

void FinishHook::operator()(osg::StateSet* stateSet, osg::NodeVisitor* visitor) {
    const osg::ref_ptr keepAlive = this;
    const osg::ref_ptr hostsCallback = dynamic_cast<osg::StateSet::Callback*>(getNestedCallback());

    // A state set that is shared is also reached in the middle of the traversal.
    if (visitor->getNodePath().size() == 1) {
        stateSet->setUpdateCallback(hostsCallback);
        setNestedCallback(nullptr);
        static const auto* const empty = new osg::ref_ptr<const osg::StateSet>(new osg::StateSet);
        if (_madeStateSet && stateSet->compare(**empty) == 0) {
            _removedStateSet = stateSet;
            visitor->getNodePath().front()->setStateSet(nullptr);
        }
        act();
    }
    if (hostsCallback) (*hostsCallback)(stateSet, visitor);
}

void FinishHook::act() {
    std::vector<osg::ref_ptr<ParticleNode>> finished;
    std::vector<osg::ref_ptr<ParticleNode>> mayLeave;
    for (const osg::observer_ptr<ParticleNode>& weak : _nodes) {
        osg::ref_ptr<ParticleNode> node;
        if (!weak.lock(node)) continue;
        FinishActions& actions = NodeHandle::of(*node).finishActions();
        NodeHandle::of(*node).first().takeDueSteps(true);
        const bool isFinished = node->isFinished();
        actions._isScheduled = false;
        if (!std::exchange(actions._wasFinished, isFinished) && isFinished) {
            actions._leavesAt = actions._frame.second + node->getHistoryLength();
            finished.push_back(node);
        }
        if (isFinished && actions._frame.second >= actions._leavesAt) mayLeave.push_back(node);
    }
    _nodes.clear();

    // A callback may start any of them again.
    std::vector<osg::ref_ptr<osg::Node>> leaving;
    for (const osg::ref_ptr<ParticleNode>& node : finished)
        if (const auto callback = NodeHandle::of(*node).finishActions().callback; callback && node->isFinished())
            callback(*node);
    for (const osg::ref_ptr<ParticleNode>& node : finished)
        if (!node->isFinished()) NodeHandle::of(*node).finishActions()._wasFinished = false;
    for (const osg::ref_ptr<ParticleNode>& node : mayLeave) {
        NodeHandle::of(*node).finishActions()._leavesAt = std::numeric_limits<double>::infinity();
        if (node->isFinished() && node->getRemovesItself()) leaving.emplace_back(node);
    }
    if (!leaving.empty()) removeFromParents(leaving);
    for (const osg::ref_ptr<osg::Node>& node : leaving)
        NodeHandle::of(static_cast<ParticleNode&>(*node)).sites().forgetPaths();
}

} // namespace osgParticleLesson
