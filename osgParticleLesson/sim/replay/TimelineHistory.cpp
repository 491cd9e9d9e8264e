#include "kernel/Window.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {
namespace {

/// How far back a clock can go unless the host asks for more, in seconds.
constexpr double usualHistory = 1.0;

/// A replay passes over up to this many seconds of inputs before its first step.
constexpr double checkpointInterval = 0.5;

/// Unless the host has asked for a history, it holds no more placements and commands than this.
constexpr std::size_t mostInputs = 36000;

/// The largest difference between the origins, and between the axes.
std::pair<double, double> findGaps(const osg::Matrixd& one, const osg::Matrixd& other) {
    double turn = 0.0;
    for (int index = 0; index < 9; ++index)
        turn = std::max(turn, std::abs(one(index / 3, index % 3) - other(index / 3, index % 3)));
    return {(one.getTrans() - other.getTrans()).length(), turn};
}

} // namespace

History& Timeline::history() {
    if (!_history) _history = std::make_unique<History>();
    return *_history;
}

void Timeline::setHistoryLength(double seconds) {
    if (seconds >= 0.0) _settings.historyLength = std::min(seconds, latestTime);
}

void Timeline::setPlacementFunction(PlacementFunction function) {
    if (!function && !hasPlacementFunction()) return;
    const std::vector<Command> waiting = forgetHistory();
    History& record = history();
    if (record.present) _path.jumpTo(record.present->placement);
    record.present.reset();
    record.suppliedPath = std::move(function);
    record.hasSupplied = true;
    record.isStale = _step >= 0;
    if (record.suppliedPath) record.present = {_path.next(), osg::Matrixd::inverse(_path.next()), _conditions};
    giveAgain(waiting);
}

/// Makes the current inputs stand for the whole past, apart from those supplied with a time. It takes out and returns
/// the actions and spawns that still wait for their step, which belong to the moment that the timeline goes on from.
std::vector<Command> Timeline::forgetHistory() {
    _recorded = _unrecorded = {};
    _lastOverflow = -1;
    if (!_history) return {};
    const std::unique_ptr<History> old = std::move(_history);
    if (old->present) _path.jumpTo(old->present->placement);
    if (old->end) {
        _values = _settings.valuesFor(*_compiled);
        applyConditions(old->present->conditions);
    }
    std::vector<Command> waiting;
    for (std::size_t index = 0; index < old->played && !old->end; ++index)
        if (const Command& each = old->commands[index]; each.isEvent() && !each.isSupplied && each.step > _step)
            waiting.push_back(each);
    for (Command& each : old->unresolved) {
        each.time = _time;
        if (each.isEvent()) waiting.push_back(each);
        else carryOut(each, false);
    }
    _actions.forgetNew();
    if (_spawns) _spawns->forgetWaiting();
    if (!old->hasSupplied) return waiting;

    // Supplied commands are played again from the start, so what they have set must go.
    _values = _settings.valuesFor(*_compiled);
    History& record = history();
    record.hasSupplied = true;
    record.suppliedPath = old->suppliedPath;
    if (record.suppliedPath) record.present = old->present;
    for (std::size_t index = 0; index < old->commands.size(); ++index) {
        if (!old->commands[index].isSupplied) continue;
        record.commands.append() = old->commands[index];
        if (record.commands.back().kind == Command::Kind::Stop) _stopTime = never;
    }
    applyStop();
    return waiting;
}

void Timeline::giveAgain(const std::vector<Command>& commands) {
    for (const Command& each : commands) give(each, {});
}

void Timeline::planSeekFromCurrentInputs(double time, WorkBudget* budget) {
    giveAgain(forgetHistory());
    planSeekTo(time, 1.0, budget);
}

/// Takes a command from the host. One with a `time` goes into the record. One without is carried out now or, during a
/// replay, held until it can be compared with the record.
void Timeline::give(Command command, std::optional<double> time) {
    command.time = std::clamp(time.value_or(_time), 0.0, latestTime);
    command.step = stepAt(command.time) + 1;
    command.isSupplied = time.has_value();
    command.until = time ? command.time : -1.0;
    if (time) {
        noteInput();
        History& record = history();
        record.isStale = record.addSupplied(command, _step) || record.isStale;
    } else if (isReplaying()) {
        // The command's time is not known until the next advance.
        std::vector<Command>& all = _history->unresolved;
        const auto isReplaced = [&](const Command& each) { return !each.isEvent() && each.setsSameAs(command); };
        all.erase(std::remove_if(all.begin(), all.end(), isReplaced), all.end());
        all.push_back(std::move(command));
    } else {
        // What is set before the first step is how the effect starts.
        if (_step >= 0 || command.isEvent()) {
            noteInput();
            history().addPlayed(command);
        }
        carryOut(command, false);
    }
}

/// Applies a command. `isRecorded` tells whether it comes from the record, as opposed to straight from the host.
void Timeline::carryOut(const Command& command, bool isRecorded) {
    Conditions conditions = _conditions;
    const bool isTooOld = isRecorded && command.step <= _step;
    switch (command.kind) {
    case Command::Kind::Parameter: _values[command.index] = command.value.x(); return;
    case Command::Kind::Wind: conditions.wind = command.value; break;
    case Command::Kind::Quality: conditions.quality = command.value.x(); break;
    case Command::Kind::Placed: conditions.isPlaced = command.value.x() != 0.0; break;
    case Command::Kind::Stop:
        if (isStopped() != (command.value.x() != 0.0))
            _stopTime = isStopped() ? never : _step < 0 && !isRecorded ? -never : command.time;
        return applyStop();
    case Command::Kind::Action:
        if (!isRecorded) _actions.add(command.index);
        else if (!isTooOld) _actions.addAt(command.index, timeOf(command.step) - _compiled->step / 2.0);
        return;
    case Command::Kind::Spawn:
        if (_spawns && isTooOld) _spawns->skip();
        else if (_spawns) _spawns->add(command.spawn, isRecorded ? command.step : stepAt(_time) + 1);
        return;
    }
    applyConditions(conditions);
}

/// Carries out the record's commands for the next step, as far as they came before `time`.
void Timeline::carryOutRecorded(double time) {
    History& record = *_history;
    for (; record.played < record.commands.size(); ++record.played) {
        const Command& next = record.commands[record.played];
        if (next.step > _step + 1 || (next.step > _step && next.time >= time)) break;
        carryOut(next, true);
    }
    applyParameters();
}

/// Call it before an input changes, so that the history has a checkpoint from before the change.
void Timeline::noteInput() {
    if (_step < 0) return;
    _recorded.add(_step + 1);
    if (history().checkpoints.empty()) addCheckpoint();
}

void Timeline::addCheckpoint() {
    History& record = *_history;
    const bool isFirst = record.checkpoints.empty();
    const bool isStart = _step < 0 || (isFirst && record.suppliedPath) || (isFirst && record.isStale);
    if (isFirst) record.path.start(_path.atStep());
    History::Checkpoint& checkpoint = record.checkpoints.append();
    checkpoint.step = isStart ? -1 : _step;
    checkpoint.commandsBefore = isFirst ? 0 : record.forgotten + record.played;
    checkpoint.values = isStart ? _values : _appliedValues;
    checkpoint.conditions = _conditions;
    checkpoint.stopTime = _stopTime;
    checkpoint.spawnCount = _spawns && !isStart ? _spawns->count : 0;
    checkpoint.progress.clear();
    for (std::size_t index = 0; index < _emitters.size() && !isStart; ++index)
        checkpoint.progress.insert(checkpoint.progress.end(), schedule(index).progress().begin(),
                                   schedule(index).progress().end());
}

/// How many steps a windowed effect's particles depend on.
std::int64_t Timeline::replayedSteps() const {
    const double births =
        _spawns ? std::min(Spawns::findDuration(*_compiled, _values), 1e9) / _compiled->step + 1.0 : 0.0;
    return _longestWindow + static_cast<std::int64_t>(births);
}

/// Now and then adds a checkpoint, and forgets what is too old.
void Timeline::keepHistory() {
    History& record = *_history;
    const auto interval = static_cast<std::int64_t>(std::ceil(checkpointInterval / _compiled->step));
    if (_step < record.nextUpkeep || _isBehind) return;

    // An event that waits for its step would be in neither the checkpoint nor the commands after it.
    if (record.played > 0 && record.commands[record.played - 1].step > _step) return;
    record.nextUpkeep = _step + interval;
    const History::Checkpoint& last = record.checkpoints.back();
    const bool hasTravelled =
        _compiled->birthsFollowTravel && (record.suppliedPath || record.path.nextMoveAfter(last.step) <= _step);
    if (_step > last.step && (hasTravelled || last.commandsBefore < record.forgotten + record.played)) addCheckpoint();

    std::int64_t oldest =
        stepAt(std::max(_time - std::max(_settings.historyLength, usualHistory), 0.0)) - replayedSteps() - 2;
    const bool isCrowded = _settings.historyLength == 0.0 && record.path.size() + record.commands.size() > mostInputs;
    if (isCrowded) oldest = std::max({oldest, _step - static_cast<std::int64_t>(mostInputs) / 2});
    // This allocates, so it is done at the first upkeep, and not in some later frame of a steady effect.
    if (!record.isWindowed) record.isWindowed = findWindow(*_compiled, _values).isExact;
    if (oldest < 0) return;

    // Other effects are played again from their start, for as long as a seek could.
    const bool needsStart = (!*record.isWindowed || _lastOverflow > oldest) && record.lostUntil < 0 && !isCrowded;
    if (!needsStart || !planSeek(*_compiled, _values, _step, _backend->stepOverhead(), 1.0).isExact)
        record.forgetBefore(oldest, _compiled->birthsFollowTravel);
}

osg::Matrixd Timeline::recordedPlacement(std::int64_t step) const {
    return _history->suppliedPath ? recordedPlacementAt(timeOf(step)) : _history->path.endOf(step);
}

osg::Matrixd Timeline::recordedPlacementAt(double time) const {
    if (_history->suppliedPath) return _history->suppliedPath(time);
    const History::End& end = *_history->end;
    const std::int64_t step = std::min(stepAt(time), end.step);
    const double span = step == end.step ? end.time - timeOf(step) : _compiled->step;
    const osg::Matrixd start = _history->path.jumpBefore(step + 1).value_or(recordedPlacement(step));
    const double share = span > 0.0 ? std::clamp((time - timeOf(step)) / span, 0.0, 1.0) : 1.0;
    return share < 1e-6 ? recordedPlacement(step)
                        : between(start, step == end.step ? end.placement : recordedPlacement(step + 1), share);
}

/// Whether the host's placement matches the record at `time`. The record joins its steps with straight lines, so the
/// tolerance grows with the path's curvature.
bool Timeline::isOnRecordedPath(double time) const {
    constexpr double tolerance = 0.01;
    const double reach = std::min({0.1, time, _history->end->time - time});
    const osg::Matrixd recorded = recordedPlacementAt(time);
    const auto [bend, swerve] =
        findGaps(recorded, between(recordedPlacementAt(time - reach), recordedPlacementAt(time + reach), 0.5));
    const auto [gap, turn] = findGaps(recorded, _history->present->placement);
    return gap <= tolerance + bend && turn <= tolerance + swerve;
}

/// Sets the next step's placement from the record.
void Timeline::followRecordedPath() {
    if (_step < 0) _path.jumpTo(recordedPlacement(0));
    if (const std::optional<osg::Matrixd> start = _history->path.jumpBefore(_step + 1)) _path.jumpTo(*start);
    _path.moveTo(recordedPlacement(_step + 1));
    prepareStep(1.0);
}

/// Marks the current moment as the record's end, before the timeline goes to another time.
void Timeline::holdRecord() {
    History& record = history();
    if (record.checkpoints.empty()) addCheckpoint();
    if (record.end) return;
    record.end = {_time, _step, _path.atTime()};
    if (!record.present) record.present = {_path.next(), osg::Matrixd::inverse(_path.next()), {}};
    record.present->conditions = _conditions;
    record.present->hasMoved = _path.next() != _path.atTime();
    record.present->wasElsewhere = false;
}

/// Ends a replay at the record's end, from where the host's inputs count again.
void Timeline::leaveRecord() {
    History& record = *_history;
    const History::End end = *std::exchange(record.end, std::nullopt);
    if (record.suppliedPath) return;
    _time = end.time;
    _path.moveTo(end.placement);
    _path.setNext(record.present->placement);
    if (record.present->wasElsewhere) _path.jump();
    record.present.reset();
}

/// Decides whether what the host has said since the last advance repeats the record, or replaces its future.
void Timeline::compareWithRecord(double time) {
    History& record = *_history;
    if (!record.end && record.unresolved.empty()) return;
    const bool isWithin = record.end && time < record.end->time;
    const bool isElsewhere = isWithin && !record.suppliedPath && !isOnRecordedPath(time);
    bool differs = isElsewhere && record.present->hasMoved;

    std::vector<Command> news;
    for (const Command& each : std::exchange(record.unresolved, {})) {
        const std::array<osg::Vec3d, 5> settings{
            osg::Vec3d(each.kind == Command::Kind::Parameter ? _values[each.index] : 0.0, 0.0, 0.0), _conditions.wind,
            osg::Vec3d(_conditions.quality, 0.0, 0.0), osg::Vec3d(_conditions.isPlaced ? 1.0 : 0.0, 0.0, 0.0),
            osg::Vec3d(isStopped() ? 1.0 : 0.0, 0.0, 0.0)};
        const osg::Vec3d current = each.isEvent() ? osg::Vec3d() : settings.at(static_cast<std::size_t>(each.kind));
        if (!record.end || !record.findRepeat(each, _time, time, current)) news.push_back(each);
    }
    differs = differs || !news.empty();

    if (record.end && differs && _time < record.end->time) {
        record.discardFuture(_step);
        record.nextUpkeep = 0;
        record.end = {_time, _step, _path.atTime()};
    }
    if (record.end && differs) leaveRecord();
    else if (record.end) record.present->wasElsewhere = isElsewhere;
    giveAgain(news);
}

void Timeline::beginAdvance(double time) {
    if (_history->checkpoints.empty()) addCheckpoint();
    _history->closeCommands(time);
    if (present()) _path.takeTeleport();
}

void Timeline::endAdvance(double time) {
    History& record = *_history;
    if (_isBehind) return;
    if (record.end && time >= record.end->time && _step >= record.end->step) {
        if (time == record.end->time && record.present->placement != record.end->placement)
            record.present->wasElsewhere = true;
        leaveRecord();
    } else if (record.end && !record.suppliedPath) {
        record.present->wasElsewhere = !isOnRecordedPath(time);
    }
    if (record.present) _path.moveTo(recordedPlacementAt(time));
    carryOutRecorded(time);
    _time = time;
    if (!record.end) keepHistory();
}

SeekPlan Timeline::planReplay(std::int64_t target, double effort) const {
    const History& record = *_history;
    const ParameterValues& values = record.checkpoints.empty() ? _values : record.checkpointFor(target).values;
    SeekPlan plan = planSeek(*_compiled, values, target, _backend->stepOverhead(), effort);
    if (!plan.isExact) return plan;
    if (_spawns || record.changesParameters())
        plan.firstStep = std::min(plan.firstStep, std::max<std::int64_t>(target - replayedSteps(), 0));

    // Which births a full pool has dropped depends on all that came before.
    if (_lastOverflow >= plan.firstStep && plan.firstStep > 0) {
        constexpr std::int64_t mostSteps = mostInputs;
        plan.isExact = record.lostUntil < 0 && target < mostSteps;
        plan.firstStep =
            plan.isExact ? 0 : std::min(plan.firstStep, std::max(record.lostUntil + 1, target - 3 * replayedSteps()));
    }
    plan.firstBirths = plan.firstStep;
    return plan;
}

/// Starts with no particles, and with all else as it was after that step.
void Timeline::restore(std::int64_t step) {
    History& record = *_history;
    const History::Checkpoint& checkpoint = record.checkpointFor(step);
    _values = checkpoint.values;
    Conditions conditions = checkpoint.conditions;
    conditions.globe = _conditions.globe;
    applyConditions(conditions);
    _stopTime = checkpoint.stopTime;
    applyStop();
    restartAfter(std::min(checkpoint.step, step));

    const Schedule::Progress* progress = checkpoint.progress.data();
    for (std::size_t index = 0; index < _emitters.size() && !checkpoint.progress.empty() && step >= 0; ++index) {
        Schedule& own = _emitters[index].schedule;
        if (!_compiled->wiring.hasMemory && !_compiled->emitters[index].refills) own.setProgress(progress);
        if (step < checkpoint.step) own.skipTo(step, _values);
        progress += own.progress().size();
    }
    _actions.forgetWaiting();
    if (_spawns) _spawns->forgetWaiting();
    if (_spawns) _spawns->count = checkpoint.spawnCount;
    record.played = checkpoint.commandsBefore - record.forgotten;
    for (std::size_t index = 0; index < record.commands.size(); ++index) record.commands[index].isRepeated = false;
    _path.jumpTo(recordedPlacement(std::max<std::int64_t>(_step, 0)));
    skipStepsTo(step);
}

/// Advances to `step` without creating particles. Births are still counted, because the ids of later ones depend on
/// them.
void Timeline::skipStepsTo(std::int64_t step) {
    History& record = *_history;
    std::vector<Births> births;
    while (_step < step) {
        const std::int64_t command =
            record.played < record.commands.size() ? record.commands[record.played].step : step + 1;
        const std::int64_t move = !_compiled->birthsFollowTravel ? step + 1
                                  : record.suppliedPath          ? _step + 1
                                                                 : record.path.nextMoveAfter(_step);
        if (const std::int64_t quiet = std::min({command, move, step + 1}) - 1; quiet > _step) {
            _step = quiet;
            for (Emitter& emitter : _emitters) emitter.schedule.skipTo(_step, _values);
            _path.jumpTo(recordedPlacement(_step));
            continue;
        }
        carryOutRecorded(never);
        followRecordedPath();
        ++_step;
        const Step passed{_step, _step - 1, _actions.take(timeOf(_step - 1), timeOf(_step), false)};
        if (_spawns) _spawns->skipWaiting();
        for (std::size_t index = 0; index < _emitters.size(); ++index) takeBirths(index, passed, births);
        births.clear();
    }
    _bornBeforeRestart = 0;
    for (const Emitter& emitter : _emitters) _bornBeforeRestart += _settings.spawnsOnly ? 0 : emitter.schedule.issued();
}

void Timeline::beginRecordedReplay(const SeekPlan& plan, double time) {
    holdRecord();
    History& record = *_history;
    record.takeBackNewest(stepAt(time) > record.end->step);
    record.isStale = false;
    const std::int64_t target = stepAt(time);
    const std::int64_t before = plan.opening < 0 ? plan.firstBirths - 1 : -1;
    restore(before);

    // The emitter's path is unknown in steps that were never played.
    if (!record.suppliedPath && before >= record.end->step) {
        const bool hasMoved = record.present->placement != record.end->placement;
        if (hasMoved) _unrecorded.add(record.end->step + 1);
        if (hasMoved) _unrecorded.add(target);
        leaveRecord();
        _path.skip(shareOfAdvance(plan.firstStep - 1, time));
    }
    _isExact = plan.isExact && before >= record.lostUntil && !_unrecorded.overlaps(before, target);
    _replay = plan;
    _path.forgetTravel();
    _path.invalidate();
    _inputs.setPlacement(_path.atStep(), _path.atStep(), 0.0, _conditions.globe.get());
    _colliders.prepareStep(*_compiled, 1.0, _path.atStep(), _path.atStep(), _inputs);
}

void Timeline::replayTo(double time, double effort, WorkBudget* budget) {
    holdRecord();
    beginRecordedReplay(planReplay(stepAt(time), effort), time);
    planSteps(time, budget);
}

void Timeline::goBack(double time, WorkBudget* budget) {
    const double latest = isReplaying() ? _history->end->time : _time;
    if (asksForHistory() || (_history && latest - time <= usualHistory + 1e-6)) return replayTo(time, 1.0, budget);

    // The current inputs are right only if none has changed since the oldest of these particles was born.
    const std::int64_t target = stepAt(time);
    const std::int64_t oldest = findWindow(*_compiled, _values).isExact ? target - replayedSteps() : -1;
    const bool losesInputs = std::max(_recorded.last, _unrecorded.last) > oldest;
    seekAfresh(time, 1.0, budget);
    _isExact = _isExact && !losesInputs;
}

} // namespace osgParticleLesson
