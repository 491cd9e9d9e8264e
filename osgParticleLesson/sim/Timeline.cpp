#include "sim/Timeline.h"

#include "kernel/Geodesy.h"
#include "kernel/Window.h"
#include "wind/WindSampling.h"

#include <utility>

namespace osgParticleLesson {
namespace {

/// Each emitter's reach with the default parameters, and the effect's longest window in steps. For
/// CompiledEffect::derived().
struct DefaultReaches {
    explicit DefaultReaches(const CompiledEffect& compiled)
        : values(Settings().valuesFor(compiled)),
          longestWindow(findWindowSteps(compiled, {values.begin(), values.end()})) {
        for (const CompiledEmitter& emitter : compiled.emitters)
            reaches.push_back(findReach(compiled, emitter, {values.begin(), values.end()}, values));
    }

    ParameterValues values;
    std::vector<Reach> reaches;
    std::int64_t longestWindow;
};

template <typename Item> std::unique_ptr<Item> copyOf(const std::unique_ptr<Item>& item) {
    return item ? std::make_unique<Item>(*item) : nullptr;
}

} // namespace

Timeline::Timeline(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend,
                   const Present& present)
    : _compiled(std::move(compiled)), _backend(std::move(backend)), _present(present),
      _inputs(*_compiled), _controls{_compiled->derived<DefaultReaches>().values},
      _longestWindow(_compiled->derived<DefaultReaches>().longestWindow),
      _reaches(_compiled->derived<DefaultReaches>().reaches.data()),
      _spawns(_compiled->variant.spawns ? std::make_unique<Spawns>() : nullptr) {
    _inputs.setParameters(parameters());
    _emitters.reserve(_compiled->emitters.size());
    for (const CompiledEmitter& emitter : _compiled->emitters) _emitters.push_back({Schedule(*_compiled, emitter)});
    restart({-1, _controls, {}, {}}, -1);
}

Timeline::Timeline(const Timeline& other, std::unique_ptr<Backend> backend)
    : _compiled(other._compiled), _backend(std::move(backend)), _present(other._present), _emitters(other._emitters),
      _inputs(other._inputs), _inputsGlobe(other._inputsGlobe), _controls(other._controls), _step(other._step),
      _isHalted(other._isHalted), _hasDefaultParameters(other._hasDefaultParameters), _isAtRest(other._isAtRest),
      _travelled(other._travelled), _bornBeforeRestart(other._bornBeforeRestart), _longestWindow(other._longestWindow),
      _lastOverflow(other._lastOverflow), _lastFocusMove(other._lastFocusMove), _placement(other._placement),
      _recentParameters(copyOf(other._recentParameters)), _ownReaches(other._ownReaches),
      _reaches(_ownReaches.empty() ? other._reaches : _ownReaches.data()), _spawns(copyOf(other._spawns)) {}

void Timeline::restart(const Milestone& milestone, std::int64_t latest) {
    _backend->restart();
    setControls(milestone.controls);
    _step = std::min(milestone.step, latest);
    const Schedule::Progress* progress = milestone.progress.data();
    for (std::uint32_t index = 0; index < _emitters.size(); ++index) {
        Schedule& own = _emitters[index].schedule;
        own.restartAfter(_step, parameters(), hashMix(hashMix(seed()) + index), settings().placeHash);
        _emitters[index].lastOverflow = -1;
        if (milestone.progress.empty() || _step < 0) continue;
        if (!_compiled->wiring.isStateful && !_compiled->emitters[index].refills) own.setProgress(progress);
        if (_step < milestone.step) own.skipTo(_step, parameters());
        progress += own.progress().size();
    }
    if (_spawns) *_spawns = {};
    _actions.clear();
    _inputs.setFocus(milestone.focus);
    _isHalted = _isAtRest = false;
    _bornBeforeRestart = 0;
    _lastOverflow = _lastFocusMove = -1;
    for (const Switch& each : _compiled->wiring.switches) _inputs.setWord(each.input, each.startsOn ? 1.0F : 0.0F);
}

void Timeline::describe(Milestone& milestone) const {
    milestone.step = _step;
    milestone.controls = _controls;
    milestone.focus = _inputs.focus();
    milestone.progress.clear();
    for (const Emitter& emitter : _emitters)
        milestone.progress.insert(milestone.progress.end(), emitter.schedule.progress().begin(),
                                  emitter.schedule.progress().end());
}

void Timeline::skipTo(std::int64_t step) {
    _step = step;
    for (Emitter& emitter : _emitters) emitter.schedule.skipTo(step, parameters());
}

void Timeline::skipStep() {
    _marks = nullptr;
    skipSpawns(_placement);
    ++_step;
    thread_local std::vector<Births> births;
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        takeBirths(index, {_step, _step - 1, _actions}, births);
        births.clear();
    }
    _actions.clear();
}

void Timeline::skipSpawns(const osg::Matrixd& placement) {
    if (!_spawns) return;
    followSpawns(placement);
    _spawns->forgetWaiting();
}

void Timeline::beginParticles() {
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        _emitters[index].schedule.forgetRefills();
        _bornBeforeRestart += hasOwnBirths() && !_compiled->emitters[index].marking ? schedule(index).issued() : 0;
    }
    _lastFocusMove = -1;
    if (_recentParameters && _recentParameters->reset(parameters(), _step)) findReaches();
}

void Timeline::setControls(const Controls& controls) {
    if (controls.values != parameters()) changeParameters(controls.values);
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Schedule& own = _emitters[index].schedule;
        own.setShare(_step, _compiled->emitters[index].keepsAllBirths() ? 1.0 : controls.quality, controls.values);
        if (controls.stopTime != _controls.stopTime) own.stopAt(_step, controls.stopTime - timeOf(0), controls.values);
    }
    _controls = controls;
    setGroundInputs();
}

/// Sets the inputs that depend on where the emitters are on the ground, which include the wind.
void Timeline::setGroundInputs() {
    const osg::Vec3d place = _inputs.focus().value_or(_placement.getTrans());
    if (_compiled->firstGeodesyInput > 0) setGeodesyInputs(_inputs, _compiled->firstGeodesyInput, globe(), place);
    setWindInputs(_inputs, *_compiled, _controls.wind, _controls.windField, globe(), place,
                  timeOf(_step) + _controls.hostLead);
}

void Timeline::changeParameters(const ParameterValues& values) {
    _inputs.setParameters(values);
    for (Emitter& emitter : _emitters) emitter.schedule.changeParameters(_step, parameters(), values);
    if (_spawns) _spawns->changeParameters(_step, parameters(), values);
    if (!_recentParameters) _recentParameters = std::make_unique<RecentParameters>(parameters(), _step);
    if (_backend->count() == 0) _recentParameters->reset(values, _step);
    else _recentParameters->change(values, _step);
    _controls.values = values;
    _hasDefaultParameters = values == _compiled->derived<DefaultReaches>().values;
    findReaches();
}

void Timeline::findReaches() {
    _ownReaches.clear();
    _ownReaches.reserve(_emitters.size());
    for (const CompiledEmitter& emitter : _compiled->emitters)
        _ownReaches.push_back(findReach(*_compiled, emitter, _recentParameters->all(), parameters()));
    _reaches = _ownReaches.data();
    _presentReaches.reset();
    _longestWindow = findWindowSteps(*_compiled, _recentParameters->all());
}

/// For a size that grows without limit with the speed or the time. Those are rounded up, so that it is seldom found
/// anew.
const Reach& Timeline::findPresentReach(std::size_t emitter) const {
    const auto roundUp = [](double number) { return std::exp2(std::ceil(std::log2(std::max(number, 1.0)))); };
    const Extremes now{roundUp(1.5 * _backend->knownSpeedOf(emitter)),
                       roundUp(static_cast<double>(_step + 2) * _compiled->step)};
    if (!_presentReaches) _presentReaches = std::make_unique<std::vector<std::pair<Extremes, Reach>>>(_emitters.size());
    auto& [assumed, reach] = (*_presentReaches)[emitter];
    if (assumed.fastest != now.fastest || assumed.latest != now.latest) {
        const ParameterRanges born =
            _recentParameters ? _recentParameters->all() : ParameterRanges(parameters().begin(), parameters().end());
        reach = findReach(*_compiled, _compiled->emitters[emitter], born, parameters(), assumed = now);
    }
    return reach;
}

bool Timeline::hasSettled() const {
    constexpr std::int64_t mostSteps = 3000;
    return !_recentParameters || _step - _recentParameters->lastChange() >= std::min(_longestWindow, mostSteps);
}

double Timeline::childShare(const Trigger& trigger, std::size_t target) const {
    const double wanted = _controls.isPlaced ? schedule(target).share() : 0.0;
    if (wanted == 1.0 || wanted == 0.0 || trigger.cause != ModuleType::Cause::Particle) return wanted;
    return std::min(wanted / std::max(schedule(trigger.emitter).keptShare(parameters()), 1e-9), 1.0);
}

void Timeline::turn(std::size_t switchIndex, bool on) {
    const Switch& turned = _compiled->wiring.switches[switchIndex];
    _inputs.setWord(turned.input, on ? 1.0F : 0.0F);
    if (turned.birthSource && !_isHalted)
        _emitters[turned.emitter].schedule.turn(_step, *turned.birthSource, on, parameters());
}

void Timeline::halt() {
    _isHalted = true;
    for (std::size_t emitter = 0; emitter < _emitters.size(); ++emitter)
        for (std::size_t birthSource = 0; birthSource < _compiled->emitters[emitter].birthSources.size(); ++birthSource)
            _emitters[emitter].schedule.turn(_step, birthSource, false, parameters());
}

void Timeline::jumpTo(const osg::Matrixd& placement) {
    _placement = placement;
    _isAtRest = false;
}

void Timeline::setPlacementInputs(const osg::Matrixd& start) {
    _inputsGlobe = globe();
    _inputs.setPlacement(start, _placement, _compiled->step, globe());
}

void Timeline::moveTo(const osg::Matrixd& placement, std::optional<double> colliderShare) {
    const osg::Matrixd start = _placement;
    _placement = placement;
    const bool hasMovedFocus = _spawns && followSpawns(_placement);
    const bool wasAtRest = std::exchange(_isAtRest, start == _placement);
    _travelled = (_placement.getTrans() - start.getTrans()).length();
    if (!wasAtRest || !_isAtRest || hasMovedFocus || _inputsGlobe != globe()) setPlacementInputs(start);
    if (!_compiled->colliders.empty())
        _present.colliders.setInputs(*_compiled, colliderShare, start, _placement, _inputs);
}

/// If the node has no particles of its own, the anchor follows the spawns, because floats are most precise near it.
/// Returns true if it has moved.
bool Timeline::followSpawns(const osg::Matrixd& placement) {
    constexpr double farFromAnchor = 4096.0;
    const std::optional<osg::Vec3d> place =
        settings().spawnsOnly ? _spawns->findWaitingBeyond(placement, _inputs.focus(), farFromAnchor) : std::nullopt;
    if (!place) return false;
    _inputs.setFocus(place);
    _lastFocusMove = _step + 1;
    return true;
}

Step Timeline::enterStep(std::int64_t step, bool mayKeepHits, MarkSink* marks) {
    _marks = marks;
    const std::int64_t previous = std::exchange(_step, step);
    _keepsHits = mayKeepHits && settings().keepsHits;
    _inputs.setClock(*_compiled, step, 1.0, seed());
    if (_controls.windField || _compiled->firstGeodesyInput > 0) setGroundInputs();
    if (_spawns) _spawns->beginStep(*this, step);
    if (_recentParameters && _recentParameters->forget(parameters(), step, _longestWindow)) findReaches();
    if (!_actions.empty() || !_takenActions.empty()) {
        _takenActions.swap(_actions);
        _actions.clear();

        // Commands of one step may be recorded in any order.
        std::sort(_takenActions.begin(), _takenActions.end());
    }
    return {step, previous, _takenActions};
}

void Timeline::takeBirths(std::size_t emitter, const Step& step, std::vector<Births>& births) {
    if (step.births)
        return void(births.insert(births.end(), (*step.births)[emitter].begin(), (*step.births)[emitter].end()));
    const std::size_t first = births.size();
    Schedule& schedule = _emitters[emitter].schedule;
    for (const std::size_t action : step.actions)
        schedule.takeAction(step.number, _compiled->actions[action], parameters(), births);
    schedule.takeSteps(step.previous, step.number, _travelled, parameters(), births);
    if (!hasOwnBirths()) births.resize(first);
    if (_spawns) _spawns->takeBirths(*this, emitter, step.previous, step.number, births);
    if (_compiled->emitters[emitter].marking) {
        if (_marks && _controls.isPlaced && births.size() > first)
            _marks->add(*this, emitter, Span<const Births>(&births[first], births.size() - first));
        return births.resize(first);
    }
    if (_controls.isPlaced) return;

    // The ids are used up, so that later particles are those of an emitter that always had a place. A Refill issues its
    // births only once, so they are kept.
    const auto isDropped = [&](const Births& each) {
        return !_compiled->emitters[emitter].birthSources[each.firstId >> birthIndexBits]->refills();
    };
    births.erase(std::remove_if(births.begin() + static_cast<std::ptrdiff_t>(first), births.end(), isDropped),
                 births.end());
}

void Timeline::absorb(Timeline& other) {
    _backend->absorb(*other._backend, *this);
    _spawns->absorb(*other._spawns);
}

bool Timeline::isIdle() const {
    if (_step < 0 || !_backend->skipsEmptySteps() || _backend->count() > 0 || _compiled->wiring.isStateful ||
        (_spawns && (_spawns->haveBirthsToCome() || _spawns->aliveCount() > 0)))
        return false;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        if (_backend->lastBirth(index, -never) == never ||
            !(settings().spawnsOnly || schedule(index).isQuietAfter(_step, parameters())))
            return false;
    return true;
}

double Timeline::lastBirth() const {
    const bool isStopped = _controls.stopTime != never;
    if (_spawns && _spawns->haveBirthsToCome()) return never;
    if (settings().spawnsOnly && !isStopped) return never;
    double last = _spawns && _spawns->lastBirthStep() >= 0
                      ? static_cast<double>(_spawns->lastBirthStep()) * _compiled->step
                      : -never;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        last = std::max(last, _backend->lastBirth(index, _emitters[index].schedule.lastBirth()));
    for (const Trigger& trigger : _compiled->wiring.triggers)
        if (trigger.cause == ModuleType::Cause::Time &&
            (trigger.reaction == Reaction::Emit || trigger.reaction == Reaction::Enable) && !isStopped && !_isHalted)
            last = std::max(last, trigger.numbers.at("interval").at(parameters()) > 0.0
                                      ? never
                                      : _compiled->emitters[trigger.emitter].start +
                                            trigger.numbers.at("seconds").at(parameters()));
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

} // namespace osgParticleLesson
