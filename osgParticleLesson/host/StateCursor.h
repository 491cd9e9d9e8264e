#pragma once

#include <osgUtil/StateGraph>

namespace osgParticleLesson {

/// Moves osg::State's stack from one node of the cull's state graph to another, as OSG does between leaves, but with no
/// allocation.
class StateCursor {
public:
    /// The stack holds the state sets from the root down to `current`, or none if that is null.
    StateCursor(osg::State& state, osgUtil::StateGraph* current) : _state(state), _current(current) {}

    osgUtil::StateGraph* current() const { return _current; }

    void moveTo(osgUtil::StateGraph* target) {
        const auto depthOf = [](const osgUtil::StateGraph* graph) { return graph ? graph->_depth : -1; };
        while (_current != target && depthOf(_current) >= depthOf(target)) {
            if (_current->getStateSet()) _state.popStateSet();
            _current = _current->_parent;
        }
        if (_current == target) return;
        moveTo(target->_parent);
        if (target->getStateSet()) _state.pushStateSet(target->getStateSet());
        _current = target;
    }

    /// Applies the matrices and the host's state, and then `own`.
    void enter(osgUtil::StateGraph* hostState, const osg::RefMatrix* projection, const osg::RefMatrix* modelView,
               const osg::StateSet& own) {
        _state.applyProjectionMatrix(projection);
        _state.applyModelViewMatrix(modelView);
        moveTo(hostState);
        _state.apply(&own);
        if (_state.getUseModelViewAndProjectionUniforms()) _state.applyModelViewAndProjectionUniformsIfRequired();
    }

private:
    osg::State& _state;
    osgUtil::StateGraph* _current;
};

} // namespace osgParticleLesson
