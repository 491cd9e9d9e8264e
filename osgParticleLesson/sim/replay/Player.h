#pragma once

#include "sim/replay/InputRecorder.h"
#include "sim/replay/Replayer.h"

namespace osgParticleLesson {

/// The private side of a Simulation, whose header has the contracts of the functions that the two share. The host's
/// inputs go through an InputRecorder into a Record, and a Replayer has a Timeline follow that.
class Player : public slabs::Allocated {
public:
    /// How far back a clock can go unless the host asks for more, in seconds.
    static constexpr double usualHistory = 60.0;

    Player(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// Starts again with another effect or back end. It keeps its settings, placement and colliders. With a variant of
    /// the same effect it keeps its record, and otherwise its latest actions and what was supplied.
    void replace(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend);

    /// Takes a player that has been replaced back to `time`. `effort` is as in seek(). With a `budget`, it may stay
    /// behind.
    void rebuildTo(double time, double effort, WorkBudget* budget);

    /// The particles that are shown. After any advance this may be another timeline, with another back end.
    const Timeline& timeline() const { return _replayer.timeline(); }
    Timeline& timeline() { return _replayer.timeline(); }
    const std::shared_ptr<const CompiledEffect>& compiled() const { return timeline().compiled(); }

    Replayer& replayer() { return _replayer; }
    Record& record() { return _record; }

    /// The keeper must last until another takes its place. With null, marks are dropped.
    void setMarkKeeper(MarkKeeper* keeper) { _present.marks = keeper; }

    // What the host sets.

    const Settings& settings() const { return _present.settings; }

    /// Replaces all settings, and starts again.
    void setSettings(const Settings& settings);

    /// Stores the host's value in the settings, and records no command.
    void keepParameter(const std::string& name, double value) { _present.settings.parameters[name] = value; }
    void setKeepsHits(bool keeps) { _present.settings.keepsHits = keeps; }
    void setMemoryLimit(std::size_t bytes) { _present.settings.memoryLimit = bytes; }
    void setSpawnsOnly(bool only);
    void setHistoryLength(double seconds);

    std::uint32_t seed() const { return settings().seedFor(*compiled()); }

    /// `firstPlaceHash` is as in Settings.
    void setSeed(std::uint32_t seed, std::optional<std::uint32_t> firstPlaceHash = {});

    /// Returns true if the hash changes the seed, in which case a seek must follow.
    bool setPlaceHash(std::uint32_t hash);

    /// With a `time`, each of these takes effect at that moment of the effect, and otherwise now.
    bool setParameter(const std::string& name, double value, std::optional<double> time = {});
    bool trigger(const std::string& action, std::optional<double> time = {});
    bool spawn(const SpawnPoint& point, std::optional<double> time = {});
    void setStopped(bool stopped, std::optional<double> time = {});
    void setWindAt(double time, const osg::Vec3d& wind);

    /// As the host last set them, or as a replay has set them since.
    const ParameterValues& parameters() const { return _recorder.controls().values; }
    std::optional<double> parameter(const std::string& name) const;
    bool isStopped() const { return _recorder.controls().stopTime <= time(); }

    /// Whether the parameters differ from those of the shown particles.
    bool hasNewParameters() const { return parameters() != timeline().parameters(); }

    void setPlacement(const osg::Matrixd& localToWorld) { _recorder.setPlacement(localToWorld); }
    const osg::Matrixd& givenPlacement() const { return _recorder.givenPlacement(); }
    void teleport() { _recorder.teleport(); }
    bool willTeleport() const { return _recorder.willTeleport() || !_recorder.hasStarted(); }

    void setPlacementFunction(PlacementFunction function);
    const PlacementFunction& placementFunction() const { return _record.suppliedPath; }

    void setConditions(const Conditions& conditions) { _recorder.setConditions(conditions); }
    const Conditions& givenConditions() const { return _recorder.givenConditions(); }

    Colliders& colliders() { return _present.colliders; }
    const Colliders& colliders() const { return _present.colliders; }

    /// The box that holds the spawns which have yet to begin in the coming frame, in the node's coordinates.
    osg::BoundingBoxd comingSpawns() const;

    // Moving in time.

    double time() const { return _present.time; }
    bool isReplaying() const { return _recorder.isReplaying(); }
    bool takeDroppedFuture() { return _recorder.takeDroppedFuture(); }

    bool asksForHistory() const { return _recorder.asksForHistory(); }

    /// As InputRecorder::isPastUpdate.
    void setPastUpdate(bool isPast) { _recorder.isPastUpdate = isPast; }

    void advanceTo(double time);

    /// `effort` is the share of the usual number of steps that it may replay.
    void seek(double time, double effort = 1.0);

    /// These two plan an advance and take no step, so that many players can be stepped together; see Replayer.
    /// The first seeks as if the current inputs had always held, apart from those supplied with a time. The second
    /// advances, or seeks if that takes fewer steps. With a `budget`, they may stay behind after a jump.
    void planSeekFromCurrentInputs(double time, WorkBudget* budget);
    void planCatchUp(double time, WorkBudget* budget);

    /// Takes all the steps of the planned advance, and of any rebuild, alone.
    void finishAdvance();

    /// Makes a new player seek to where another's timeline was.
    void seekTo(const Timeline::SeekPoint& point, const osg::Matrixd& localToWorld);

    /// Whether it has no particles, and can have no births until the host gives a command or changes the conditions.
    /// If its births follow travel, it must not move either.
    bool isIdle() const;

    /// Whether it has finished, and need not record its path for commands that may yet be supplied.
    bool isDone() const { return isFinished() && (!asksForHistory() || _record.suppliedPath); }

    /// Advances an idle player, and does nothing but record its path. `time` must not be before time().
    void passIdleTime(double time);

    /// Advances one that is done, and records nothing. Its next advance starts with a jump.
    void passFinishedTime(double time);

    // Results.

    bool isBehind() const { return _replayer.isBehind(); }
    bool isExact() const {
        return _replayer.isExact() && !_recorder.hasLateWaiting() && !isTimeGuessed &&
               !timeline().backend().lacksSupplyAt(time()) && !(_present.marks && _present.marks->isBehind());
    }
    bool isFinished() const { return !isBehind() && timeline().hasDiedOut() && !hasCommandsToCome(); }

    /// How many steps it has ever worked through.
    std::uint64_t stepsTaken() const { return _present.stepsTaken; }

    void forgetHeldEvents() { _recorder.forgetHeldEvents(); }

    /// As InputRecorder::isWaiting and isPaused.
    void setWaiting(bool waits) { _recorder.isWaiting = waits; }
    void setPaused(bool isPaused) { _recorder.isPaused = isPaused; }

    /// Whether the clock that drives it has forgotten the speeds or pauses which led to time().
    bool isTimeGuessed = false;

private:
    bool hasCommandsToCome() const;
    void restart(double time, bool keepsPicture);
    void restartMarks();
    void clearRecord(double time, bool keepsPicture);
    void goBeyondRecord(double time);
    void planAdvance(double time, InputRecorder::Move move, Replayer::Request request);
    void recordInputs(double time, InputRecorder::Move move);
    void forgetOldInputs();

    Present _present;
    Record _record;
    InputRecorder _recorder;
    Replayer _replayer;
    std::int64_t _nextUpkeep = 0; ///< The step at which old inputs are next forgotten.
};

} // namespace osgParticleLesson
