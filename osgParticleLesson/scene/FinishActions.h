#pragma once

#include <osgParticleLesson/ParticleNode.h>

#include <limits>

namespace osgParticleLesson {

/// What a host wants done each time that the last of a node's instances finishes. Both actions may change the graph, so
/// they wait for a moment of the update at which no group is going through its children: in an osgViewer, just after
/// the scene's traversal, and in any other host at the start of the next one.
class FinishActions {
public:
    bool areWanted() const { return callback || removesNode; }

    /// Whether the effect's finish is yet to be acted on at that simulation time, if it has finished.
    bool areOutstanding(double time) const {
        return areWanted() && (!_wasFinished || (removesNode && time >= _leavesAt));
    }

    /// Call when the visitor has updated the node. It arranges for the node to be checked at that moment.
    void schedule(ParticleNode& node, const osg::NodeVisitor& visitor);

    ParticleNode::FinishedCallback callback;
    bool removesNode = false;

private:
    friend class FinishHook;

    bool _wasFinished = false; ///< Whether the effect was finished when the node was last checked.

    /// The simulation time at which the history of a node that has finished runs out, and it may leave.
    double _leavesAt = std::numeric_limits<double>::infinity();

    /// Whether a hook is due. If it is still set at the next update, the viewer did not run the hook.
    bool _isScheduled = false;
    std::pair<unsigned int, double> _frame; ///< The last in which an instance has scheduled it.
};

/// The update callback of a state set, through which those actions run. It is attached for one call at a time, to a
/// node above all others: the viewer's camera, or else the first node of the traversal. The update callbacks of the
/// host's nodes are never touched, and that of the state set is nested in the hook meanwhile.
class FinishHook : public osg::StateSet::Callback {
public:
    /// Has the node checked for a finish when `carrier` is next updated.
    static void add(osg::Node& carrier, ParticleNode& node, unsigned int frameNumber);

    void operator()(osg::StateSet* stateSet, osg::NodeVisitor* visitor) override;

    // A scene may be saved while the hook waits. It loads as null, unless it has the host's callback to put back.
    const char* libraryName() const override { return "osgParticleLesson"; }
    const char* className() const override { return getNestedCallback() ? "NestingFinishHook" : "FinishHook"; }

private:
    void act();

    std::vector<osg::observer_ptr<ParticleNode>> _nodes;
    osg::ref_ptr<osg::StateSet> _removedStateSet; ///< The state set that it last removed, which OSG was still using.
    unsigned int _frameNumber = 0;                ///< The frame in which the nodes were added.
    bool _madeStateSet = false;
};

} // namespace osgParticleLesson
