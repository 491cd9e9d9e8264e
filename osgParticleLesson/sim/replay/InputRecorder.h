#pragma once

#include "sim/Present.h"
#include "sim/replay/RecordEnd.h"

namespace osgParticleLesson {

/// Writes what the host says into the Record, and keeps the Present. It follows the host's clock, wherever the
/// particles are. While that is before the record's end, it tells what repeats the record from what replaces its
/// future.
class InputRecorder {
public:
    /// How the clock gets to a time.
    enum class Move {
        Steady, ///< By an ordinary frame, or with every step taken.
        Jump,   ///< By so much that the way between two placements is a guess.
        Seek,   ///< By a jump that carries pending events to the new time, since they would otherwise be missed.
        Rest    ///< While the host's placement is not being read.
    };

    /// Both must outlive it.
    InputRecorder(Record& record, Present& present);

    /// With a `time`, the command is supplied for that moment. Either way it is recorded at the next advance.
    void give(Command command, std::optional<double> time = {});

    /// At the present time, with what has been given since.
    const Controls& controls() const { return _controls; }

    /// These two are about the commands that have been given since the last advance.
    bool hasWaiting() const { return !_waiting.empty() || !_supplied.empty(); }
    template <typename Visit> void forEachWaiting(const Visit& visit) const {
        for (const std::vector<Command>* const list : {&_waiting, &_supplied})
            std::for_each(list->begin(), list->end(), visit);
    }

    /// Whether one of those was supplied for a step that has ended.
    bool hasLateWaiting() const { return _hasLateWaiting; }

    const Conditions& givenConditions() const { return _conditions; }
    void setConditions(const Conditions& conditions);

    const osg::Matrixd& givenPlacement() const { return _placement; }
    void setPlacement(const osg::Matrixd& localToWorld);
    void teleport() { _teleports = true; }
    bool willTeleport() const { return _teleports; }

    /// Whether the host has asked for a history, or supplied one.
    bool asksForHistory() const { return _present.settings.historyLength > 0.0 || _record.hasSupplied; }

    /// Whether it has advanced since the effect's start.
    bool hasStarted() const { return _hasStarted; }

    /// Whether the present is before the latest time that has been recorded.
    bool isReplaying() const { return _end != nullptr; }
    double latest() const { return _end ? _end->time : _present.time; }

    /// Whether a new command or path has dropped the record's future since this was last asked.
    bool takeDroppedFuture() { return std::exchange(_hasDroppedFuture, false); }

    /// `expectedSteps` is about how many the record will come to hold.
    void advance(double time, Move move, std::size_t expectedSteps);

    /// Goes to `time`, and makes the present inputs stand for the whole past, apart from those supplied with a time.
    /// Events that wait for their step go on waiting. With `next`, the commands are handed to that effect, and so are
    /// the actions of the last second.
    void restart(double time, const CompiledEffect* next = nullptr);

    /// Call after restart(). What is given until the next advance is then how the effect starts.
    void resetToStart(double stopTime);

    /// Set it before a command that comes from the same update traversal as the last advance. Such a command stays at
    /// that time, wherever the clock goes next.
    bool isPastUpdate = false;

    /// Whether the present waits for the host's clock: before the effect's start, or in a recorded pause.
    bool isWaiting = false;

    /// Whether the effect's clock stands still. The host's placement then belongs to no time of the recorded path.
    bool isPaused = false;

    /// Call when the host's clock goes back. The events that it repeated during a wait may then come once more.
    void forgetHeldEvents();

private:
    void dropFuture(double time);
    void recordBeforeRewind(std::vector<Command>& commands);
    void turnBack();
    void compareWithRecord(double time, Move move);
    void leaveRecord(double time, Move move, std::size_t expectedSteps);
    void recordCommands(double from, double time, Move move);
    void recordPath(double from, const osg::Matrixd& start, double time, Move move, std::size_t expectedSteps);
    void showRecordedPlacement();

    Record& _record;
    Present& _present;
    bool _hasStarted = false;
    bool _teleports = false;
    bool _isPlacementNew = false; ///< Whether it has changed since the last advance.
    bool _isPathBehind = false;   ///< Whether the emitters have moved since the last recorded step.
    bool _hasDroppedFuture = false;
    bool _hasSuppliedWind = false;
    bool _hasLateWaiting = false;
    bool _repeatsLate = false;   ///< Whether the last repeated event came in a later frame than it was recorded in.
    std::size_t _heldEvents = 0; ///< How many of the waiting events the last advance has held back.
    bool _needsFineAxes = false;
    std::uint32_t _pass = 0; ///< How often the clock has gone back.
    std::unique_ptr<RecordEnd> _end;
    std::vector<Command> _waiting;
    std::vector<Command> _supplied;
    osg::Matrixd _placement;
    Conditions _conditions;
    Controls _controls;
};

} // namespace osgParticleLesson
