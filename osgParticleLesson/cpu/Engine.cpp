#include "cpu/Engine.h"

#include "model/Text.h"

#include <cstring>
#include <utility>

namespace osgParticleLesson {
namespace {

/// With the parameters that a new engine has. For Program::derived().
struct FirstReaches {
    explicit FirstReaches(const Program& program) {
        ParameterValues values;
        for (const Parameter& parameter : program.parameters) values.push_back(parameter.value);
        for (const EmitterProgram& emitter : program.emitters) reaches.push_back(findReach(program, emitter, values));
    }

    std::vector<Reach> reaches;
};

} // namespace

Engine::Engine(std::shared_ptr<const Program> program, bool scripted)
    : _program(std::move(program)), _inputs(*_program),
      _script(scripted ? std::make_shared<Script>(*_program) : nullptr) {
    for (const Parameter& parameter : _program->parameters) _values.push_back(parameter.value);
    _appliedValues = _values;
    _inputs.setParameters(_values);
    _emitters.reserve(_program->emitters.size());
    for (const EmitterProgram& emitter : _program->emitters)
        _emitters.push_back({Schedule(*_program, emitter), Pool(*_program, _emitters.size()),
                             _program->derived<FirstReaches>().reaches[_emitters.size()]});
    restartAfter(-1);
}

void Engine::replaceProgram(Simulation& simulation, std::shared_ptr<const Program> program, bool scripted) {
    const Engine& old = of(simulation);
    auto fresh = std::make_unique<Engine>(std::move(program), scripted);
    fresh->takeSettings(old);
    fresh->setPlacement(old._nextPlacement);
    fresh->_colliders = old._colliders;
    fresh->setConditions(old._conditions);
    fresh->_stopTime = old._stopTime;
    fresh->applyStop();
    simulation._engine = std::move(fresh);
}

void Engine::takeSettings(const Engine& other) {
    _seed = other._seed;
    restartAfter(-1);
    _keepsHits = other._keepsHits;
    _overrides = other._overrides;
    for (const auto& [name, value] : other._overrides) setParameter(name, value);
}

void Engine::setSeed(std::uint32_t seed) {
    _seed = seed;
    setStopped(false);
    restartAfter(-1);
    _placement = _stepPlacement = _nextPlacement;
    _time = 0.0;
    _exact = true;
}

bool Engine::setParameter(const std::string& name, double value) {
    const int index = indexOfName(_program->parameters, name);
    if (index < 0 || std::isnan(value)) return false;
    _values[index] = std::clamp(value, _program->parameters[index].minimum, _program->parameters[index].maximum);
    _overrides[name] = value;
    return true;
}

void Engine::applyParameters() {
    if (_values == _appliedValues) return;
    _inputs.setParameters(_values);
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        _emitters[index].schedule.changeParameters(_step, _appliedValues, _values);
        _emitters[index].reach = findReach(*_program, _program->emitters[index], _values);
        _emitters[index].longestLife = -1.0;
    }
    _appliedValues = _values;
}

bool Engine::trigger(const std::string& action) {
    const std::vector<std::string>& actions = _program->actions;
    const auto found = std::find(actions.begin(), actions.end(), action);
    if (found != actions.end()) _pendingActions.push_back(found - actions.begin());
    return found != actions.end();
}

void Engine::setPlacement(const osg::Matrixd& localToWorld) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): quicker than ==, and a false change does no harm
    if (std::memcmp(localToWorld.ptr(), _nextPlacement.ptr(), 16 * sizeof(double)) == 0 ||
        !isUsablePlacement(localToWorld))
        return;
    _nextPlacement = localToWorld;
    _resting = false;
    if (_step < 0) _placement = _stepPlacement = localToWorld;
}

void Engine::setConditions(const Conditions& conditions) {
    if (conditions == _conditions) return;
    _resting = _resting && conditions.globe == _conditions.globe;
    _conditions = conditions;
    _inputs.setVector(input::Wind, conditions.wind);
    applyShares();
}

void Engine::applyShares() {
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        _emitters[index].schedule.setShare(
            _step, _conditions.quality * _program->emitters[index].thinning.shareAt(_conditions.viewDistance),
            _appliedValues);
}

void Engine::setStopped(bool stopped) {
    if (stopped == isStopped()) return;
    _stopTime = !stopped ? never : _step < 0 ? -never : _time;
    applyStop();
}

void Engine::applyStop() {
    const double time = _stopTime - timeOf(0);
    for (Emitter& emitter : _emitters) emitter.schedule.stopAt(_step, time, _appliedValues);
}

void Engine::limitCapacities(std::uint32_t most) {
    for (Emitter& emitter : _emitters) emitter.pool.limitCapacity(most);
}

/// A time within a millionth of a step of a step's end counts as that end.
std::int64_t Engine::stepAt(double time) const {
    return static_cast<std::int64_t>(time / _program->step + 1e-6) + _program->prewarmSteps;
}

double Engine::timeOf(std::int64_t step) const {
    return static_cast<double>(step - _program->prewarmSteps) * _program->step;
}

/// Prepares a step that ends `share` of the way from the last time to the next.
void Engine::moveTo(double share) {
    if (_resting && _program->colliders.empty()) return;
    const osg::Matrixd start = _stepPlacement;
    _resting = _stepPlacement == _nextPlacement && _placement == _nextPlacement;
    _stepPlacement = between(_placement, _nextPlacement, share);
    _travelled = (_stepPlacement.getTrans() - start.getTrans()).length();
    _inputs.setPlacement(start, _stepPlacement, _program->step, _conditions.globe.get());
    _colliders.prepareStep(*_program, share, start, _stepPlacement, _inputs);
}

void Engine::noteHits(unsigned int emitter) {
    const std::vector<Hit>& hits = _emitters[emitter].pool.hits();
    _collisions += hits.size();
    if (!_keepsHits) return;
    const auto first = _hits.insert(_hits.end(), hits.begin(), hits.end());
    std::sort(first, _hits.end(), [](const Hit& left, const Hit& right) { return left.id < right.id; });
    std::for_each(first, _hits.end(), [&](Hit& hit) {
        hit.emitter = emitter;
        hit.time = timeOf(_step - 1) + hit.time * _program->step;
    });
}

void Engine::stepEmitter(std::size_t index, bool leaps) {
    Emitter& emitter = _emitters[index];
    emitter.pool.setRefilling(emitter.schedule.refillsIn(_step));
    std::uint64_t born = emitter.pool.step(_births, _inputs, leaps);
    if (!emitter.inbox.empty()) born += emitter.pool.adopt(emitter.inbox, _inputs);
    emitter.inbox.clear();
    emitter.born += born;
    _born += born;
    ++_emittersStepped;
    noteHits(static_cast<unsigned int>(index));
    if (!_program->wiring.triggers.empty())
        for (const Event& event : emitter.pool.events()) carryOut(_program->wiring.triggers[event.trigger], event);

    if (const Look& look = _program->emitters[index].look; look.primitive == Look::Primitive::Trail) {
        if (!emitter.trailed) emitter.trailed = std::make_unique<RecentBox>();
        emitter.trailed->add(emitter.pool.bound(), timeOf(_step), look.trailSeconds);
    }
}

void Engine::takeStep(std::int64_t step) {
    const std::int64_t after = std::exchange(_step, step);
    ++_stepsTaken;
    _inputs.setClock(*_program, step, 1.0, seed());
    // Step 0 takes no time, so actions wait for the next.
    const std::size_t actionCount = _step == 0 ? 0 : _pendingActions.size();
    const auto actionsEnd = _pendingActions.begin() + static_cast<std::ptrdiff_t>(actionCount);
    std::vector<std::vector<Births>> planned(_script ? _emitters.size() : 0);
    _emittersStepped = 0;
    for (const std::size_t index : _program->wiring.order) {
        Emitter& emitter = _emitters[index];
        _births.clear();
        std::for_each(_pendingActions.begin(), actionsEnd, [&](std::size_t action) {
            if (!_script) emitter.pool.act(action, _inputs);
            emitter.schedule.takeAction(step, _program->actions[action], _values, _births);
        });
        emitter.schedule.takeSteps(after, step, _travelled, _values, _births);
        if (_script) {
            emitter.pool.clear();
            const EmitterProgram& recipe = _program->emitters[index];
            if (emitter.longestLife < 0.0) emitter.longestLife = findLife(*_program, recipe, _values) / _program->step;
            emitter.census.add(recipe, step, emitter.longestLife, _births);
            for (const Births& births : planned[index] = _births) _born += births.count;
        } else {
            stepEmitter(index, step > after + 1);
        }
    }
    if (!_script && _program->wiring.hasMemory) checkEmitterTriggers();
    if (_script && !_emitters.empty())
        _script->append({step,
                         _hasRestarted,
                         _keepsHits,
                         _emitters[0].schedule.refillsIn(step),
                         _inputs,
                         {_pendingActions.begin(), actionsEnd},
                         std::move(planned)});
    _hasRestarted = _hasAdopted = false;
    _pendingActions.erase(_pendingActions.begin(), actionsEnd);
}

void Engine::stepTo(double time) {
    const std::int64_t target = stepAt(time);
    applyParameters();
    _hits.clear();
    if (std::exchange(_teleports, false)) _placement = _stepPlacement = _nextPlacement;
    if (_step < 0) _colliders.arrive(true);
    while (_step < target) {
        if (_emitters.empty() || (!_script && isFinished())) {
            _step = target;
            _stepPlacement = _nextPlacement;
            break;
        }
        moveTo(time > _time ? std::clamp((timeOf(_step + 1) - _time) / (time - _time), 0.0, 1.0) : 1.0);
        takeStep(_step + 1);
    }
    _time = time;
    if (!_resting) _placement = _nextPlacement;
    _colliders.arrive(false);
}

double Engine::lastBirth() const {
    double last = -never;
    for (const Emitter& emitter : _emitters)
        if (!emitter.pool.isStopped())
            last = std::max(last, emitter.inbox.empty() ? emitter.schedule.lastBirth() : never);
    for (const Trigger& trigger : _program->wiring.triggers)
        if (trigger.cause == ModuleType::Cause::Time && (trigger.deed == Deed::Emit || trigger.deed == Deed::Enable) &&
            !isStopped() && !_isHalted)
            last = std::max(last, trigger.module->get("interval").toNumber() > 0.0
                                      ? never
                                      : trigger.module->get("seconds").toNumber());
    return last;
}

bool Engine::isFinished() const {
    if (_step < 0 || (!_script && count() > 0)) return false;
    if (_emitters.empty()) return true;
    const double quiet = _emitters[0].schedule.endOf(_step) - lastBirth();
    const auto isOutlived = [&](const EmitterProgram& emitter) {
        return quiet > findLongestLife(emitter) + _program->step;
    };
    return quiet >= 0.0 &&
           (count() == 0 || std::all_of(_program->emitters.begin(), _program->emitters.end(), isOutlived));
}

void Engine::previewBirths(std::size_t emitter, double lead, std::vector<Births>& births) const {
    if (lead <= 1e-6) return;
    const double metres = _resting ? 0.0 : (_placement.getTrans() - _stepPlacement.getTrans()).length();
    _emitters[emitter].schedule.preview(_step + 1, lead, metres, _values, births);
}

Inputs Engine::inputsAtLastStep() const {
    Inputs inputs = _inputs;
    inputs.setClock(*_program, _step + 1, 0.0, seed());
    return inputs;
}

void Engine::fill(Frame& frame) {
    const double lead =
        std::clamp(_time / _program->step - static_cast<double>(_step - _program->prewarmSteps), 0.0, 1.0);
    frame.localToWorld = _placement;

    if (frame.globe != _conditions.globe) frame.globe = _conditions.globe;
    frame.inputs = _inputs;
    frame.inputs.setClock(*_program, _step + 1, lead, seed());
    if (!_resting) frame.inputs.setPlacement(_stepPlacement, _placement, lead * _program->step, frame.globe.get());
    _colliders.setInputs(*_program, 1.0, _stepPlacement, _placement, frame.inputs);
    if (_script) return writeCue(frame, lead);
    frame.emitters.resize(_emitters.size());
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Emitter& emitter = _emitters[index];
        _births.clear();
        previewBirths(index, lead, _births);
        if (!frame.emitters[index].store) frame.emitters[index] = {emitter.pool.store(), emitter.pool.stride(), {}};
        emitter.pool.share(frame.emitters[index].pages, _births, frame.inputs);
    }
}

osg::BoundingBoxd Engine::bound(std::size_t emitter) const {
    const Pool& pool = _emitters[emitter].pool;
    const Reach& reach = _emitters[emitter].reach;
    if (!pool.bound().valid()) return {};
    const osg::Vec3d travel = osg::Vec3d(1.0, 1.0, 1.0) * (reach.travel * pool.fastest());
    osg::BoundingBoxd box(pool.bound()._min - travel, pool.bound()._max + travel);
    if (_emitters[emitter].trailed) box.expandBy(_emitters[emitter].trailed->all());
    return reach.around(_program->emitters[emitter].world ? transformed(box, osg::Matrixd::inverse(_placement)) : box);
}

} // namespace osgParticleLesson
