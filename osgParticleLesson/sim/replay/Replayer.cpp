#include "sim/replay/Replayer.h"

#include "kernel/Window.h"
#include "sim/replay/LateSpawns.h"

namespace osgParticleLesson {
namespace {

/// The seconds of a frame that rebuilds may take: while the stand-in is nearly right; during a replay; and when the
/// clock has jumped beyond the record, or there is nothing to show.
constexpr double gentleSeconds = 0.004;
constexpr double briefSeconds = 0.013;
constexpr double longSeconds = 0.25;

/// A stand-in is nearly right if it is within this many seconds of the present.
constexpr double nearSeconds = 0.25;

/// The least steps between checkpoints. A rebuild of no more steps than this is not left to the budget.
constexpr std::int64_t leastSpacing = 4;

/// Checkpoints are kept for commands that are up to this many steps late.
constexpr std::int64_t mostLateness = 128;

/// While commands keep coming late, a rebuild takes them in once in this many frames.
constexpr int framesBetweenLateRebuilds = 12;

} // namespace

void Replayer::reset(std::unique_ptr<Playhead> playhead) {
    _past.reset();
    _shown = std::move(playhead);
    _target = -1;
    _isUnderWay = false;
    _isWindowed.reset();
}

void Replayer::forgetRecord(bool keepsPicture) {
    _past.reset();
    _isUnderWay = false;
    _isWindowed.reset();
    _shown->isValid = false;
    if (keepsPicture) return;
    timeline().restart(_record.milestoneFor(-1), -1);
    _target = -1;
}

void Replayer::setWorldBytes(std::atomic<std::size_t>* bytes) {
    _past.reset();
    _worldBytes = bytes;
}

Replayer::Past& Replayer::past() {
    if (!_past) _past = std::make_unique<Past>(_worldBytes);
    return *_past;
}

std::int64_t Replayer::window() const {
    const CompiledEffect& compiled = _record.compiled();
    const double births =
        timeline().spawns()
            ? std::min(Spawns::findDuration(compiled, timeline().parameters()), 1e9) / compiled.step + 1.0
            : 0.0;
    return _record.longestWindow() + static_cast<std::int64_t>(births);
}

bool Replayer::isWindowed() const {
    if (!_isWindowed) _isWindowed = findWindow(_record.compiled(), timeline().parameters()).isExact;
    return *_isWindowed;
}

bool Replayer::isExact(const Playhead& playhead) const {
    return playhead.isExact(noStep) || (isWindowed() && playhead.isExact(window()));
}

void Replayer::showStop(double stopTime) {
    if (isBehind()) return;
    Controls controls = timeline().controls();
    controls.stopTime = stopTime;
    timeline().setControls(controls);
    _mustReadAgain = true;
}

/// Notes which way the clock is going, and gives up the checkpoints once it has long gone forwards.
void Replayer::followClock(std::int64_t target) {
    _gain = target - std::exchange(_target, target);
    if (_gain < 0) {
        if (++past().reversals == 1) _past->turningStep = target - _gain;
        _past->forwardFrames = 0;
        _past->checkpoints.forgetFrom(target + 1);
    }
    if (!_past || _gain <= 0) return;
    constexpr int framesToEndReversing = 8;
    const int framesKept = _past->lateness > 0 ? 3600 : 600;
    ++_past->framesSinceLate;
    if (++_past->forwardFrames > framesToEndReversing || target >= _past->turningStep) _past->reversals = 0;
    if (_past->forwardFrames > framesKept && !_past->builder) _past.reset();
}

/// Until the rebuild, the shown playhead goes on as if the commands had come now.
void Replayer::takeLateCommands(const Record::Change& change) {
    const bool isFirst = !_past || _past->lateness == 0;
    Past& recent = past();
    recent.isBrief = true;
    if (_shown->step() > _target || _target - change.step >= mostLateness) return;
    recent.lateness = std::max(recent.lateness, _target - change.step + 1);
    recent.forwardFrames = 0;
    _isPutOff = _request.budget && !isFirst && recent.framesSinceLate < framesBetweenLateRebuilds && _gain > 0;
    if (!_isPutOff) recent.framesSinceLate = 0;
    for (const Record::Change::Event& each : change.events) {
        if (each.step > _shown->step()) continue;
        if (each.spawn) timeline().addSpawn(*each.spawn);
        else timeline().addAction(each.action);
    }
    _mustReadAgain = true;
}

void Replayer::takeChange() {
    thread_local Record::Change change;
    _record.takeChange(change);

    // Marks that the record can no longer give are kept as they are.
    if (_present.marks)
        _present.marks->noteChange(
            _record.isWholeAfter(change.step - 1) ? change.step : std::max(change.step, _target + 1), _target);
    if (_past) _past->checkpoints.forgetFrom(change.step);
    if (_past && _past->builder && _past->builder->step() >= change.step) _past->builder.reset();
    if (_shown->step() < change.step) return;
    if (_shown->isValid && addLateSpawns(*_shown, _record, change, window())) return void(++_present.stepsTaken);
    _shown->isValid = false;
    if (_shown->step() >= 0) takeLateCommands(change);
}

void Replayer::plan(const Request& request) {
    const CompiledEffect& compiled = _record.compiled();
    _request = request;
    _isPutOff = false;
    followClock(stepAt(compiled, _present.time));
    if (_record.hasChange()) takeChange();
    Playhead& shown = *_shown;
    shown.timeline.backend().clearHits();
    if (_target < shown.step() && shown.isValid && shown.hasRestedSince(_target)) shown.restAt(_target);
    if (_target < shown.goal() && !shown.hasReachedGoal()) shown.isValid = false;
    if (shown.step() < 0 && !shown.isValid && (request.takesEveryStep || _target - compiled.prewarmSteps <= fewSteps)) {
        const std::int64_t first = compiled.prewarmSteps;
        shown.begin(_record, first > 0 ? planReplay(first) : SeekPlan(), first > 0 ? first : -1);
        _present.colliders.arrive(true);
        _mustReadAgain = false;
        return start(shown, true, nullptr);
    }

    const std::int64_t due = _target - shown.step();
    const bool goesOn = shown.isValid ? due <= fewSteps || request.takesEveryStep
                                      : due <= fewSteps && request.budget && shown.step() >= 0;
    _mustReadAgain = _mustReadAgain || request.isInRecord;
    if (due >= 0 && goesOn) {
        if (std::exchange(_mustReadAgain, false)) shown.readAgain(_record);
        return start(shown, true, nullptr);
    }
    if (request.isInRecord) past().isBrief = true;

    // After a small step back, the clock reaches the shown particles again sooner than a rebuild would end.
    constexpr double mostFramesAwaited = 16.0;
    const double lead = timeline().timeOf(shown.step()) - _present.time;
    _isPutOff = _isPutOff || (request.budget && shown.isValid && due < 0 && lead <= nearSeconds &&
                              lead <= mostFramesAwaited * (_present.time - request.from));
    if (const Playhead* const nearest = _past ? _past->checkpoints.find(_target) : nullptr;
        nearest && _target - nearest->step() <= leastSpacing)
        startRebuild(nullptr);
}

SeekPlan Replayer::planReplay(std::int64_t goal) const {
    const CompiledEffect& compiled = _record.compiled();
    SeekPlan plan = planSeek(compiled, _record.milestoneFor(goal).controls.values, goal,
                             timeline().backend().stepOverhead(), _request.effort);
    if (!plan.isExact) return plan;
    if (timeline().spawns() || _record.changesParameters())
        plan.firstStep = std::min(plan.firstStep, std::max<std::int64_t>(goal - window(), 0));

    // Which births a full pool has dropped depends on all that came before.
    if (plan.firstStep > 0 && _record.overflows.overlaps(plan.firstStep - 1, _target)) {
        plan.isExact = _record.isWhole() && goal < longestWholeReplay;
        plan.firstStep = plan.isExact ? 0 : std::clamp<std::int64_t>(goal - 3 * window(), 0, plan.firstStep);
    }
    plan.firstBirths = plan.firstStep;
    return plan;
}

/// While the clock runs backwards, one replay of a life serves this many steps. It is a power of two.
std::int64_t Replayer::checkpointSpan() const {
    constexpr std::int64_t longest = 1024;
    std::int64_t span = 4 * leastSpacing;
    while (span < longest && (2 * span < window() || !isWindowed())) span *= 2;
    return span;
}

std::int64_t Replayer::lateSpacing() const { return std::max(leastSpacing, _past->lateness / 4); }

/// The first step at which a rebuild from no particles must be right, so that it can leave checkpoints.
std::int64_t Replayer::findGoal() const {
    std::int64_t goal = _target;
    if (isReversing()) {
        goal -= _past->margin;
        if (timeline().backend().canCopy()) goal -= (goal + checkpointOffset()) % checkpointSpan();
    } else if (_past && _past->lateness > 0 && timeline().backend().canCopy()) {
        goal -= _past->lateness + lateSpacing();
    }
    return std::clamp<std::int64_t>(goal, std::min(_record.compiled().prewarmSteps, _target), _target);
}

/// Backwards, the checkpoints are the present's step with its lowest bits cleared, one more at a time. Each level of
/// them costs half a step for each frame. For late commands they are evenly spaced.
void Replayer::offerCheckpoint(const Playhead& playhead) {
    const std::int64_t ahead = _target - playhead.step();
    if (!playhead.isValid || !playhead.hasReachedGoal() || playhead.step() < 0 ||
        !playhead.timeline.backend().canCopy())
        return;
    const std::int64_t number = playhead.step() + checkpointOffset();
    if (isReversing()) {
        if (number % leastSpacing != 0) return;
        const std::int64_t lowestBit = number & -number;
        if (ahead < std::min<std::int64_t>(lowestBit, 2048) || playhead.step() == playhead.goal())
            _past->checkpoints.add(playhead);
    } else if (_past->lateness > 0 && number % lateSpacing() == 0 && ahead <= _past->lateness + lateSpacing()) {
        _past->checkpoints.add(playhead);
        _past->checkpoints.forgetBefore(_target - _past->lateness);
    }
}

double Replayer::allowedSeconds() const {
    if (!_past || !_past->isBrief || !_shown->hasReachedGoal()) return longSeconds;
    const bool isNear = std::abs(timeline().timeOf(_shown->step()) - _present.time) <= nearSeconds;
    return isNear && !isReversing() && _present.time != _request.from ? gentleSeconds : briefSeconds;
}

/// Returns the playhead that is nearest to the present, once it is ready to go on.
Playhead& Replayer::chooseStart() {
    std::unique_ptr<Playhead>& builder = past().builder;
    if (builder && std::max(builder->step(), builder->goal()) > _target) {
        // The clock has run back past it, so the next one aims farther.
        if (isReversing() && !builder->hasReachedGoal())
            _past->margin = std::min<std::int64_t>(2 * _past->margin + 16, 1024);
        builder.reset();
    }
    const Playhead* best = builder.get();
    for (const Playhead* const each : {_past->checkpoints.find(_target), static_cast<const Playhead*>(_shown.get())})
        if (each && each->isValid && each->step() <= _target && (!best || each->step() > best->step())) best = each;

    const bool isNear = best && (_target - best->step() <= fewSteps || (_isUnderWay && std::abs(_gain) <= fewSteps));
    std::optional<SeekPlan> plan;
    const std::int64_t goal = findGoal();
    if (!isNear) plan = planReplay(goal);
    if (plan && best && plan->firstStep <= best->step() + 1 &&
        (isExact(*best) || !plan->isExact || !_record.isWholeAfter(plan->firstStep - 1) || isReversing()))
        plan.reset();
    if (!plan && best == _shown.get()) {
        builder.reset();
        if (std::exchange(_mustReadAgain, false)) _shown->readAgain(_record);
        return *_shown;
    }
    if (!plan && best != builder.get()) builder = best->copy();
    if (!plan && builder) {
        builder->readAgain(_record);
        return *builder;
    }

    const bool needsStandIn = _request.budget && _shown->step() >= 0 && _shown->hasReachedGoal();
    if (!needsStandIn) builder.reset();
    else if (!builder) builder = _shown->makeEmpty();
    Playhead& chosen = needsStandIn ? *builder : *_shown;
    chosen.begin(_record, plan ? *plan : planReplay(goal), goal);
    constexpr std::size_t costOfBeginning = 10000;
    if (_request.budget) _request.budget->charge(costOfBeginning, 1.0, 0.0);
    return chosen;
}

void Replayer::planRebuild() {
    _allowedSeconds = allowedSeconds();
    const bool mustKeepUp = _isUnderWay && _gain >= 0 && _gain <= fewSteps;
    const bool mustWait = _request.budget && !mustKeepUp && _request.budget->hasSpent(_allowedSeconds);
    if (mustWait) _present.colliders.arrive(true);
    else startRebuild(_request.budget);
    _isUnderWay = !mustWait;
}

/// If the shown playhead only has to go on from the last frame, its steps are live, and meet the colliders on their
/// way.
void Replayer::startRebuild(WorkBudget* budget) {
    const std::int64_t last = _shown->isValid && _gain > 0 && !_request.isInRecord ? _target - _gain : noStep;
    Playhead& playhead = chooseStart();
    const bool isLive = &playhead == _shown.get() && playhead.step() == last;
    if (!isLive) _present.colliders.arrive(true);
    start(playhead, isLive, budget);
}

void Replayer::start(Playhead& playhead, bool isLive, WorkBudget* budget) {
    _stepped = &playhead;
    _isLive = isLive;
    _budget = budget;
    _taken = 0;
}

/// Before its goal, a playhead lacks particles that may cause marks.
bool Replayer::leavesMarks(const Playhead& playhead) const {
    return _present.marks && &playhead == _shown.get() && playhead.hasReachedGoal();
}

void Replayer::restUntilPresent(Playhead& playhead) {
    if (leavesMarks(playhead) && playhead.isValid) _present.marks->noteRest(playhead.step(), _target);
    playhead.restAt(_target);
}

std::optional<Step> Replayer::nextStep() {
    while (_stepped) {
        Playhead& playhead = *_stepped;
        const Backend& backend = playhead.timeline.backend();
        if (playhead.timeline.lastOverflow() >= 0 && playhead.isValid)
            _record.overflows.add(playhead.timeline.lastOverflow());
        if (_budget && _taken > 0)
            _budget->charge(backend.count(), findStepWeight(_record.compiled()), backend.deferredSeconds());

        // A rebuild takes at least one step more than its clock has gained.
        const std::int64_t fewest = _gain >= 0 && _gain <= fewSteps ? _gain + 1 : 1;
        if (playhead.step() >= _target || (_budget && _taken >= fewest && _budget->hasSpent(_allowedSeconds))) break;
        ++_taken;
        if (_past) offerCheckpoint(playhead);
        if (_record.compiled().emitters.empty() || (backend.skipsEmptySteps() && playhead.timeline.hasDiedOut() &&
                                                    !_record.hasCommandsAfter(playhead.step()))) {
            restUntilPresent(playhead);
            continue;
        }
        ++_present.stepsTaken;
        std::optional<double> share;
        if (_isLive && playhead.step() >= _target - _gain)
            share = shareOfAdvance(_record.compiled(), playhead.step() + 1, _request.from, _present.time);
        MarkSink* const marks =
            leavesMarks(playhead) ? _present.marks->enterStep(playhead.step() + 1, playhead.isValid) : nullptr;
        const Step step =
            playhead.enterNextStep(_record, share, _request.keepsHits && &playhead == _shown.get(), marks);
        if (_request.isInRecord && step.number <= _record.lastColliderChange) playhead.noteWrongStep();
        if (share && !_record.compiled().colliders.empty()) _present.colliders.passStep(*share);
        return step;
    }
    if (_stepped) endSteps();
    return std::nullopt;
}

void Replayer::endSteps() {
    Playhead& playhead = *std::exchange(_stepped, nullptr);
    if (_isLive) _present.colliders.arrive(false);
    if (playhead.step() != _target) return;
    playhead.lookAhead(_record, _present.time);
    if (!playhead.isValid) return;
    _isUnderWay = false;
    if (!_past) return;
    if (&playhead != _shown.get()) _shown = std::move(_past->builder);
    _past->builder.reset();
    _past->isBrief = false;
    if (!_isLive) _mustReadAgain = false;
}

void Replayer::rest() {
    _gain = 0;
    _target = stepAt(_record.compiled(), _present.time);
    _past.reset();
    restUntilPresent(*_shown);
    if (!_record.compiled().colliders.empty()) _present.colliders.arrive(true);
    timeline().backend().clearHits();
}

} // namespace osgParticleLesson
