#pragma once

#include "sim/Timeline.h"
#include "sim/replay/Record.h"
#include "sim/replay/SeekPlanner.h"

namespace osgParticleLesson {

/// A timeline that follows a record, with what is known of how right it is.
class Playhead : public slabs::Allocated {
public:
    /// It must begin() before its first step.
    Playhead(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend, const Present& present)
        : timeline(std::move(compiled), std::move(backend), present) {}

    /// One of the same kind that has yet to begin.
    std::unique_ptr<Playhead> makeEmpty();

    /// The back end must be able to copy. Null if memory has run out.
    std::unique_ptr<Playhead> copy() const;

    std::int64_t step() const { return timeline.step(); }

    /// Starts a replay with no particles. The plan is one for the step `goal`.
    void begin(Record& record, const SeekPlan& plan, std::int64_t goal);

    /// Gives the timeline the next step's inputs, and enters that. A *live* step is one of the present advance, and has
    /// its `colliderShare`. Any other meets the colliders where they are now.
    Step enterNextStep(Record& record, std::optional<double> colliderShare, bool mayKeepHits,
                       MarkSink* marks = nullptr);

    /// Notes that the last step lacked an input.
    void noteWrongStep() { _lastWrongStep = step(); }

    /// Gives the timeline those inputs of the next step that a frame at that time shows.
    void lookAhead(const Record& record, double time);

    /// Takes the controls and the placement of its step from the record again.
    void readAgain(const Record& record);

    /// Moves a timeline that is idle or has died out to another step, at no cost.
    void restAt(std::int64_t step);

    /// As Timeline::absorb().
    void absorb(Playhead& other) {
        timeline.absorb(other.timeline);
        _lastWrongStep = std::max(_lastWrongStep, other._lastWrongStep);
        _restsSince = noStep;
    }

    /// Whether restAt() may take it back to that step.
    bool hasRestedSince(std::int64_t step) const { return _restsSince <= step; }

    /// The first step at which it has all the particles that the plan gives.
    std::int64_t goal() const { return _goal; }
    bool hasReachedGoal() const { return step() >= _goal; }

    /// Whether it is on its way to the particles of a straight run. Steps that lacked an input count until their
    /// particles have died, which takes `window` steps, or with `noStep` for ever.
    bool isExact(std::int64_t window) const {
        return _isExact && (_lastWrongStep < 0 || step() - _lastWrongStep > window);
    }

    /// If this is not null, only these spawns are played. They are sorted.
    const std::vector<const SpawnPoint*>* onlySpawns = nullptr;

    /// False before it has begun, and once the record has changed in a step that it has taken.
    bool isValid = false;

private:
    Playhead(const Playhead& other, std::unique_ptr<Backend> backend);

    void giveCommands(const Record& record, std::int64_t step, bool withEvents);
    void givePath(const Record& record, std::int64_t step, std::optional<double> colliderShare);
    void skipTo(Record& record, std::int64_t last);
    void offerMilestone(Record& record) const;

    bool _isExact = true;
    bool _startedAtMilestone =
        false; ///< Whether its schedules are the record's own, as they are unless it began earlier.
    bool _hasLostPlace = false;
    std::int64_t _goal = -1;
    std::int64_t _lastWrongStep = -1;
    std::int64_t _restsSince = noStep;
    SeekPlan _plan;

public:
    Timeline timeline;
};

} // namespace osgParticleLesson
