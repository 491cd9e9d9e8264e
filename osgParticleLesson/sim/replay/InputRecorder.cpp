#include "sim/replay/InputRecorder.h"

#include "base/Text.h"
#include "sim/replay/Repeats.h"

#include <cstring>
#include <functional>

namespace osgParticleLesson {
namespace {

/// Gives the command its index in another effect. Returns false if that has no such name.
bool translate(Command& command, const CompiledEffect& from, const CompiledEffect& to) {
    if (command.kind == Command::Kind::Action) {
        command.index = static_cast<std::uint32_t>(
            std::find(to.actions.begin(), to.actions.end(), from.actions[command.index]) - to.actions.begin());
        return command.index < to.actions.size();
    }
    if (command.kind != Command::Kind::Parameter) return true;
    const int index = indexOfName(to.parameters, from.parameters[command.index].name);
    if (index < 0) return false;
    command.index = static_cast<std::uint32_t>(index);
    command.value.x() = std::clamp(command.value.x(), to.parameters[index].minimum, to.parameters[index].maximum);
    return true;
}

void sortByTime(std::vector<Command>& commands) {
    const auto isEarlier = [](const Command& one, const Command& other) { return one.time < other.time; };
    if (!std::is_sorted(commands.begin(), commands.end(), isEarlier))
        std::stable_sort(commands.begin(), commands.end(), isEarlier);
}

} // namespace

InputRecorder::InputRecorder(Record& record, Present& present)
    : _record(record), _present(present), _controls{present.settings.valuesFor(record.compiled())} {
    _record.firstControls() = _controls;
}

void InputRecorder::give(Command command, std::optional<double> time) {
    command.time = std::clamp(time.value_or(_present.time), 0.0, latestTime);
    command.isSupplied = time.has_value();

    // Beyond this many units from the node, the usual rounding of its axes would move a spawn by a millimetre.
    constexpr double distant = 125.0;
    if (command.spawn && command.spawn->position.length2() > distant * distant && !std::exchange(_needsFineAxes, true))
        _isPlacementNew = _isPlacementNew || _record.lastMove >= 0;
    if (time) {
        _record.hasSupplied = true;
        _hasSuppliedWind = _hasSuppliedWind || command.kind == Command::Kind::Wind;
        _hasLateWaiting = _hasLateWaiting || _record.stepOf(command) <= stepAt(_record.compiled(), _present.time);
        return _supplied.push_back(std::move(command));
    }
    if (!_hasStarted && !command.isEvent()) {
        command.time = -never;
        command.applyTo(_record.firstControls());
        return command.applyTo(_controls);
    }
    command.applyTo(_controls);
    command.followsUpdate = isPastUpdate;
    if (command.isEvent()) return _waiting.push_back(std::move(command));

    // Settings come first, so that finding the one which this replaces does not take longer for many events.
    const auto place = std::find_if(_waiting.begin(), _waiting.end(),
                                    [&](const Command& each) { return each.isEvent() || each.setsSameAs(command); });
    if (place != _waiting.end() && !place->isEvent()) *place = std::move(command);
    else _waiting.insert(place, std::move(command));
}

void InputRecorder::setConditions(const Conditions& conditions) {
    if (conditions == _conditions) return;
    if (conditions.wind != _conditions.wind) give({Command::Kind::Wind, 0, conditions.wind});
    if (conditions.windField != _conditions.windField || conditions.hostLead != _conditions.hostLead)
        give({Command::Kind::WindField, 0, Command::valueOf(conditions.windField.get(), conditions.hostLead), nullptr,
              conditions.windField});
    if (conditions.quality != _conditions.quality) give({Command::Kind::Quality, 0, {conditions.quality, 0.0, 0.0}});
    if (conditions.isPlaced != _conditions.isPlaced)
        give({Command::Kind::Placed, 0, {conditions.isPlaced ? 1.0 : 0.0, 0.0, 0.0}});
    _conditions = conditions;
    _present.globe = conditions.globe;
}

void InputRecorder::setPlacement(const osg::Matrixd& localToWorld) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): quicker than ==, and a false change does no harm
    if (std::memcmp(localToWorld.ptr(), _placement.ptr(), 16 * sizeof(double)) == 0 || !isUsablePlacement(localToWorld))
        return;
    _placement = localToWorld;
    _isPlacementNew = _hasStarted;
    if (_hasStarted) return;
    _present.node.set(localToWorld);
    _record.path.start(localToWorld);
}

void InputRecorder::dropFuture(double time) {
    if (!_end || time >= _end->time) return;
    const std::int64_t step = stepAt(_record.compiled(), time);
    _end->placement = _end->placementAt(_record, time);
    _end->time = time;
    _isPathBehind = _record.path.nextMoveAfter(step) == step + 1;
    _record.forgetAfter(time);
    _hasDroppedFuture = true;
}

/// Records new commands at the time from which the clock is going back, and empties the list.
void InputRecorder::recordBeforeRewind(std::vector<Command>& commands) {
    if (commands.empty()) return;
    dropFuture(_present.time);
    for (Command& each : commands) {
        each.span = static_cast<float>(_record.compiled().step);
        each.pass = _pass - 1;
    }
    _record.add(commands);
}

void InputRecorder::turnBack() {
    const auto others = std::stable_partition(_waiting.begin(), _waiting.end(), std::mem_fn(&Command::followsUpdate));
    std::vector<Command> ofLastFrame(std::move_iterator(_waiting.begin()), std::move_iterator(others));
    _waiting.erase(_waiting.begin(), others);
    if (_end && !ofLastFrame.empty()) dropRepeats(ofLastFrame, _record, _present.time, _present.time, _pass);
    ++_pass;
    recordBeforeRewind(ofLastFrame);
    if (!_end) _end = std::make_unique<RecordEnd>(RecordEnd{_present.time, _present.node.toWorld});
}

/// Drops the commands that repeat the record, and then the record's future if anything that is left differs from it.
void InputRecorder::compareWithRecord(double time, Move move) {
    const CompiledEffect& compiled = _record.compiled();
    const double from = _present.time;
    const bool isOrdinary = move == Move::Steady && time >= from;

    // After a jump, a host may give the commands of any time that it has passed.
    const std::optional<double> repeated =
        _waiting.empty() ? std::nullopt
                         : dropRepeats(_waiting, _record, std::min(from, time), std::max(from, time), _pass);
    if (repeated) _repeatsLate = isOrdinary && *repeated < from - 0.5 * (time - from);

    // Where the host's inputs were not read, the record has its conditions only from the end on.
    const std::int64_t step = stepAt(compiled, time);
    const StepRange* const gap = _record.unread.find(step - 1, step);
    const auto conditions = std::stable_partition(_waiting.begin(), _waiting.end(), std::not_fn(&Command::isCondition));
    std::vector<Command> ofScene(std::make_move_iterator(conditions), std::make_move_iterator(_waiting.end()));
    _waiting.erase(conditions, _waiting.end());
    if (gap) ofScene.clear();
    else if (time < from) recordBeforeRewind(ofScene);
    _waiting.insert(_waiting.begin(), std::move_iterator(ofScene.begin()), std::move_iterator(ofScene.end()));

    // Only a jump that looks like the reset of an exercise takes new commands back with it.
    constexpr double longestCorrection = 1.0;
    if (time < from && (asksForHistory() || from - time <= longestCorrection)) recordBeforeRewind(_waiting);
    _end->hasHostMoved = time >= from && (_end->hasHostMoved || _isPlacementNew);
    const bool readsPath = move != Move::Rest && !_record.suppliedPath && time <= _end->time;
    bool isElsewhere = readsPath && !_end->isOnPath(_record, _placement, time, isOrdinary ? time - from : 0.0);
    if (isElsewhere && stepAt(compiled, time) < _record.path.knownFrom()) {
        _record.path.leadThrough(time / compiled.step + static_cast<double>(compiled.prewarmSteps), _placement);
        _record.noteChange(-1);
        isElsewhere = false;
    }
    const double cut = isOrdinary ? from : time;

    // A guessed path gives way to the host's, unless more would be lost beyond it than is left of it.
    const bool keepsGap =
        gap && (!_record.guessed.find(step - 1, step) || stepAt(compiled, _end->time) - gap->last > gap->last - step);
    const bool leavesPath = isElsewhere && _end->hasHostMoved && isOrdinary && time > from && !keepsGap && !isPaused;
    if (leavesPath || !_waiting.empty()) dropFuture(cut);
    if (readsPath && time <= _end->time) _end->isHostElsewhere = isElsewhere;
}

/// Ends a replay at the record's end, from where the host's inputs count again.
void InputRecorder::leaveRecord(double time, Move move, std::size_t expectedSteps) {
    const std::unique_ptr<RecordEnd> end = std::move(_end);
    _teleports = end->isHostElsewhere;
    _isPlacementNew = end->placement != _placement;
    recordPath(end->time, end->placement, time, move, expectedSteps);

    // The host's conditions are given again if they differ from the record's last ones.
    const Controls recorded = _record.controlsAt(time);
    if (!_hasSuppliedWind && std::none_of(_waiting.begin(), _waiting.end(),
                                          [](const Command& each) { return each.kind == Command::Kind::Wind; }))
        _conditions.wind = recorded.wind;
    _conditions.windField = recorded.windField;
    _conditions.hostLead = recorded.hostLead;
    _conditions.quality = recorded.quality;
    _conditions.isPlaced = recorded.isPlaced;
}

void InputRecorder::recordCommands(double from, double time, Move move) {
    for (Command& each : _waiting) {
        each.time = each.isEvent() && move == Move::Seek ? time : from;
        each.span = static_cast<float>(time - each.time);
        each.pass = _pass;
    }
    if (!_waiting.empty()) _record.add(_waiting);
    if (_supplied.empty()) return;
    sortByTime(_supplied);
    if (_pass > 0) dropSuppliedRepeats(_supplied, _record, _pass);
    for (Command& each : _supplied) each.pass = _pass;
    _record.add(_supplied);
}

/// Between two placements the emitters move in a straight line, and each step on the way gets its stretch of it.
void InputRecorder::recordPath(double from, const osg::Matrixd& start, double time, Move move,
                               std::size_t expectedSteps) {
    _present.isMoving = false;
    if (_record.suppliedPath || !(_isPlacementNew || _isPathBehind)) return;
    const CompiledEffect& compiled = _record.compiled();
    const std::int64_t first = stepAt(compiled, from) + 1;
    if (_teleports) {
        _record.path.addJump(_record.lastMove = first, _placement);
        _isPathBehind = false;
        return;
    }
    const std::int64_t last = _isPlacementNew ? stepAt(compiled, time) : std::min(stepAt(compiled, time), first);
    const auto endOf = [&](std::int64_t step) {
        const double share = shareOfAdvance(compiled, step, from, time);
        _isPathBehind = _isPlacementNew && share < 1.0;
        return _isPathBehind ? between(start, _placement, share) : _placement;
    };
    _isPathBehind = true;
    constexpr std::int64_t mostStepsOneByOne = 64;
    const bool isLong = last - first > mostStepsOneByOne;
    for (std::int64_t step = first; step <= (isLong ? first : last); ++step)
        _record.path.addMove(_record.lastMove = step, endOf(step), _needsFineAxes, expectedSteps);
    if (isLong) {
        const osg::Matrixd lineStart = endOf(first);
        _record.path.addLine(first + 1, (_record.lastMove = last) - first, lineStart, endOf(last));
    }
    if (_isPlacementNew && move != Move::Steady && last >= first) _record.guessed.add({first, last});
    _present.isMoving = _isPathBehind;
}

void InputRecorder::showRecordedPlacement() {
    if (!_end && !_record.suppliedPath) return _present.onRecord.reset();
    const osg::Matrixd placement =
        _record.suppliedPath ? _record.suppliedPath(_present.time) : _end->placementAt(_record, _present.time);
    if (!_present.onRecord) _present.onRecord = std::make_unique<Pose>(_present.node);
    if (placement != _present.onRecord->toWorld && isUsablePlacement(placement)) _present.onRecord->set(placement);
    const std::int64_t step = stepAt(_record.compiled(), _present.time);
    _present.isMoving = _record.nextMoveAfter(step) == step + 1;
}

void InputRecorder::advance(double time, Move move, std::size_t expectedSteps) {
    double from = _present.time;
    _hasStarted = true;
    if (time < from) turnBack();
    if (move != Move::Steady && time > latest())
        _record.unread.add({stepAt(_record.compiled(), latest()) + 1, stepAt(_record.compiled(), time) + 1});

    // All that came during a wait is recorded at one time, so a replay can only compare where it has led.
    std::vector<Command> held;
    if (_end && isWaiting) held.swap(_waiting);
    _heldEvents = static_cast<std::size_t>(std::count_if(held.begin(), held.end(), std::mem_fn(&Command::isEvent)));
    const bool readsControls = _end || !_supplied.empty() ||
                               (_record.hasSupplied && _record.hasCommandsAfter(stepAt(_record.compiled(), from)));
    const bool isPlacementNew = _isPlacementNew;
    if (_end) {
        compareWithRecord(time, move);
        if (move != Move::Steady || time < from) from = time;
    } else {
        // A host that is a frame late repeats the record's last events after its end.
        if (std::exchange(_repeatsLate, false) && !_waiting.empty()) dropRepeatedEvents(_waiting, _record, from, _pass);
        recordPath(from, _present.node.toWorld, time, move, expectedSteps);
    }
    if (_end && time >= _end->time) leaveRecord(time, move, expectedSteps);
    if (!_waiting.empty() || !_supplied.empty()) recordCommands(from, time, move);
    if (readsControls) _controls = _record.controlsAt(time);
    for (Command& each : held) _waiting.emplace_back(std::move(each)).applyTo(_controls);
    if (isPlacementNew) _present.node.set(_placement);
    isPastUpdate = _hasLateWaiting = _teleports = _isPlacementNew = false;
    _present.time = time;
    if (_end || _record.suppliedPath || _present.onRecord) showRecordedPlacement();
}

void InputRecorder::restart(double time, const CompiledEffect* next) {
    const CompiledEffect& compiled = _record.compiled();
    const double before = _present.time;
    const bool wasReplaying = isReplaying();
    Controls controls{_present.settings.valuesFor(next ? *next : compiled),
                      _conditions.wind,
                      _conditions.quality,
                      _controls.stopTime,
                      _conditions.isPlaced,
                      _conditions.windField,
                      _conditions.hostLead};
    if (time < controls.stopTime) controls.stopTime = never;

    std::vector<Command> kept;
    std::vector<Command> waiting;
    std::vector<Command> all = _record.clear(_placement);
    for (std::vector<Command>* const list : {&all, &_supplied, &_waiting}) {
        for (Command& each : *list) {
            if (next && !translate(each, compiled, *next)) continue;
            const bool isToCome =
                list == &_waiting || (!wasReplaying && _record.stepOf(each) > stepAt(compiled, before));
            if (each.isSupplied && each.kind == Command::Kind::Stop) controls.stopTime = never;
            const bool isRecentAction =
                next && each.kind == Command::Kind::Action && each.time >= before - 1.0 && each.time < before;
            if (!each.isSupplied && each.isEvent() && isToCome) waiting.push_back(std::move(each));
            else if (each.isSupplied || isRecentAction) kept.push_back(std::move(each));
        }
    }
    if (next) _record.setCompiled(*next);
    _record.firstControls() = controls;
    sortByTime(kept);
    _record.add(kept);
    _supplied.clear();
    _waiting = std::move(waiting);
    _controls = _record.controlsAt(time);
    _end.reset();
    _hasLateWaiting = _teleports = _isPlacementNew = _isPathBehind = _present.isMoving = false;
    _present.time = time;
    _present.node.set(_placement);
    _present.onRecord.reset();
    _present.colliders.takeChange();
}

void InputRecorder::forgetHeldEvents() {
    const auto first = std::find_if(_waiting.begin(), _waiting.end(), std::mem_fn(&Command::isEvent));
    const auto count = static_cast<std::ptrdiff_t>(std::exchange(_heldEvents, 0));
    _waiting.erase(first, first + std::min(count, _waiting.end() - first));
}

void InputRecorder::resetToStart(double stopTime) {
    _hasStarted = false;
    _record.firstControls().stopTime = _controls.stopTime = stopTime;
}

} // namespace osgParticleLesson
