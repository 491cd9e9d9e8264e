#pragma once

#include "sim/replay/Checkpoints.h"
#include "sim/replay/WorkBudget.h"

namespace osgParticleLesson {

/// Brings a simulation's particles to the present, by the least work.
///
/// Usually the *shown* playhead takes the steps that are due. If it is ahead of the present, far behind, or has missed
/// a command, the right state is *rebuilt*, from a checkpoint or from no particles. Under a budget that may take many
/// frames, so a second playhead does it, and the shown one stands in meanwhile.
class Replayer {
public:
    /// A gap of up to this many steps counts as a slow frame, and not as a jump. An effect that keeps up with real time
    /// takes them in under a second.
    static constexpr std::int64_t fewSteps = 48;

    struct Request {
        double from = 0.0;           ///< The present's time before this advance.
        bool takesEveryStep = false; ///< Whether even a long way forwards is played, and not sought.
        bool keepsHits = true;
        bool isInRecord = false; ///< Whether either end of the advance is before the record's end.
        double effort = 1.0;     ///< As in planSeek().
        WorkBudget* budget = nullptr;
    };

    /// `record` and `present` must outlive it.
    Replayer(std::unique_ptr<Playhead> playhead, Record& record, Present& present)
        : _record(record), _present(present), _shown(std::move(playhead)) {}

    /// Starts again with that playhead.
    void reset(std::unique_ptr<Playhead> playhead);

    /// Call when the record has been cleared. Without `keepsPicture`, the particles go at once.
    void forgetRecord(bool keepsPicture);

    /// Forgets its checkpoints and any rebuild, and counts later ones there; see Checkpoints.
    void setWorldBytes(std::atomic<std::size_t>* bytes);

    const Timeline& timeline() const { return _shown->timeline; }
    Timeline& timeline() { return _shown->timeline; }

    /// The second playhead's timeline, or null.
    Timeline* rebuilt() const { return _past && _past->builder ? &_past->builder->timeline : nullptr; }

    /// Call when the present has moved. It plans the steps that are taken at once; see nextStep().
    void plan(const Request& request);

    /// Whether, once those are taken, a rebuild is due. planRebuild() then plans as much of it as the budget allows.
    bool needsRebuild() const { return isBehind() && !_isPutOff; }
    void planRebuild();

    /// Enters the next planned step, which the back end of stepped() must take before the next call. Returns nothing
    /// once the plan has ended.
    std::optional<Step> nextStep();
    Timeline& stepped() const { return _stepped->timeline; }

    /// Moves a timeline that is idle or has died out to the present.
    void rest();

    /// Whether the shown particles are not yet those of the present.
    bool isBehind() const { return _shown->step() != _target || !(_shown->isValid || _target < 0); }
    bool isExact() const { return !isBehind() && isExact(*_shown); }

    /// How many steps a windowed effect's particles depend on.
    std::int64_t window() const;

    /// Whether the particles depend on no earlier steps than those.
    bool isWindowed() const;

    /// The steps by which a playhead with no particles gets those of the step `goal`.
    SeekPlan planReplay(std::int64_t goal) const;

    /// Shows a stop or a resume before it is recorded.
    void showStop(double stopTime);

private:
    /// What only a simulation that has lately gone back in time, or had a late command, needs.
    struct Past {
        explicit Past(std::atomic<std::size_t>* worldBytes) : checkpoints(worldBytes) {}

        std::unique_ptr<Playhead> builder;
        Checkpoints checkpoints;
        int reversals = 0;            ///< Moves back, since the clock last went forwards for a while.
        std::int64_t turningStep = 0; ///< Where the first of those began.
        int forwardFrames = 0;        ///< Since it last went back, or a command was late.
        int framesSinceLate = 0;      ///< Since a late command last caused a rebuild.
        std::int64_t lateness = 0;    ///< The most steps by which a command has lately been late.
        std::int64_t margin = 0;      ///< How far beyond the present a rebuild aims, while the clock runs backwards.
        bool isBrief = false;         ///< Whether the frames of the rebuild must be short.
    };

    Past& past();
    bool isReversing() const { return _past && _past->reversals > 1; }
    bool isExact(const Playhead& playhead) const;
    void followClock(std::int64_t target);
    void takeChange();
    void takeLateCommands(const Record::Change& change);
    std::int64_t checkpointSpan() const;
    std::int64_t lateSpacing() const;

    /// It is added to steps, so that the simulations of a crowd leave their checkpoints in different frames.
    std::int64_t checkpointOffset() const { return hashMix(timeline().seed() + _present.settings.placeHash) % 4096; }

    std::int64_t findGoal() const;
    double allowedSeconds() const;
    Playhead& chooseStart();
    void startRebuild(WorkBudget* budget);
    void start(Playhead& playhead, bool isLive, WorkBudget* budget);
    void offerCheckpoint(const Playhead& playhead);
    bool leavesMarks(const Playhead& playhead) const;
    void restUntilPresent(Playhead& playhead);
    void endSteps();

    Record& _record;
    Present& _present;
    std::unique_ptr<Playhead> _shown;
    std::unique_ptr<Past> _past;
    std::atomic<std::size_t>* _worldBytes = nullptr;
    std::int64_t _target = -1; ///< The step that holds the present.
    std::int64_t _gain = 0;    ///< By how many steps that last moved.
    Request _request;

    // The plan that nextStep() follows.
    Playhead* _stepped = nullptr;
    WorkBudget* _budget = nullptr;
    double _allowedSeconds = 0.0;
    std::int64_t _taken = 0;
    bool _isLive = false;

    bool _isUnderWay = false; ///< Whether a rebuild has taken steps, and has more to take.
    bool _isPutOff = false;
    bool _mustReadAgain = false;
    mutable std::optional<bool> _isWindowed;
};

} // namespace osgParticleLesson
