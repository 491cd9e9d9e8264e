#pragma once

#include "kernel/Window.h"
#include "sim/replay/Command.h"
#include "sim/replay/PathRecord.h"
#include "sim/replay/StepRanges.h"

namespace osgParticleLesson {

class Timeline;

/// The timed inputs of one simulation: its commands and its path. Every step reads its inputs from here, live or
/// replayed. Milestones along it let a replay start anywhere.
class Record {
public:
    /// What has been edited since takeChange() was last called.
    struct Change {
        /// A supplied action or spawn.
        struct Event {
            std::int64_t step;
            std::size_t action;
            const SpawnPoint* spawn;
        };

        std::int64_t step = noStep;         ///< The first whose inputs differ.
        std::int64_t stepOfOthers = noStep; ///< The same, leaving out the spawns in `events`.
        std::vector<Event> events;
    };

    /// The effect must outlive its use.
    explicit Record(const CompiledEffect& compiled) : _compiled(&compiled) {}

    const CompiledEffect& compiled() const { return *_compiled; }

    /// For a variant of the same effect, or after clear().
    void setCompiled(const CompiledEffect& compiled) {
        _compiled = &compiled;
        _window.forgetSteps();
    }

    /// Forgets everything but the placement function, and returns the commands. It then has that placement throughout.
    std::vector<Command> clear(const osg::Matrixd& placement);

    // Commands.

    /// They are in the order of their times.
    Ring<Command>& commands() { return _commands; }
    const Ring<Command>& commands() const { return _commands; }

    /// The first step that the command acts on.
    std::int64_t stepOf(const Command& command) const { return stepAt(*_compiled, command.time) + 1; }

    /// The index of the first command that acts after that step.
    std::size_t firstAfter(std::int64_t step) const {
        if (step >= _lastCommandStep) return _commands.size();
        return _commands.countWhile([&](const Command& each) { return stepOf(each) <= step; });
    }

    bool hasCommandsAfter(std::int64_t step) const { return step < _lastCommandStep; }

    /// Merges in commands, which must be in the order of their times, and empties the list.
    void add(std::vector<Command>& commands);

    /// The controls that a frame at that time shows, and those with which that step ended.
    Controls controlsAt(double time) const;
    Controls controlsAfter(std::int64_t step) const;

    /// How the effect starts, if nothing has been forgotten.
    Controls& firstControls() { return _first.controls; }

    bool changesParameters() const { return _changesParameters; }

    /// The most steps from a birth to the last death among its descendants, with any parameters that it has held.
    std::int64_t longestWindow();

    // The path.

    /// The placement at the end of the step.
    osg::Matrixd placementAfter(std::int64_t step) const;

    /// As PathRecord::nextMoveAfter().
    std::int64_t nextMoveAfter(std::int64_t step) const { return suppliedPath ? step + 1 : path.nextMoveAfter(step); }

    // Milestones.

    /// The last one at or before the step, or else the first.
    const Milestone& milestoneFor(std::int64_t step) const;

    /// A timeline that has followed the record from a milestone calls offerMilestone() once it has reached this step.
    std::int64_t nextMilestoneStep() const { return _nextMilestoneStep; }
    void offerMilestone(const Timeline& timeline);

    // Editing and forgetting.

    /// Notes that the inputs of that step and of later ones may differ from those that a timeline has read.
    void noteChange(std::int64_t step);
    bool hasChange() const { return _change.step != noStep; }

    /// Moves the change to `taken`, whose memory it reuses. Its spawns last until the record is next edited.
    void takeChange(Change& taken);

    /// Forgets what a frame at that time does not show, apart from what was supplied.
    void forgetAfter(double time);

    /// Forgets what no replay of the steps after that one needs.
    void forgetBefore(std::int64_t step);

    /// Whether a replay of the steps after that one has all its inputs.
    bool isWholeAfter(std::int64_t step) const;
    bool isWhole() const { return isWholeAfter(-1); }

    /// Notes that some inputs up to that step are not known.
    void loseUpTo(std::int64_t step) { _lostUntil = std::max(_lostUntil, step); }

    /// The last step whose inputs have differed from those of the one before, or -1.
    std::int64_t lastChange() const { return std::max({_lastCommandStep, lastMove, lastColliderChange}); }

    PathRecord path;
    PlacementFunction suppliedPath; ///< It takes the place of `path`.
    bool hasSupplied = false;       ///< Whether the host has ever given a command's time, or a placement function.
    std::int64_t lastMove = -1;
    std::int64_t lastColliderChange = -1; ///< Colliders are not recorded, so no replay up to this step is exact.
    StepRanges unread;   ///< Where the effect was finished or the clock jumped, so the host's inputs were not read.
    StepRanges guessed;  ///< Where the path joins two placements across a jump of the clock.
    StepRange overflows; ///< Where births were dropped for lack of room.

private:
    void forgetMilestonesFrom(std::int64_t step);
    bool replacesLast(const Command& command);
    std::int64_t milestoneInterval() const;

    const CompiledEffect* _compiled;
    std::int64_t _lastCommandStep = -1;
    std::int64_t _nextMilestoneStep = 0;
    std::int64_t _lostUntil = -1;
    bool _changesParameters = false;
    GrowingWindow _window;
    Change _change;
    Ring<Command> _commands;
    Milestone _first;
    Ring<Milestone> _milestones; ///< Those after the first.
};

} // namespace osgParticleLesson
