#pragma once

#include "collision/Colliders.h"
#include "kernel/Analysis.h"
#include "kernel/Schedule.h"
#include "sim/ActionQueue.h"
#include "sim/Backend.h"
#include "sim/EmitterPath.h"
#include "sim/RecentParameters.h"
#include "sim/Settings.h"
#include "sim/Spawns.h"
#include "sim/replay/History.h"
#include "sim/replay/SeekPlanner.h"
#include "sim/replay/WorkBudget.h"

namespace osgParticleLesson {

/// The latest time that a timeline reaches, in seconds: about 3,000 years. Step numbers stay exact in a double up to
/// here.
inline constexpr double latestTime = 1e11;

/// The private side of a Simulation. It turns times into fixed steps, works out each step's inputs and births, and has
/// a Backend move the particles. Simulation.h has the contracts of the functions that the two share.
/// TimelineHistory.cpp has those that keep and follow the History.
class Timeline : public slabs::Allocated {
public:
    /// All that a seek depends on, apart from the effect and the placement.
    struct SeekPoint {
        double time = 0.0;
        std::uint32_t seed = 0;
        ParameterValues parameters;
        Colliders colliders;
        Conditions conditions;
        double stopTime = never;
        bool spawnsOnly = false;
    };

    Timeline(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend);

    /// Starts again with another effect or back end. It keeps its settings, placement and colliders, and the seek that
    /// follows runs its latest actions again. With a variant of the same effect it keeps its history too.
    void replace(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend);

    /// Takes a timeline that has been replaced back to `time`. See seek() for the rest.
    void resumeAt(double time, double effort, WorkBudget* budget);

    const std::shared_ptr<const CompiledEffect>& compiled() const { return _compiled; }
    const Backend& backend() const { return *_backend; }

    Backend& backend() { return *_backend; }

    // What the host sets.

    const Settings& settings() const { return _settings; }
    /// Replaces all settings, and starts again.
    void setSettings(const Settings& settings);

    /// Keeps the value of a parameter that the effect cannot take while it has errors.
    void keepParameter(const std::string& name, double value) { _settings.parameters[name] = value; }
    void setKeepsHits(bool keeps) { _settings.keepsHits = keeps; }

    void setMemoryLimit(std::size_t bytes) { _settings.memoryLimit = bytes; }

    std::uint32_t seed() const {
        if (!_settings.seed && _compiled->seedsFromPlace) return _compiled->seed + _settings.placeHash;
        return _settings.seed.value_or(_compiled->seed) +
               hashMix(_settings.placeHash - _settings.firstPlaceHash.value_or(_settings.placeHash));
    }

    /// `firstPlaceHash` is as in Settings.
    void setSeed(std::uint32_t seed, std::optional<std::uint32_t> firstPlaceHash = {});

    /// Returns true if the hash changes the seed, in which case a seek must follow.
    bool setPlaceHash(std::uint32_t hash);

    const ParameterValues& parameters() const { return _values; }
    /// With a `time`, each of these four takes effect at that moment of the effect, and otherwise now.
    bool setParameter(const std::string& name, double value, std::optional<double> time = {});
    bool trigger(const std::string& action, std::optional<double> time = {});
    bool spawn(const SpawnPoint& point, std::optional<double> time = {});
    void setStopped(bool stopped, std::optional<double> time = {});

    /// The parameter's value as the host last set it, or as a replay has set it since. Nothing for an unknown name.
    std::optional<double> parameter(const std::string& name) const;

    void setSpawnsOnly(bool only);
    void setHistoryLength(double seconds);
    void setPlacementFunction(PlacementFunction function);
    PlacementFunction placementFunction() const { return _history ? _history->suppliedPath : nullptr; }
    bool hasPlacementFunction() const { return _history && _history->suppliedPath; }

    /// Whether a parameter has changed since the last advance.
    bool hasNewParameters() const { return _values != _appliedValues; }

    const EmitterPath& path() const { return _path; }
    void setPlacement(const osg::Matrixd& localToWorld);
    const osg::Matrixd& givenPlacement() const { return present() ? present()->placement : _path.next(); }
    void teleport() { _path.teleport(); }

    /// The host's placement at time(), and its inverse. The path differs from it while a record is followed.
    const osg::Matrixd& nodeToWorld() const { return present() ? present()->placement : _path.atTime(); }
    const osg::Matrixd& worldToNode() const { return present() ? present()->inverse : _path.inverseAtTime(); }

    const Conditions& conditions() const { return _conditions; }
    void setConditions(const Conditions& conditions);

    /// The conditions that the host last gave, which differ from conditions() during a replay.
    const Conditions& givenConditions() const { return isReplaying() ? present()->conditions : _conditions; }

    Colliders& colliders() { return _colliders; }
    const Colliders& colliders() const { return _colliders; }

    bool isStopped() const { return _stopTime != never; }

    // Moving in time.

    double time() const { return _time; }
    bool isExact() const { return _isExact && !_isBehind; }

    /// Whether it is before the latest moment that it has played, and follows its record.
    bool isReplaying() const { return _history && _history->end; }

    /// Whether the host has asked for a history, or supplied one.
    bool asksForHistory() const { return _settings.historyLength > 0.0 || (_history && _history->hasSupplied); }

    /// Whether a budget has run out before the steps up to time() were taken. The next advance goes on with them.
    bool isBehind() const { return _isBehind; }

    void advanceTo(double time);

    /// `effort` is the share of the usual number of steps that it may replay. With a `budget`, it may stay behind.
    void seek(double time, double effort = 1.0, WorkBudget* budget = nullptr);

    /// These two plan an advance and take no step, so that many timelines can be stepped together; see nextStep().
    /// The first seeks as if the current inputs had always held, apart from those supplied with a time. The second
    /// advances, or seeks if that takes fewer steps. With a `budget`, they may stay behind after a jump.
    void planSeekFromCurrentInputs(double time, WorkBudget* budget);
    void planCatchUp(double time, WorkBudget* budget);

    /// Sets the inputs of the planned advance's next step, which the back end must take before the next call. Returns
    /// nothing once the advance has ended.
    std::optional<Step> nextStep();

    /// Takes all the steps of the planned advance, alone.
    void finishAdvance();

    /// Advances an effect that has finished, at no cost. Its next advance starts with a jump.
    void idleUntil(double time);

    /// Whether it has no particles, and can have no births until the host gives a command or changes the conditions.
    /// If its births follow travel, it must not move either.
    bool isIdle() const;

    /// Advances an idle timeline, and does nothing but record its path. `time` must not be before time().
    void passIdleTime(double time);

    /// Call after passIdleTime(), before any other advance.
    void endIdling();

    SeekPoint seekPoint() const {
        return {_time, seed(), _values, _colliders, _conditions, _stopTime, _settings.spawnsOnly};
    }

    /// Makes a new timeline seek to where another was.
    void seekTo(const SeekPoint& point, const osg::Matrixd& localToWorld);

    // Results.

    bool isFinished() const { return !_isBehind && hasDiedOut() && !hasCommandsToCome(); }

    /// Whether its births go on for ever, as things stand.
    bool isEndless() const { return lastBirth() == never; }

    std::uint64_t born() const { return _bornBeforeRestart + _backend->totals().births; }

    /// Whether an emitter has dropped a birth within the last second.
    bool hasLatelyOverflowed(std::size_t emitter) const {
        const std::int64_t last = _emitters[emitter].lastOverflow;
        return last >= 0 && last <= _step && timeOf(_step) - timeOf(last) <= 1.0;
    }

    /// How many steps it has ever worked through.
    std::uint64_t stepsTaken() const { return _stepsTaken; }

    /// How far from its position one of an emitter's particles can be drawn, given the parameters of its life.
    const Reach& reach(std::size_t emitter) const { return _reaches[emitter]; }

    bool hasDefaultParameters() const { return _hasDefaultParameters; }

    /// Whether its parameters have held for as long as a particle lives, so that the cloud has its lasting shape.
    bool hasSettled() const;

    /// Holds what the last frame draws of an emitter; see Backend::bound().
    osg::BoundingBoxd bound(std::size_t emitter) const { return _backend->bound(*this, emitter); }

    /// The inputs with which render kernels show the last step as it is.
    Inputs inputsAtLastStep() const;

    /// The share of a step by which time() is past the last one.
    double lead() const;

    /// Fills a frame for time(), but for its particles, which the back end adds.
    void describe(Frame& frame) const;

    // For the back end.

    /// The inputs of the step that is being taken, or else of the last one.
    const Inputs& inputs() const { return _inputs; }
    const Schedule& schedule(std::size_t emitter) const { return _emitters[emitter].schedule; }

    /// Whether an emitter's dead refills are born again in that step.
    bool refillsIn(std::size_t emitter, std::int64_t step) const {
        return _conditions.isPlaced && schedule(emitter).refillsIn(step);
    }

    /// Whether the back end must keep this step's hits. A replay keeps none.
    bool keepsHits() const { return _settings.keepsHits && !_replay; }

    /// The seconds from the effect's start to the end of a step.
    double timeOf(std::int64_t step) const;

    /// Appends an emitter's births in the step that is being taken. Call it once for each emitter.
    void takeBirths(std::size_t emitter, const Step& step, std::vector<Births>& births);

    /// Appends an emitter's births between the last step and time(), and changes nothing.
    void previewBirths(std::size_t emitter, std::vector<Births>& births) const;

    /// How many copies of the effect may have particles: its own, and one for each spawn.
    std::size_t copies() const {
        return std::max<std::size_t>((_settings.spawnsOnly ? 0 : 1) + (_spawns ? _spawns->aliveCount() : 0), 1);
    }
    const Spawns* spawns() const { return _spawns.get(); }

    /// The most steps from a birth to the last death among its descendants.
    std::int64_t longestWindow() const { return _longestWindow; }

    /// The share of a trigger's children that are born. Thinning that their parents have had counts for them too.
    double childShare(const Trigger& trigger, std::size_t target) const;

    /// Records that the emitter has dropped a birth in this step for lack of room.
    void noteOverflow(std::size_t emitter) { _emitters[emitter].lastOverflow = _lastOverflow = _step; }

    /// Turns one of the wiring's switches, from the next step on.
    void turn(std::size_t switchIndex, bool on);

    /// Ends all births for a trigger. Unlike a stop by the host, it lasts only until the next restart.
    void halt();

    /// Whether the step that is being taken ends after a halt or a stop.
    bool hasEndedBirths() const { return _isHalted || timeOf(_step) > _stopTime; }

private:
    struct Emitter {
        Schedule schedule;
        std::int64_t lastOverflow = -1;
    };

    /// An advance that has been planned.
    struct Advance {
        double time = 0.0;
        std::int64_t target = 0; ///< The step that holds `time`.
        WorkBudget* budget = nullptr;
        std::int64_t fewestSteps = 0; ///< Those that it takes even when the budget is spent.
        std::int64_t taken = 0;
        std::vector<Command> afterwards{}; ///< Commands to give once it has ended.
    };

    std::int64_t stepAt(double time) const;
    double shareOfAdvance(std::int64_t step, double time) const;
    std::int64_t dueStep() const { return _isBehind ? stepAt(_time) : _step; }
    double lastBirth() const;
    bool hasDiedOut() const;
    void applyParameters();
    void findReaches();
    void applyStop();
    void restartAfter(std::int64_t step);
    void prepareStep(double share);
    void recordPath(const osg::Matrixd& start);
    Step enterStep(std::int64_t step);
    std::optional<Step> enterNextStep();
    void planSteps(double time, WorkBudget* budget = nullptr, std::int64_t fewestSteps = 1);
    void endSteps();
    void planAdvanceTo(double time);
    void planSeekTo(double time, double effort, WorkBudget* budget);
    void beginReplay(const SeekPlan& plan);
    void seekAfresh(double time, double effort, WorkBudget* budget);
    void applyConditions(const Conditions& conditions);
    void beginSpawns();

    // These are in TimelineHistory.cpp.
    const History::Present* present() const { return _history && _history->present ? &*_history->present : nullptr; }
    bool hasCommandsToCome() const {
        return _history && (_history->played < _history->commands.size() || !_history->unresolved.empty());
    }
    bool followsPathIn(std::int64_t step) const {
        return _history && (_history->suppliedPath || (_history->end && step <= _history->end->step));
    }
    History& history();
    [[nodiscard]] std::vector<Command> forgetHistory();
    void give(Command command, std::optional<double> time);
    void giveAgain(const std::vector<Command>& commands);
    void carryOut(const Command& command, bool isRecorded);
    void carryOutRecorded(double time);
    void noteInput();
    void addCheckpoint();
    void keepHistory();
    std::int64_t replayedSteps() const;
    osg::Matrixd recordedPlacement(std::int64_t step) const;
    osg::Matrixd recordedPlacementAt(double time) const;
    bool isOnRecordedPath(double time) const;
    void followRecordedPath();
    void holdRecord();
    void leaveRecord();
    void compareWithRecord(double time);
    void beginAdvance(double time);
    void endAdvance(double time);
    SeekPlan planReplay(std::int64_t target, double effort) const;
    void restore(std::int64_t step);
    void skipStepsTo(std::int64_t step);
    void beginRecordedReplay(const SeekPlan& plan, double time);
    void replayTo(double time, double effort, WorkBudget* budget);
    void goBack(double time, WorkBudget* budget);

    /// The first and the last step in which something happened.
    struct StepRange {
        void add(std::int64_t step) {
            first = std::min(first, step);
            last = std::max(last, step);
        }
        bool overlaps(std::int64_t after, std::int64_t upTo) const { return first <= upTo && last > after; }

        std::int64_t first = std::numeric_limits<std::int64_t>::max();
        std::int64_t last = -1;
    };

    std::shared_ptr<const CompiledEffect> _compiled;
    std::unique_ptr<Backend> _backend;
    slabs::Vector<Emitter> _emitters;
    Inputs _inputs;

    std::int64_t _step = -1; ///< The last one taken. Step 0 takes no time, and holds the first births.
    double _time = 0.0;
    double _stopTime = never;
    bool _isHalted = false;
    bool _isExact = true;
    bool _isBehind = false;
    bool _hasDefaultParameters = true;
    std::optional<Advance> _advance;
    std::optional<SeekPlan> _replay; ///< What is left of the replay that is under way.
    std::uint64_t _stepsTaken = 0;
    std::uint64_t _bornBeforeRestart = 0; ///< The births that the last seek passed over.

    ParameterValues _values;
    ParameterValues _appliedValues; ///< The parameter values that the inputs and the schedules have.
    std::unique_ptr<RecentParameters> _recentParameters; ///< Null while they have always been the default ones.
    slabs::Vector<Reach> _ownReaches;
    const Reach* _reaches = nullptr; ///< Its own, or the effect's for the default parameters.
    ActionQueue _actions;
    Conditions _conditions;
    EmitterPath _path;
    Colliders _colliders;
    Settings _settings;
    std::unique_ptr<History> _history; ///< Null until an input changes.
    std::unique_ptr<Spawns> _spawns;   ///< Null unless the effect is compiled for spawns.
    std::int64_t _longestWindow = 0;
    std::int64_t _lastOverflow = -1;
    StepRange _recorded;   ///< The steps whose inputs went into the history.
    StepRange _unrecorded; ///< The steps with inputs that no history keeps, such as a collider's movement.
};

} // namespace osgParticleLesson
