#include "sim/Timeline.h"

#include "base/Text.h"
#include "kernel/Window.h"

#include <utility>

namespace osgParticleLesson {
namespace {

double usableTime(double time, double otherwise) {
    return std::isnan(time) ? otherwise : std::clamp(time, 0.0, latestTime);
}

/// Each emitter's reach with the default parameters, and the effect's longest window in steps. For
/// CompiledEffect::derived().
struct DefaultReaches {
    explicit DefaultReaches(const CompiledEffect& compiled)
        : values(Settings().valuesFor(compiled)),
          longestWindow(static_cast<std::int64_t>(std::ceil(findLongestWindow(compiled) / compiled.step)) + 1) {
        for (const CompiledEmitter& emitter : compiled.emitters)
            reaches.push_back(findReach(compiled, emitter, {values.begin(), values.end()}, values));
    }

    ParameterValues values;
    std::vector<Reach> reaches;
    std::int64_t longestWindow;
};

} // namespace

Timeline::Timeline(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend)
    : _compiled(std::move(compiled)), _backend(std::move(backend)), _inputs(*_compiled),
      _values(Settings().valuesFor(*_compiled)), _appliedValues(_values),
      _spawns(_compiled->variant.spawns ? std::make_unique<Spawns>() : nullptr),
      _longestWindow(_compiled->derived<DefaultReaches>().longestWindow) {
    _inputs.setParameters(_values);
    _emitters.reserve(_compiled->emitters.size());
    for (const CompiledEmitter& emitter : _compiled->emitters) _emitters.push_back({Schedule(*_compiled, emitter)});
    _reaches = _compiled->derived<DefaultReaches>().reaches.data();
    applyConditions({});
    restartAfter(-1);
}

void Timeline::replace(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend) {
    Timeline& old = *this;
    const bool keepsHistory = old._history && old._compiled->effect == compiled->effect;
    if (keepsHistory && old._step >= 0) {
        old.holdRecord();
        old._history->takeBackNewest(false);
    }
    const std::vector<Command> waiting = keepsHistory ? std::vector<Command>() : old.forgetHistory();
    auto fresh = std::make_unique<Timeline>(std::move(compiled), std::move(backend));
    fresh->setSettings(old._settings);
    fresh->setPlacement(old._path.next());
    fresh->_colliders = old._colliders;
    fresh->applyConditions(old._conditions);
    fresh->_stopTime = old._stopTime;
    fresh->applyStop();
    fresh->_actions.inherit(old._actions, old._compiled->actions, fresh->_compiled->actions, old._time);
    if (fresh->_spawns && old._spawns) fresh->_spawns->takeWaiting(*old._spawns);

    // A command names parameters and actions by their places in the old effect.
    const auto handOver = [&](const Command& each, std::optional<double> time) {
        if (each.kind == Command::Kind::Parameter)
            fresh->setParameter(old._compiled->parameters[each.index].name, each.value.x(), time);
        else if (each.kind == Command::Kind::Action) fresh->trigger(old._compiled->actions[each.index], time);
        else fresh->give(each, time);
    };
    if (keepsHistory) {
        fresh->_history = std::move(old._history);
        fresh->_recorded = old._recorded;
        fresh->_unrecorded = old._unrecorded;
        fresh->_lastOverflow = old._lastOverflow;
    } else if (old._history) {
        // Only what was supplied is left.
        fresh->setPlacementFunction(old._history->suppliedPath);
        for (std::size_t index = 0; index < old._history->commands.size(); ++index)
            handOver(old._history->commands[index], old._history->commands[index].time);
    }
    for (const Command& each : waiting) handOver(each, {});
    std::swap(old, *fresh);
}

void Timeline::resumeAt(double time, double effort, WorkBudget* budget) {
    // The host may still be setting the effect up, so one that has not started takes no step.
    if (time <= 0.0 && !isReplaying()) return;
    if (isReplaying() || asksForHistory()) replayTo(time, effort, budget);
    else seekAfresh(time, effort, budget);
    finishAdvance();
}

void Timeline::setSettings(const Settings& settings) {
    _settings = settings;
    restartAfter(-1);
    _values = settings.valuesFor(*_compiled);
}

void Timeline::setSeed(std::uint32_t seed, std::optional<std::uint32_t> firstPlaceHash) {
    _settings.firstPlaceHash = firstPlaceHash;
    _settings.seed = seed;
    const std::vector<Command> waiting = forgetHistory();
    _stopTime = never;
    applyStop();
    restartAfter(-1);
    _path.jump();
    _time = 0.0;
    _isExact = true;
    giveAgain(waiting);
}

bool Timeline::setPlaceHash(std::uint32_t hash) {
    const std::uint32_t before = seed();
    _settings.placeHash = hash;
    return seed() != before;
}

bool Timeline::setParameter(const std::string& name, double value, std::optional<double> time) {
    const int index = indexOfName(_compiled->parameters, name);
    if (index < 0 || std::isnan(value) || std::isnan(time.value_or(0.0))) return false;
    const double held = std::clamp(value, _compiled->parameters[index].minimum, _compiled->parameters[index].maximum);
    if (time || isReplaying() || held != _values[index])
        give({Command::Kind::Parameter, static_cast<std::size_t>(index), {held, 0.0, 0.0}}, time);
    if (!time) _settings.parameters[name] = value;
    return true;
}

std::optional<double> Timeline::parameter(const std::string& name) const {
    const int index = indexOfName(_compiled->parameters, name);
    if (index < 0) return std::nullopt;
    for (std::size_t place = _history ? _history->unresolved.size() : 0; place-- > 0;)
        if (const Command& each = _history->unresolved[place];
            each.setsSameAs({Command::Kind::Parameter, static_cast<std::size_t>(index)}))
            return each.value.x();
    return _values[index];
}

void Timeline::applyParameters() {
    if (!hasNewParameters()) return;
    _inputs.setParameters(_values);
    for (Emitter& emitter : _emitters) emitter.schedule.changeParameters(_step, _appliedValues, _values);
    if (_spawns) _spawns->changeParameters(_step, _appliedValues, _values);
    if (!_recentParameters) _recentParameters = std::make_unique<RecentParameters>(_appliedValues, _step);
    if (_backend->count() == 0) _recentParameters->reset(_values, _step);
    else _recentParameters->change(_values, _step);
    _appliedValues = _values;
    _hasDefaultParameters = _values == _compiled->derived<DefaultReaches>().values;
    findReaches();
}

void Timeline::findReaches() {
    _ownReaches.clear();
    _ownReaches.reserve(_emitters.size());
    for (const CompiledEmitter& emitter : _compiled->emitters)
        _ownReaches.push_back(findReach(*_compiled, emitter, _recentParameters->all(), _appliedValues));
    _reaches = _ownReaches.data();
}

bool Timeline::hasSettled() const {
    constexpr std::int64_t mostSteps = 3000;
    return !_recentParameters || _step - _recentParameters->lastChange() >= std::min(_longestWindow, mostSteps);
}

bool Timeline::trigger(const std::string& action, std::optional<double> time) {
    const std::vector<std::string>& actions = _compiled->actions;
    const auto found = std::find(actions.begin(), actions.end(), action);
    if (found == actions.end() || std::isnan(time.value_or(0.0))) return false;
    give({Command::Kind::Action, static_cast<std::size_t>(found - actions.begin())}, time);
    return true;
}

bool Timeline::spawn(const SpawnPoint& point, std::optional<double> time) {
    const auto isUsable = [](const auto& vector) { return vector.length2() < 1e30; };
    if (!isUsable(point.position) || !isUsable(point.normal) || !isUsable(point.velocity) || !isUsable(point.color) ||
        std::isnan(time.value_or(0.0)))
        return false;
    give({Command::Kind::Spawn, 0, {}, std::make_shared<const SpawnPoint>(point)}, time);
    return true;
}

void Timeline::setStopped(bool stopped, std::optional<double> time) {
    if (!std::isnan(time.value_or(0.0)) && (time || isReplaying() || stopped != isStopped()))
        give({Command::Kind::Stop, 0, {stopped ? 1.0 : 0.0, 0.0, 0.0}}, time);
}

void Timeline::setSpawnsOnly(bool only) { _settings.spawnsOnly = only; }

void Timeline::setPlacement(const osg::Matrixd& localToWorld) {
    if (!present()) {
        if (_path.setNext(localToWorld) && _step < 0) _path.jump();
        else if (!_path.isAtRest() && _path.next() != _path.atStep()) noteInput();
    } else if (History::Present& given = *_history->present;
               localToWorld != given.placement && isUsablePlacement(localToWorld)) {
        given.placement = localToWorld;
        given.inverse.invert(localToWorld);
        given.hasMoved = true;
    }
}

void Timeline::setConditions(const Conditions& conditions) {
    if (conditions == givenConditions()) return;
    const Conditions before = givenConditions();
    if (conditions.globe != before.globe) _path.invalidate();
    _conditions.globe = conditions.globe;
    if (conditions.wind != before.wind) give({Command::Kind::Wind, 0, conditions.wind}, {});
    if (conditions.quality != before.quality) give({Command::Kind::Quality, 0, {conditions.quality, 0.0, 0.0}}, {});
    if (conditions.isPlaced != before.isPlaced)
        give({Command::Kind::Placed, 0, {conditions.isPlaced ? 1.0 : 0.0, 0.0, 0.0}}, {});
    if (isReplaying()) _history->present->conditions = conditions;
}

void Timeline::applyConditions(const Conditions& conditions) {
    _conditions = conditions;
    _inputs.setVector(input::Wind, conditions.wind);
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        _emitters[index].schedule.setShare(_step, _compiled->emitters[index].isEssential ? 1.0 : conditions.quality,
                                           _appliedValues);
}

double Timeline::childShare(const Trigger& trigger, std::size_t target) const {
    const double wanted = _conditions.isPlaced ? schedule(target).share() : 0.0;
    if (wanted == 1.0 || wanted == 0.0 || trigger.cause != ModuleType::Cause::Particle) return wanted;
    return std::min(wanted / std::max(schedule(trigger.emitter).keptShare(_values), 1e-9), 1.0);
}

void Timeline::applyStop() {
    const double time = _stopTime - timeOf(0);
    for (Emitter& emitter : _emitters) emitter.schedule.stopAt(_step, time, _appliedValues);
}

void Timeline::turn(std::size_t switchIndex, bool on) {
    const Switch& turned = _compiled->wiring.switches[switchIndex];
    _inputs.setWord(turned.input, on ? 1.0F : 0.0F);
    if (turned.birthSource && !_isHalted)
        _emitters[turned.emitter].schedule.turn(_step, *turned.birthSource, on, _values);
}

void Timeline::halt() {
    _isHalted = true;
    for (std::size_t emitter = 0; emitter < _emitters.size(); ++emitter)
        for (std::size_t birthSource = 0; birthSource < _compiled->emitters[emitter].birthSources.size(); ++birthSource)
            _emitters[emitter].schedule.turn(_step, birthSource, false, _values);
}

/// A time within a millionth of a step of a step's end counts as that end.
std::int64_t Timeline::stepAt(double time) const {
    return static_cast<std::int64_t>(time / _compiled->step + 1e-6) + _compiled->prewarmSteps;
}

double Timeline::timeOf(std::int64_t step) const {
    return static_cast<double>(step - _compiled->prewarmSteps) * _compiled->step;
}

/// How much of an advance to `time` has passed at the end of `step`, from 0 to 1.
double Timeline::shareOfAdvance(std::int64_t step, double time) const {
    return time > _time ? std::clamp((timeOf(step) - _time) / (time - _time), 0.0, 1.0) : 1.0;
}

void Timeline::restartAfter(std::int64_t step) {
    applyParameters();
    _step = step;
    if (_recentParameters && _recentParameters->reset(_values, step)) findReaches();
    _colliders.arrive(true);
    _bornBeforeRestart = 0;
    for (std::uint32_t index = 0; index < _emitters.size(); ++index) {
        _emitters[index].schedule.restartAfter(step, _values, hashMix(hashMix(seed()) + index), _settings.placeHash);
        _emitters[index].lastOverflow = -1;
        _bornBeforeRestart += _settings.spawnsOnly ? 0 : _emitters[index].schedule.issued();
    }
    if (_spawns) _spawns->restart(stepAt(_time) + 1);
    _isHalted = _isBehind = false;
    _replay.reset();
    _actions.forgetPast();
    for (const Switch& each : _compiled->wiring.switches) _inputs.setWord(each.input, each.startsOn ? 1.0F : 0.0F);
    _backend->restart();
}

/// Sets the placement and the colliders of a step that ends `share` of the way through the advance.
void Timeline::prepareStep(double share) {
    if (_path.isAtRest() && _compiled->colliders.empty()) return;
    const osg::Matrixd start = _path.step(share);
    _inputs.setPlacement(start, _path.atStep(), _path.inverseAtStep(), _compiled->step, _conditions.globe.get());
    if (!_compiled->colliders.empty()) _colliders.prepareStep(*_compiled, share, start, _path.atStep(), _inputs);
    recordPath(start);
}

/// Adds the next step's stretch of the path to the history, if there is one.
void Timeline::recordPath(const osg::Matrixd& start) {
    if (!_history || _history->checkpoints.empty() || followsPathIn(_step + 1)) return;
    constexpr std::int64_t mostExpected = 4096;
    _history->path.add(
        _step + 1, start, _path.atStep(),
        static_cast<std::size_t>(std::min(replayedSteps() + stepAt(2.0) - _compiled->prewarmSteps, mostExpected)));
}

void Timeline::takeBirths(std::size_t emitter, const Step& step, std::vector<Births>& births) {
    if (step.births)
        return void(births.insert(births.end(), (*step.births)[emitter].begin(), (*step.births)[emitter].end()));
    const std::size_t first = births.size();
    Schedule& schedule = _emitters[emitter].schedule;
    for (const std::size_t action : step.actions)
        schedule.takeAction(step.number, _compiled->actions[action], _values, births);
    schedule.takeSteps(step.previous, step.number, _path.travelled(), _values, births);
    if (_settings.spawnsOnly) births.resize(first);
    if (_spawns) _spawns->takeBirths(*this, emitter, step.previous, step.number, births);
    if (_conditions.isPlaced) return;

    // The ids are used up, so that later particles are those of an emitter that always had a place. A Refill issues its
    // births only once, so they are kept.
    const auto isDropped = [&](const Births& each) {
        return !_compiled->emitters[emitter].birthSources[each.firstId >> birthIndexBits]->refills();
    };
    births.erase(std::remove_if(births.begin() + static_cast<std::ptrdiff_t>(first), births.end(), isDropped),
                 births.end());
}

void Timeline::previewBirths(std::size_t emitter, std::vector<Births>& births) const {
    const double lead = this->lead();
    if (lead <= 1e-6 || !_conditions.isPlaced) return;
    const double metres = _path.isAtRest() ? 0.0 : (_path.atTime().getTrans() - _path.atStep().getTrans()).length();
    if (!_settings.spawnsOnly) _emitters[emitter].schedule.preview(_step + 1, lead, metres, _values, births);
    if (_spawns) _spawns->previewBirths(*this, emitter, _step + 1, lead, births);
}

/// Starts the spawns that are due. If the node has no particles of its own, the anchor follows the spawns, because
/// floats are most precise near it.
void Timeline::beginSpawns() {
    constexpr double farFromAnchor = 200.0;
    const std::optional<osg::Vec3d> place = _spawns->beginStep(*this, _step);
    if (!place || !_settings.spawnsOnly || (_inputs.focus() && (*place - *_inputs.focus()).length() < farFromAnchor))
        return;
    _inputs.setFocus(place);
    _inputs.setPlacement(_path.atStep(), _path.atStep(), 0.0, _conditions.globe.get());
    _colliders.setInputs(*_compiled, 1.0, _path.atStep(), _path.atStep(), _inputs);
}

Step Timeline::enterStep(std::int64_t step) {
    const std::int64_t previous = std::exchange(_step, step);
    ++_stepsTaken;
    _inputs.setClock(*_compiled, step, 1.0, seed());
    if (_spawns) beginSpawns();
    if (_recentParameters && _recentParameters->forget(_appliedValues, step, _longestWindow)) findReaches();

    // Step 0 takes no time, so actions wait for the next.
    static const std::vector<std::size_t> noActions;
    return {step, previous,
            step == 0 ? noActions : _actions.take(timeOf(step - 1), timeOf(step), !_replay && !_isBehind)};
}

/// Enters the next part of a replay, or else the next step of the advance. It skips those of an effect that has
/// finished, and then returns nothing.
std::optional<Step> Timeline::enterNextStep() {
    if (_replay && _step >= _replay->opening && std::exchange(_replay->opening, -1) >= 0) {
        _step = _replay->firstBirths - 1;
        for (Emitter& emitter : _emitters) emitter.schedule.skipTo(_step, _values);
    }
    if (_history) carryOutRecorded(never);
    if (_replay && _step < _replay->opening) return enterStep(_step + 1);
    if (_replay && std::exchange(_replay->firstBirths, _replay->firstStep) < _replay->firstStep)
        return enterStep(_replay->firstStep);

    if (followsPathIn(_step + 1)) {
        followRecordedPath();
        return enterStep(_step + 1);
    }
    if (isReplaying()) leaveRecord();
    if (_emitters.empty() || (_backend->skipsEmptySteps() && hasDiedOut() && !hasCommandsToCome())) {
        _step = _advance->target;
        _path.skipToEnd();
        return std::nullopt;
    }
    prepareStep(shareOfAdvance(_step + 1, _advance->time));
    return enterStep(_step + 1);
}

void Timeline::planSteps(double time, WorkBudget* budget, std::int64_t fewestSteps) {
    _advance = {time, stepAt(time), budget, fewestSteps};
    if (_history) beginAdvance(time);
    applyParameters();
    _backend->clearHits();
    if (!_compiled->colliders.empty() && _colliders.takeChange() && _step >= 0) _unrecorded.add(_step + 1);
    _path.begin();
    if (_step < 0) _colliders.arrive(true);
    // Steps that are late are taken where the emitters are now, and not as one fast move to there.
    if (_isBehind && !followsPathIn(_step + 1)) _path.skip(shareOfAdvance(_step, time));
}

std::optional<Step> Timeline::nextStep() {
    while (_advance) {
        WorkBudget* const budget = _advance->budget;
        if (budget && _advance->taken > 0)
            budget->charge(_backend->count(), findStepWeight(*_compiled), _backend->deferredSeconds());
        if (_step >= _advance->target || (budget && budget->isSpent() && _advance->taken >= _advance->fewestSteps)) {
            endSteps();
            break;
        }
        ++_advance->taken;
        if (std::optional<Step> step = enterNextStep()) return step;
    }
    return std::nullopt;
}

void Timeline::endSteps() {
    const double time = _advance->time;
    const std::vector<Command> afterwards = std::move(_advance->afterwards);
    _isBehind = _step < _advance->target;
    _advance.reset();
    if (_replay && !_isBehind) {
        _replay.reset();
        _actions.endReplay();
    }
    if (_history) endAdvance(time);
    _time = time;
    _path.arrive();
    _colliders.arrive(false);
    giveAgain(afterwards);
}

void Timeline::finishAdvance() {
    while (const std::optional<Step> step = nextStep()) _backend->takeStep(*this, *step);
}

void Timeline::planAdvanceTo(double time) {
    if (stepAt(time) < dueStep()) return goBack(time, nullptr);
    if (_history && _history->isStale) return replayTo(time, 1.0, nullptr);
    if (_history) compareWithRecord(time);
    if (_step < 0 && _compiled->prewarmSteps > 0) seek(0.0);
    planSteps(time);
}

void Timeline::advanceTo(double time) {
    planAdvanceTo(usableTime(time, _time));
    finishAdvance();
}

void Timeline::idleUntil(double time) {
    _time = std::min(time, latestTime);
    _step = stepAt(_time);
    _path.teleport();
    _backend->clearHits();
}

bool Timeline::isIdle() const {
    if (_step < 0 || _isBehind || !_backend->skipsEmptySteps() || _backend->count() > 0 ||
        _compiled->wiring.hasMemory || present() || hasCommandsToCome() || hasNewParameters() || _actions.hasAny() ||
        (_history && _history->isStale) || (_spawns && (_spawns->haveBirthsToCome() || _spawns->aliveCount() > 0)) ||
        (_compiled->birthsFollowTravel && !_path.isAtRest()))
        return false;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        if (_backend->lastBirth(index, -never) == never ||
            !(_settings.spawnsOnly || schedule(index).isQuietAfter(_step, _values)))
            return false;
    return true;
}

void Timeline::passIdleTime(double time) {
    time = std::min(time, latestTime);
    const std::int64_t target = stepAt(time);
    if (_history) beginAdvance(time);
    _backend->clearHits();
    _path.begin();
    for (; _step < target && !_path.isAtRest(); ++_step) recordPath(_path.step(shareOfAdvance(_step + 1, time)));
    _step = target;
    if (_history) endAdvance(time);
    _time = time;
    _path.arrive();
}

void Timeline::endIdling() {
    for (std::size_t index = 0; index < _emitters.size() && _settings.spawnsOnly; ++index)
        _emitters[index].schedule.skipTo(_step, _values);
    _colliders.arrive(true);
    _path.invalidate();
}

void Timeline::beginReplay(const SeekPlan& plan) {
    _isExact = plan.isExact;
    _path.begin();
    restartAfter(plan.opening < 0 ? plan.firstBirths - 1 : -1);
    _replay = plan;
    _path.forgetTravel();
    _inputs.setPlacement(_path.atStep(), _path.atStep(), 0.0, _conditions.globe.get());
    _colliders.prepareStep(*_compiled, 1.0, _path.atStep(), _path.atStep(), _inputs);
}

void Timeline::seek(double time, double effort, WorkBudget* budget) {
    planSeekTo(time, effort, budget);
    finishAdvance();
}

void Timeline::planSeekTo(double time, double effort, WorkBudget* budget) {
    time = usableTime(time, _time);
    if (asksForHistory()) replayTo(time, effort, budget);
    else seekAfresh(time, effort, budget);
}

/// Seeks as if the current inputs had always held.
void Timeline::seekAfresh(double time, double effort, WorkBudget* budget) {
    const std::vector<Command> waiting = forgetHistory();
    if (time < _stopTime && isStopped()) {
        _stopTime = never;
        applyStop();
    }
    _time = time;
    _path.jump();
    beginReplay(planSeek(*_compiled, _values, stepAt(time), _backend->stepOverhead(), effort));
    planSteps(time, budget);
    _advance->afterwards = waiting;
}

void Timeline::seekTo(const SeekPoint& point, const osg::Matrixd& localToWorld) {
    _settings.seed = point.seed;
    _settings.spawnsOnly = point.spawnsOnly;
    _values = point.parameters;
    _colliders = point.colliders;
    applyConditions(point.conditions);
    _stopTime = point.stopTime;
    applyStop();
    setPlacement(localToWorld);
    seek(point.time);
}

void Timeline::planCatchUp(double time, WorkBudget* budget) {
    // A gap of up to this many steps counts as a slow frame, and not as a jump. An effect that keeps up with real time
    // takes them in under a second.
    constexpr std::int64_t fewSteps = 48;
    time = usableTime(time, _time);
    // A clock that goes back by about a millisecond is treated as standing still.
    constexpr double waver = 1.5e-3;
    if (stepAt(time) < dueStep() && _time - time < waver) time = _time;
    const std::int64_t target = stepAt(time);
    const std::int64_t gained = target - dueStep();
    if (gained < 0) return goBack(time, budget);
    if (_history && _history->isStale) return replayTo(time, 1.0, budget);
    if (!_isBehind && gained <= fewSteps) return planAdvanceTo(time);

    const bool hasRecord = _history && (!_history->checkpoints.empty() || asksForHistory());
    if (_history) compareWithRecord(time);
    const SeekPlan plan =
        hasRecord ? planReplay(target, 1.0) : planSeek(*_compiled, _values, target, _backend->stepOverhead(), 1.0);
    if (_replay && _replay->opening >= 0) {
        _replay->firstBirths = std::max(plan.firstBirths, _replay->firstBirths);
        _replay->firstStep = std::max(plan.firstStep, _replay->firstStep);
    } else if (plan.firstStep > _step + 1 || (_step < 0 && _compiled->prewarmSteps > 0)) {
        if (hasRecord) {
            beginRecordedReplay(plan, time);
        } else {
            _path.skip(shareOfAdvance(plan.firstStep - 1, time));
            beginReplay(plan);
            if (_spawns) _spawns->restart(target + 1);
        }
    }
    // Frames that catch up are slow, so each node takes at least one step more than its clock has gained.
    planSteps(time, budget, gained <= fewSteps ? gained + 1 : 1);
}

double Timeline::lastBirth() const {
    if (_spawns && _spawns->haveBirthsToCome()) return never;
    if (_settings.spawnsOnly && !isStopped()) return never;
    double last = _spawns && _spawns->lastBirthStep() >= 0
                      ? static_cast<double>(_spawns->lastBirthStep()) * _compiled->step
                      : -never;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        last = std::max(last, _backend->lastBirth(index, _emitters[index].schedule.lastBirth()));
    for (const Trigger& trigger : _compiled->wiring.triggers)
        if (trigger.cause == ModuleType::Cause::Time &&
            (trigger.reaction == Reaction::Emit || trigger.reaction == Reaction::Enable) && !isStopped() && !_isHalted)
            last = std::max(last, trigger.module->get("interval").toNumber() > 0.0
                                      ? never
                                      : trigger.module->get("seconds").toNumber());
    return last;
}

bool Timeline::hasDiedOut() const {
    const double wait = _backend->timeToDieOut();
    if (_step < 0 || wait == never) return false;
    if (_emitters.empty()) return true;
    const double sinceLastBirth = _emitters[0].schedule.endOf(_step) - lastBirth();
    return wait == 0.0 ? sinceLastBirth >= 0.0 : sinceLastBirth > wait;
}

Inputs Timeline::inputsAtLastStep() const {
    Inputs inputs = _inputs;
    inputs.setClock(*_compiled, _step + 1, 0.0, seed());
    for (const int eye : {input::EyeInWorld, input::EyeInLocal}) inputs.setVector(eye, {});
    return inputs;
}

double Timeline::lead() const {
    return std::clamp(_time / _compiled->step - static_cast<double>(_step - _compiled->prewarmSteps), 0.0, 1.0);
}

void Timeline::describe(Frame& frame) const {
    const double lead = this->lead();
    if (frame.compiled != _compiled) frame.compiled = _compiled;
    frame.time = _time;
    frame.isMoving = !_path.isAtRest();
    frame.localToWorld = nodeToWorld();
    frame.worldToLocal = worldToNode();
    if (frame.globe != _conditions.globe) frame.globe = _conditions.globe;
    frame.inputs = _inputs;
    frame.inputs.setFrameClock(*_compiled, _step + 1, lead, seed());
    if (!_path.isAtRest())
        frame.inputs.setPlacement(_path.atStep(), _path.atTime(), _path.inverseAtTime(), lead * _compiled->step,
                                  frame.globe.get());

    // A frame at the very end of a step has had no time in which to move.
    if (!_path.isAtRest() && lead <= 1e-6) frame.inputs.setVector(input::Velocity, _inputs.vector(input::Velocity));
    if (!_compiled->colliders.empty())
        _colliders.setInputs(*_compiled, 1.0, _path.atStep(), _path.atTime(), frame.inputs);
}

} // namespace osgParticleLesson
