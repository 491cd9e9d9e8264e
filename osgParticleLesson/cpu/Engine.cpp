#include "cpu/Engine.h"

#include "model/Text.h"

#include <utility>

namespace osgParticleLesson {
namespace {

/// About 3,000 years. Step numbers stay exact in a double up to here.
constexpr double latestTime = 1e11;

/// A seek replays about this many particle-steps at most, which takes under a second.
constexpr double seekBudget = 3e8;
/// The fixed cost of a step, in particles.
constexpr double stepOverhead = 500.0;
constexpr double gpuStepOverhead = 30000.0;
/// However large the effect, a seek may replay this many steps.
constexpr double shortestSeek = 600.0;

double usableTime(double time, double otherwise) {
    return std::isnan(time) ? otherwise : std::clamp(time, 0.0, latestTime);
}

} // namespace

Engine::Engine(std::shared_ptr<const Program> program, bool scripted)
    : _program(std::move(program)), _inputs(*_program),
      _script(scripted ? std::make_shared<Script>(*_program) : nullptr) {
    for (const Parameter& parameter : _program->parameters) _values.push_back(parameter.value);
    _appliedValues = _values;
    _inputs.setParameters(_values);
    const auto& code = _program->derived<ProgramCode>();
    _emitters.reserve(_program->emitters.size());
    for (const EmitterProgram& emitter : _program->emitters)
        _emitters.push_back({Schedule(*_program, emitter),
                             Pool(emitter, code.emitters[_emitters.size()]),
                             findReach(*_program, emitter, _values),
                             {}});
}

void Engine::replaceProgram(Simulation& simulation, std::shared_ptr<const Program> program, bool scripted) {
    const Engine& old = of(simulation);
    auto fresh = std::make_unique<Engine>(std::move(program), scripted);
    fresh->takeSettings(old);
    fresh->setPlacement(old._nextPlacement);
    fresh->_colliders = old._colliders;
    simulation._engine = std::move(fresh);
}

void Engine::takeSettings(const Engine& other) {
    _seed = other._seed;
    _keepsHits = other._keepsHits;
    _overrides = other._overrides;
    for (const auto& [name, value] : other._overrides) setParameter(name, value);
}

void Engine::setSeed(std::uint32_t seed) {
    _seed = seed;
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
    if (localToWorld == _nextPlacement || !isUsablePlacement(localToWorld)) return;
    _nextPlacement = localToWorld;
    _resting = false;
    if (_step < 0) _placement = _stepPlacement = localToWorld;
}

void Engine::limitCapacities(std::uint32_t most) {
    for (Emitter& emitter : _emitters) emitter.pool.limitCapacity(most);
}

/// A time within a millionth of a step of a step's end counts as that end.
std::int64_t Engine::stepAt(double time) const { return static_cast<std::int64_t>(time / _program->step + 1e-6); }

/// Prepares a step that ends `share` of the way from the last time to the next.
void Engine::moveTo(double share) {
    if (_resting && _program->colliders.empty()) return;
    const osg::Matrixd start = _stepPlacement;
    _resting = _stepPlacement == _nextPlacement && _placement == _nextPlacement;
    _stepPlacement = between(_placement, _nextPlacement, share);
    _inputs.setPlacement(start, _stepPlacement);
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
        hit.time = (static_cast<double>(_step - 1) + hit.time) * _program->step;
    });
}

void Engine::takeStep(std::int64_t step) {
    const std::int64_t after = std::exchange(_step, step);
    _inputs.setClock(*_program, step, 1.0, seed());
    // Step 0 takes no time, so actions wait for the next.
    const std::size_t actionCount = _step == 0 ? 0 : _pendingActions.size();
    const auto actionsEnd = _pendingActions.begin() + static_cast<std::ptrdiff_t>(actionCount);
    std::vector<std::vector<Births>> planned;
    for (Emitter& emitter : _emitters) {
        _births.clear();
        std::for_each(_pendingActions.begin(), actionsEnd, [&](std::size_t action) {
            if (!_script) emitter.pool.act(action, _inputs);
            emitter.schedule.takeAction(_program->actions[action], _values, _births);
        });
        emitter.schedule.takeSteps(after, step, _values, _births);
        if (_script) {
            emitter.pool.clear();
            const EmitterProgram& recipe = _program->emitters[planned.size()];
            if (emitter.longestLife < 0.0)
                emitter.longestLife = findDemand(*_program, recipe, _values).longestLife / _program->step;
            emitter.census.add(recipe, step, emitter.longestLife, _births);
            for (const Births& births : planned.emplace_back(_births)) _born += births.count;
        } else {
            _born += emitter.pool.step(_births, _inputs, step > after + 1);
            noteHits(static_cast<unsigned int>(&emitter - _emitters.data()));
        }
    }
    if (_script)
        _script->append(
            {step, _hasRestarted, _keepsHits, _inputs, {_pendingActions.begin(), actionsEnd}, std::move(planned)});
    _hasRestarted = _hasAdopted = false;
    _pendingActions.erase(_pendingActions.begin(), actionsEnd);
}

void Engine::advanceTo(double time) {
    time = usableTime(time, _time);
    const std::int64_t target = stepAt(time);
    if (target < _step) return seek(time);
    applyParameters();
    _hits.clear();
    if (_step < 0) _colliders.arrive(true);
    if (_emitters.empty()) _step = target;
    while (_step < target) {
        const double elapsed = static_cast<double>(_step + 1) * _program->step - _time;
        moveTo(time > _time ? std::clamp(elapsed / (time - _time), 0.0, 1.0) : 1.0);
        takeStep(_step + 1);
    }
    _time = time;
    if (!_resting) _placement = _nextPlacement;
    _colliders.arrive(false);
}

Engine::Replay Engine::planReplay(std::int64_t target, double effort) const {
    const Window window = findWindow(*_program, _values);
    const double affordable =
        std::max(effort * seekBudget / (window.mostAlive + (_script ? gpuStepOverhead : stepOverhead)), shortestSeek);
    const double life = std::ceil(window.longestLife / _program->step) + 1.0;
    const auto whole = static_cast<double>(target);
    const double needed = window.isExact ? std::min(life, whole) : whole;
    // After a few lives a pool has all but forgotten how it started.
    const double replayed = needed <= affordable ? needed : std::min(3.0 * life, affordable);
    const auto stepsAgo = [&](double steps) { return target - static_cast<std::int64_t>(std::min(steps, whole)); };
    Replay plan{stepsAgo(std::max(replayed, life)), stepsAgo(replayed), needed <= affordable};
    const auto mayStop = [](const EmitterProgram& emitter) { return emitter.mayStop; };
    if (!plan.isExact && std::any_of(_program->emitters.begin(), _program->emitters.end(), mayStop))
        plan.opening = std::min(static_cast<std::int64_t>(affordable), plan.firstBirths - 1);
    return plan;
}

void Engine::restartAfter(std::int64_t step) {
    applyParameters();
    _step = step;
    _born = _collisions = 0;
    _colliders.arrive(true);
    for (Emitter& emitter : _emitters) {
        emitter.pool.clear();
        emitter.census = {};
        _born += emitter.schedule.restartAfter(step, _values);
    }
    _bornBeforeReplay = _born;
    _hasRestarted = true;
}

void Engine::replay(const Replay& plan, double time) {
    const std::vector<std::size_t> actions = std::exchange(_pendingActions, {});
    _exact = plan.isExact;
    restartAfter(plan.opening < 0 ? plan.firstBirths - 1 : -1);
    _inputs.setPlacement(_stepPlacement, _stepPlacement);
    _colliders.prepareStep(*_program, 1.0, _stepPlacement, _stepPlacement, _inputs);
    const bool keepsHits = std::exchange(_keepsHits, false);
    if (plan.opening >= 0) {
        while (_step < plan.opening) takeStep(_step + 1);
        _step = plan.firstBirths - 1;
        for (Emitter& emitter : _emitters) emitter.schedule.restartAfter(_step, _values);
    }
    if (plan.firstBirths < plan.firstStep) takeStep(plan.firstStep);
    advanceTo(time);
    _keepsHits = keepsHits;
    _pendingActions = actions;
}

void Engine::seek(double time, double effort) {
    time = usableTime(time, _time);
    _placement = _stepPlacement = _nextPlacement;
    replay(planReplay(stepAt(time), effort), time);
}

void Engine::catchUp(double time) {
    constexpr std::int64_t fewSteps = 16;
    time = usableTime(time, _time);
    const std::int64_t target = stepAt(time);
    // A clock that wavers by less than a step is no reason to start again.
    if (target < _step && _time - time < _program->step) return advanceTo(_time);
    if (target - _step <= fewSteps) return advanceTo(time);
    const Replay plan = planReplay(target, 1.0);
    if (plan.firstStep <= _step + 1) return advanceTo(time);
    const double share = (static_cast<double>(plan.firstStep - 1) * _program->step - _time) / (time - _time);
    _stepPlacement = between(_placement, _nextPlacement, share);
    replay(plan, time);
}

Inputs Engine::inputsAtLastStep() const {
    Inputs inputs = _inputs;
    inputs.setClock(*_program, _step + 1, 0.0, seed());
    return inputs;
}

void Engine::fill(Frame& frame) {
    const double lead = std::clamp(_time / _program->step - static_cast<double>(_step), 0.0, 1.0);
    frame.localToWorld = _placement;
    frame.inputs = _inputs;
    frame.inputs.setClock(*_program, _step + 1, lead, seed());
    if (!_resting) frame.inputs.setPlacement(_stepPlacement, _placement);
    _colliders.setInputs(*_program, 1.0, _stepPlacement, _placement, frame.inputs);
    if (_script) return writeCue(frame, lead);
    frame.emitters.resize(_emitters.size());
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Emitter& emitter = _emitters[index];
        _births.clear();
        if (lead > 1e-6) emitter.schedule.preview(_step + 1, lead, _values, _births);
        if (!frame.emitters[index].store) frame.emitters[index] = {emitter.pool.store(), emitter.pool.stride(), {}};
        emitter.pool.share(frame.emitters[index].pages, _births, frame.inputs);
    }
}

osg::BoundingBoxd Engine::bound(std::size_t emitter) const {
    const Pool& pool = _emitters[emitter].pool;
    const Reach& reach = _emitters[emitter].reach;
    if (!pool.bound().valid()) return {};
    const osg::Vec3d travel = osg::Vec3d(1.0, 1.0, 1.0) * (reach.travel * pool.fastest());
    const osg::BoundingBoxd box(pool.bound()._min - travel, pool.bound()._max + travel);
    return reach.around(_program->emitters[emitter].world ? transformed(box, osg::Matrixd::inverse(_placement)) : box);
}

} // namespace osgParticleLesson
