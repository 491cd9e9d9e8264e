#include "sim/replay/Player.h"

#include "base/Text.h"

namespace osgParticleLesson {
namespace {

using Move = InputRecorder::Move;

double usableTime(double time, double otherwise) {
    return std::isnan(time) ? otherwise : std::clamp(time, 0.0, latestTime);
}

} // namespace

Player::Player(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend)
    : _record(*compiled), _recorder(_record, _present),
      _replayer(std::make_unique<Playhead>(compiled, std::move(backend), _present), _record, _present) {}

void Player::replace(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend) {
    const std::int64_t lastChange = _record.lastChange();
    if (this->compiled()->effect == compiled->effect) {
        _record.setCompiled(*compiled);
    } else {
        restartMarks();
        const double until = timeOf(*this->compiled(), lastChange);
        _recorder.restart(time(), compiled.get());
        if (lastChange > 0) _record.guessed.add({0, stepAt(*compiled, std::clamp(until, 0.0, time()))});
    }
    _replayer.reset(std::make_unique<Playhead>(compiled, std::move(backend), _present));
    _replayer.showStop(_recorder.controls().stopTime);
    _nextUpkeep = 0;
}

void Player::rebuildTo(double time, double effort, WorkBudget* budget) {
    // The host may still be setting the effect up, so one that has not started takes no step.
    if (time <= 0.0 && !_recorder.hasStarted()) {
        restart(0.0, false);
        _recorder.resetToStart(_recorder.controls().stopTime);
        return;
    }
    planAdvance(time, time > this->time() ? Move::Jump : Move::Steady, {0.0, false, false, false, effort, budget});
    finishAdvance();
}

/// Call before the record is cleared.
void Player::restartMarks() {
    const bool repeats = (_record.suppliedPath || _record.lastMove < 0) && !compiled()->variant.spawns;
    if (_present.marks)
        _present.marks->noteRestart(repeats ? MarkKeeper::Restart::Repeats : MarkKeeper::Restart::Replaces, -1);
}

void Player::restart(double time, bool keepsPicture) {
    restartMarks();
    clearRecord(time, keepsPicture);
}

void Player::clearRecord(double time, bool keepsPicture) {
    _recorder.restart(time);
    _replayer.forgetRecord(keepsPicture);
    _nextUpkeep = 0;
}

void Player::setSettings(const Settings& settings) {
    _present.settings = settings;
    restart(0.0, false);
    _recorder.resetToStart(_recorder.controls().stopTime);
}

void Player::setSpawnsOnly(bool only) {
    // The node's own births were not counted while it was idle.
    if (only != settings().spawnsOnly && timeline().step() > 0) _record.guessed.add({0, timeline().step()});
    if (settings().spawnsOnly && !only && timeline().step() >= 0) timeline().skipTo(timeline().step());
    _present.settings.spawnsOnly = only;
}

void Player::setHistoryLength(double seconds) {
    if (seconds >= 0.0) _present.settings.historyLength = std::min(seconds, latestTime);
}

void Player::setSeed(std::uint32_t seed, std::optional<std::uint32_t> firstPlaceHash) {
    _present.settings.firstPlaceHash = firstPlaceHash;
    _present.settings.seed = seed;
    restartMarks();
    _recorder.restart(0.0);
    _recorder.resetToStart(never);
    _replayer.forgetRecord(false);
    _nextUpkeep = 0;
}

bool Player::setPlaceHash(std::uint32_t hash) {
    const std::uint32_t before = seed();
    _present.settings.placeHash = hash;
    return seed() != before;
}

bool Player::setParameter(const std::string& name, double value, std::optional<double> time) {
    const std::vector<Parameter>& declared = compiled()->parameters;
    const int index = indexOfName(declared, name);
    if (index < 0 || std::isnan(value) || std::isnan(time.value_or(0.0))) return false;
    const double held = std::clamp(value, declared[index].minimum, declared[index].maximum);
    if (time || held != parameters()[index])
        _recorder.give({Command::Kind::Parameter, static_cast<std::uint32_t>(index), {held, 0.0, 0.0}}, time);
    if (!time) keepParameter(name, value);
    return true;
}

std::optional<double> Player::parameter(const std::string& name) const {
    const int index = indexOfName(compiled()->parameters, name);
    return index < 0 ? std::nullopt : std::optional(parameters()[index]);
}

bool Player::trigger(const std::string& action, std::optional<double> time) {
    const std::vector<std::string>& actions = compiled()->actions;
    const auto found = std::find(actions.begin(), actions.end(), action);
    if (found == actions.end() || std::isnan(time.value_or(0.0))) return false;
    _recorder.give({Command::Kind::Action, static_cast<std::uint32_t>(found - actions.begin())}, time);
    return true;
}

bool Player::spawn(const SpawnPoint& point, std::optional<double> time) {
    const auto isUsable = [](const auto& vector) { return vector.length2() < 1e30; };
    if (!isUsable(point.position) || !isUsable(point.normal) || !isUsable(point.velocity) || !isUsable(point.color) ||
        std::isnan(time.value_or(0.0)))
        return false;
    _recorder.give({Command::Kind::Spawn, 0, {}, std::make_unique<const SpawnPoint>(point)}, time);
    return true;
}

void Player::setStopped(bool stopped, std::optional<double> time) {
    if (std::isnan(time.value_or(0.0)) || (!time && stopped == isStopped())) return;
    _recorder.give({Command::Kind::Stop, 0, {stopped ? 1.0 : 0.0, 0.0, 0.0}}, time);
    if (!time) _replayer.showStop(_recorder.controls().stopTime);
}

void Player::setWindAt(double time, const osg::Vec3d& wind) {
    if (!std::isnan(time) && isUsableWind(wind)) _recorder.give({Command::Kind::Wind, 0, wind}, time);
}

void Player::setPlacementFunction(PlacementFunction function) {
    if (!function && !_record.suppliedPath) return;
    if (_present.marks)
        _present.marks->noteRestart(
            function && !compiled()->variant.spawns ? MarkKeeper::Restart::Repeats : MarkKeeper::Restart::Replaces, -1);
    _record.suppliedPath = std::move(function);
    _record.hasSupplied = true;
    std::int64_t lastLost = -1;
    for (std::size_t index = 0; index < _record.commands().size(); ++index)
        if (const Command& each = _record.commands()[index]; !each.isSupplied) lastLost = _record.stepOf(each);
    clearRecord(time(), true);
    if (lastLost > 0 && settings().historyLength > 0.0) _record.guessed.add({0, lastLost});
}

osg::BoundingBoxd Player::comingSpawns() const {
    osg::BoundingBoxd box;
    _recorder.forEachWaiting([&](const Command& each) {
        if (each.spawn && std::abs(each.time - time()) < 1.0) box.expandBy(each.spawn->position);
    });
    const std::int64_t step = timeline().step();
    for (std::size_t index = _record.firstAfter(step), end = _record.firstAfter(step + Replayer::fewSteps); index < end;
         ++index)
        if (const Command& each = _record.commands()[index]; each.spawn) box.expandBy(each.spawn->position);
    return box;
}

bool Player::hasCommandsToCome() const {
    bool hasAny = false;
    const auto isStop = [](const Command& each) {
        return each.kind == Command::Kind::Stop && each.value.x() != 0.0 && !each.isSupplied;
    };
    _recorder.forEachWaiting([&](const Command& each) { hasAny = hasAny || !isStop(each); });
    for (std::size_t index = _record.firstAfter(timeline().step()); index < _record.commands().size() && !hasAny;
         ++index)
        hasAny = _record.commands()[index].isEvent() || !_record.commands()[index].isInForceAt(time());
    return hasAny;
}

/// Now and then, forgets the inputs that are too old.
void Player::forgetOldInputs() {
    const CompiledEffect& effect = *compiled();
    const std::int64_t step = timeline().step();
    if (step < _nextUpkeep || isReplaying() || isBehind()) return;
    _nextUpkeep = step + static_cast<std::int64_t>(std::ceil(0.5 / effect.step));
    const bool hasHistory = settings().historyLength > 0.0;
    std::int64_t oldest = stepAt(effect, std::max(time() - std::max(settings().historyLength, usualHistory), 0.0)) -
                          _replayer.window() - 2;
    if (_record.lastChange() < 0 && !_record.suppliedPath) return _record.unread.forgetBefore(oldest);
    constexpr std::size_t mostCommands = 100'000;
    const Ring<Command>& commands = _record.commands();
    const bool isCrowded = !hasHistory && commands.size() > mostCommands;
    if (isCrowded)
        oldest = std::max(
            oldest, std::min(_record.stepOf(commands[commands.size() - mostCommands]), step - _replayer.window()));

    // This allocates, so it is done at the first upkeep, and not in some later frame of a steady effect.
    const bool isWindowed = _replayer.isWindowed();
    if (oldest < 0) return;

    // Other effects are played again from their start, for as long as a seek could.
    const bool hasOverflowed = _record.overflows.last > oldest;
    if ((!isWindowed || hasOverflowed) && _record.isWhole() && !isCrowded &&
        (hasHistory || step < longestWholeReplay)) {
        const SeekPlan plan = planSeek(effect, parameters(), oldest, timeline().backend().stepOverhead(), 1.0);
        if (plan.isExact && (plan.firstStep == 0 || hasOverflowed)) return;
    }
    _record.forgetBefore(oldest);
}

void Player::recordInputs(double time, Move move) {
    forgetOldInputs();
    const CompiledEffect& effect = *compiled();
    if (!effect.colliders.empty() && colliders().takeChange() && timeline().step() >= 0)
        _record.lastColliderChange = stepAt(effect, std::max(time, _recorder.latest())) + 1;
    constexpr double mostExpected = 16384.0;
    const double expected = (usualHistory + 8.0) / effect.step + static_cast<double>(timeline().longestWindow());
    _recorder.advance(time, move, static_cast<std::size_t>(std::min(expected, mostExpected)));
}

/// The present inputs are right only if none has changed since the oldest of that time's particles was born.
void Player::goBeyondRecord(double time) {
    const std::int64_t step = stepAt(*compiled(), time);
    const bool losesInputs = _record.lastChange() > (_replayer.isWindowed() ? step - _replayer.window() : -1);
    const bool hasMoved = _record.lastMove >= 0;
    const osg::Vec3d velocity = _record.path.oldestVelocity();
    if (_present.marks) _present.marks->noteRestart(MarkKeeper::Restart::Continues, step);
    clearRecord(time, true);
    if (losesInputs) _record.loseUpTo(noStep);
    if (hasMoved) _record.path.startAt(step, velocity);
}

void Player::planAdvance(double time, Move move, Replayer::Request request) {
    request.from = this->time();
    request.isInRecord = isReplaying() || time < request.from;
    if (time < request.from && !asksForHistory() && _recorder.latest() - time > usualHistory + 1e-6)
        goBeyondRecord(time);
    recordInputs(time, move);
    _replayer.plan(request);
}

void Player::finishAdvance() {
    const auto takeSteps = [&] {
        while (const std::optional<Step> step = _replayer.nextStep())
            _replayer.stepped().backend().takeStep(_replayer.stepped(), *step);
    };
    takeSteps();
    if (!_replayer.needsRebuild()) return;
    _replayer.planRebuild();
    takeSteps();
}

void Player::advanceTo(double time) {
    planAdvance(usableTime(time, this->time()), Move::Steady, {0.0, true});
    finishAdvance();
}

void Player::seek(double time, double effort) {
    time = usableTime(time, this->time());
    if (!asksForHistory()) restart(time, false);
    planAdvance(time, Move::Seek, {0.0, false, false, false, effort, nullptr});
    finishAdvance();
}

void Player::planSeekFromCurrentInputs(double time, WorkBudget* budget) {
    time = usableTime(time, this->time());
    restart(time, false);
    planAdvance(time, Move::Seek, {0.0, false, false, false, 1.0, budget});
}

void Player::planCatchUp(double time, WorkBudget* budget) {
    const CompiledEffect& effect = *compiled();
    time = usableTime(time, this->time());

    // A clock that goes back by about a millisecond is treated as standing still.
    constexpr double waver = 1.5e-3;
    if (time < this->time() && this->time() - time < waver) time = this->time();
    const double gained = (time - this->time()) / effect.step;
    const Move move = gained <= Replayer::fewSteps                        ? Move::Steady
                      : gained <= static_cast<double>(_replayer.window()) ? Move::Jump
                                                                          : Move::Seek;
    planAdvance(time, move, {0.0, false, true, false, 1.0, budget});
}

void Player::seekTo(const Timeline::SeekPoint& point, const osg::Matrixd& localToWorld) {
    _present.settings.seed = point.seed;
    _present.settings.spawnsOnly = point.spawnsOnly;
    _present.colliders = point.colliders;
    _present.globe = point.globe;
    setPlacement(localToWorld);
    _record.firstControls() = point.controls;
    planAdvance(point.time, Move::Seek, {0.0, false, false});
    finishAdvance();
}

bool Player::isIdle() const {
    return !isBehind() && !isReplaying() && !_record.suppliedPath &&
           (timeline().isIdle() || (timeline().backend().skipsEmptySteps() && timeline().hasDiedOut())) &&
           !_recorder.hasWaiting() && !_record.hasCommandsAfter(timeline().step()) &&
           !(compiled()->birthsFollowTravel && _present.isMoving);
}

void Player::passIdleTime(double time) {
    recordInputs(std::min(time, latestTime), Move::Steady);
    _replayer.rest();
}

void Player::passFinishedTime(double time) {
    recordInputs(std::min(time, latestTime), Move::Rest);
    _replayer.rest();
    teleport();
}

} // namespace osgParticleLesson
