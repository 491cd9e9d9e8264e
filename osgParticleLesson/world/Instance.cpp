#include "world/Instance.h"

#include "world/SampledBackend.h"

namespace osgParticleLesson {

bool surroundingsDiffer(const Timeline& timeline, const Instance::Row& row) {
    if (!(row.conditions == timeline.conditions())) return true;
    const std::vector<CompiledEmitter>& emitters = timeline.compiled()->emitters;
    osg::Matrixd placement = row.placement;
    if (!row.conditions.globe && std::none_of(emitters.begin(), emitters.end(), std::mem_fn(&CompiledEmitter::world)))
        placement.setTrans(timeline.path().next().getTrans());
    return placement != timeline.path().next();
}

Instance::Instance(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend,
                   const Materials& materials)
    : _ownedTimeline(std::make_unique<Timeline>(std::move(compiled), std::move(backend))) {
    noteBackend(materials);
}

Instance::~Instance() {
    if (_isDue) _world->removeDue(*_group, _duePlace, *this);
    withdrawFrame();
}

void Instance::noteBackend(const Materials& materials) {
    Backend* const backend = &_timeline.backend();
    auto* const sampled = dynamic_cast<SampledBackend*>(backend);
    _gpu = dynamic_cast<GpuBackend*>(backend);
    _cpu = sampled ? &sampled->sample() : dynamic_cast<CpuBackend*>(backend);
    if (_world) _group = _world->groupOf(_timeline.compiled());
    if (_world && _cpu) _cpu->usePools(_group);
    _bounds.reset(_timeline, materials);
    _haveBoundsChanged = true;
    _state = State::Starting;
}

/// Call when the frame's particles may no longer be read, unless a cull has found them already.
void Instance::leaveLight() {
    if (_frame && _frame->light) _ownLight->frame.store(nullptr, std::memory_order_relaxed);
}

void Instance::withdrawFrame() {
    leaveLight();
    if (!_world) return _frame.reset();
    _world->frames()->retire(std::move(_frame));
    _world->frames()->reports.forget(id());
}

void Instance::replace(std::shared_ptr<const CompiledEffect> compiled, std::unique_ptr<Backend> backend,
                       const Materials& materials, double effort) {
    catchUp();
    leaveRest();
    withdrawFrame();
    const double time = state() == State::Asleep ? _wakeTime : _timeline.time();
    const bool wasBehind = _timeline.isBehind();
    _timeline.replace(std::move(compiled), std::move(backend));
    noteBackend(materials);
    WorkBudget budget;
    _timeline.resumeAt(time, effort, wasBehind ? &budget : nullptr);
    _bounds.reset(_timeline, materials);
}

void Instance::attach(Attachments attachments) {
    if (!attachments.eyes && !attachments.reportAwaitingSupport) _attachments.reset();
    else _attachments = std::make_unique<Attachments>(std::move(attachments));
}

void Instance::join(std::shared_ptr<World> world) {
    if (world == _world) return;
    wake();
    withdrawFrame();
    _world = std::move(world);
    _group = _world->groupOf(_timeline.compiled());
    if (_cpu) _cpu->usePools(_group);
}

void Instance::noteFrame(const osg::FrameStamp& stamp) {
    _hostFrame = {stamp.getFrameNumber(), stamp.getSimulationTime(), stamp.getReferenceTime()};
    _hasHostFrame = true;
}

double Instance::tickClock() {
    return _clock.tick(_hostFrame.simulationTime, std::max(_timeline.settings().historyLength, 1.0));
}

bool Instance::staysFinished(const osg::FrameStamp& stamp) {
    if (state() != State::Finished) return false;
    if (stamp.getSimulationTime() < _hostFrame.simulationTime) {
        wake();
        return false;
    }
    noteFrame(stamp);
    return _isClockBehind = true;
}

bool Instance::staysIdle(const osg::FrameStamp& stamp) {
    if (state() != State::Idle) return false;

    // The steps of a long move are left to the catching up of a playing instance.
    constexpr double mostSteps = 48.0;
    const double gained = (stamp.getSimulationTime() - _hostFrame.simulationTime) * _clock.speed();
    const CompiledEffect& compiled = *_timeline.compiled();
    if (!(gained >= 0.0 && gained <= mostSteps * compiled.step) || !(row.conditions == _timeline.conditions()) ||
        (compiled.birthsFollowTravel && row.placement != _timeline.path().next())) {
        leaveRest();
        return false;
    }
    noteFrame(stamp);
    const double due = tickClock();
    place();
    _timeline.passIdleTime(std::max(due, _timeline.time()));
    return true;
}

void Instance::joinLight(const osg::FrameStamp& stamp) {
    _light = _world->light().forFrame(stamp);
    _nextLight = &_light->addNode();
}

void Instance::schedule(const osg::FrameStamp& stamp) {
    noteFrame(stamp);
    _isDue.store(true, std::memory_order_release);
    _duePlace = _world->addDue(_group, {this, _particleCount});
}

void Instance::catchUp() {
    takeDueSteps();
    if (!_isClockBehind) return;
    _isClockBehind = false;
    _timeline.idleUntil(std::max(tickClock(), _timeline.time()));
}

/// Makes an idle or finished instance play again.
void Instance::leaveRest() {
    if (state() == State::Idle) _timeline.endIdling();
    if (state() == State::Idle || state() == State::Finished) _state = State::Playing;
}

void Instance::wake() {
    catchUp();
    leaveRest();
    if (state() != State::Asleep) return;
    _timeline.planCatchUp(_wakeTime, nullptr);
    _timeline.finishAdvance();
    _isFrameStale = true;
    leaveLight();
    _state = State::Playing;
}

bool Instance::followTimeline(bool forgetsStartTime) {
    _clock.holdAt(_timeline.time(), forgetsStartTime);
    _isFrameStale = true;
    leaveLight();
    _isBeforeStart = _isBeforeStart && _timeline.time() == 0.0;
    const bool hasChanged = _bounds.fit(_timeline);
    _haveBoundsChanged = _haveBoundsChanged || hasChanged;
    return hasChanged;
}

} // namespace osgParticleLesson
