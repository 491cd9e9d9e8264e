#pragma once

#include "cpu/Population.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// Carries out the triggers of one step.
class Triggers {
public:
    /// `conditionsMet` tells, for each trigger, whether its condition held after the step before. It is kept up to
    /// date.
    Triggers(Timeline& timeline, std::int64_t step, Span<Population> emitters, std::vector<bool>& conditionsMet)
        : _timeline(timeline), _compiled(*timeline.compiled()), _step(step), _emitters(emitters),
          _conditionsMet(conditionsMet) {}

    /// Acts on the events of an emitter's particles. Call it as each emitter has had its step, in the wiring's order.
    void afterEmitter(std::size_t emitter);

    /// Acts on the triggers that watch the time, or whole emitters. If `decisions` is not null, what they do is added
    /// to it.
    void afterStep(Decisions* decisions);

private:
    std::optional<Event> findEmitterEvent(std::size_t index);
    void carryOut(const Trigger& trigger, const Event& event);
    void emit(const Trigger& trigger, const Event& event, std::size_t target);

    Timeline& _timeline;
    const CompiledEffect& _compiled;
    std::int64_t _step;
    Span<Population> _emitters;
    std::vector<bool>& _conditionsMet;
    Decisions* _decisions = nullptr;
    std::size_t _emittersStepped = 0;
    bool _ends = false; ///< Whether a trigger has asked for every particle to go after this step.
};

} // namespace osgParticleLesson
