#include "world/Instance.h"

#include "world/SampledBackend.h"

namespace osgParticleLesson {

bool surroundingsDiffer(const Player& player, const Instance::SceneInputs& scene) {
    if (!(scene.conditions == player.givenConditions())) return true;
    const std::vector<CompiledEmitter>& emitters = player.compiled()->emitters;
    osg::Matrixd placement = scene.placement;
    if (!scene.conditions.globe && std::none_of(emitters.begin(), emitters.end(), std::mem_fn(&CompiledEmitter::world)))
        placement.setTrans(player.givenPlacement().getTrans());
    return placement != player.givenPlacement();
}

Instance::Instance(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend,
                   const Materials& materials)
    : _ownedPlayer(std::make_unique<Player>(compiled, std::move(backend))) {
    noteBackend(materials);
}

Instance::~Instance() {
    if (_isDue) _world->removeDue(*_group, _duePlace, *this);
    withdrawFrame();
}

CpuBackend* Instance::cpuOf(Timeline& timeline) const {
    if (_kind == Kind::Cpu) return static_cast<CpuBackend*>(&timeline.backend());
    return _kind == Kind::Gpu ? nullptr : &static_cast<SampledBackend&>(timeline.backend()).sample();
}

void Instance::noteBackend(const Materials& materials) {
    const Backend* const backend = &timeline().backend();
    _kind = dynamic_cast<const SampledBackend*>(backend) ? Kind::SampledGpu
            : dynamic_cast<const GpuBackend*>(backend)   ? Kind::Gpu
                                                         : Kind::Cpu;
    if (_world) _group = _world->groupOf(_player.compiled());
    if (CpuBackend* const cpu = cpuOf(_player.timeline()); cpu && _world) cpu->usePools(_group);
    if (!_player.compiled()->hasMarks) _marks.reset();
    else if (!_marks) _marks = std::make_unique<MarkLog>(_player);
    _bounds.reset(timeline(), materials);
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

void Instance::replace(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend,
                       const Materials& materials, double effort) {
    catchUp();
    leaveRest();
    withdrawFrame();
    const double time = state() == State::Asleep ? _wakeTime : _player.time();
    const bool wasBehind = _player.isBehind();
    _player.replace(compiled, std::move(backend));
    noteBackend(materials);
    WorkBudget budget;
    _player.rebuildTo(time, effort, wasBehind ? &budget : nullptr);
    _bounds.reset(timeline(), materials);
}

void Instance::attach(FrameExtras extras) {
    if (!extras.eyes && !extras.reportAwaitingSupport) _extras.reset();
    else _extras = std::make_unique<FrameExtras>(std::move(extras));
}

void Instance::join(std::shared_ptr<World> world) {
    if (world == _world) return;
    wake();
    withdrawFrame();
    _player.replayer().setWorldBytes(&world->checkpointBytes());
    _world = std::move(world);
    _group = _world->groupOf(_player.compiled());
    if (CpuBackend* const cpu = cpuOf(_player.timeline())) cpu->usePools(_group);
}

void Instance::noteFrame(const osg::FrameStamp& stamp) {
    _hostFrame = {stamp.getFrameNumber(), stamp.getSimulationTime(), stamp.getReferenceTime()};
    _hasHostFrame = true;
}

void Instance::timeMarks(double time) {
    if (_marks) _marks->followClock(_hostFrame.simulationTime, time, _clock.standsStill() ? 0.0 : _clock.speed());
}

/// An endless effect with no history starts again if the host has put its clock back to before it began. Any other
/// waits for its own moment.
double Instance::tickClock() {
    const double time =
        _clock.tick(_hostFrame.simulationTime, std::max(_player.settings().historyLength, Player::usualHistory));
    _player.isTimeGuessed = _clock.isGuessing();
    timeMarks(time);
    if (time >= 0.0 || !_clock.mayHaveBeenReset() || _player.settings().historyLength > 0.0 || !timeline().isEndless())
        return time;
    _clock.restart();
    scene.mustSeek = true;
    return 0.0;
}

std::size_t Instance::expectedParticles() const {
    if (const std::size_t count = timeline().backend().count(); count > 0) return count;
    std::size_t capacity = 0;
    for (const CompiledEmitter& emitter : _player.compiled()->emitters) capacity += emitter.capacity;
    return capacity;
}

void Instance::noteSize(const osg::CullStack& view) {
    const osg::BoundingSphere& sphere = _bounds.sphere();
    const float size = sphere.valid() && _bounds.materials().areBounded ? view.clampedPixelSize(sphere)
                                                                        : std::numeric_limits<float>::max();
    if (size > _size.load(std::memory_order_relaxed)) _size.store(size, std::memory_order_relaxed);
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
    const CompiledEffect& compiled = *_player.compiled();
    if (!(gained >= 0.0 && gained <= mostSteps * compiled.step) || !(scene.conditions == _player.givenConditions()) ||
        (compiled.birthsFollowTravel && scene.placement != _player.givenPlacement())) {
        leaveRest();
        return false;
    }
    noteFrame(stamp);
    const double due = tickClock();
    place();
    _player.passIdleTime(std::max(due, _player.time()));
    return true;
}

void Instance::joinLight(const osg::FrameStamp& stamp) {
    _light = _world->light().forFrame(stamp);
    _nextLight = &_light->addInstance();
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
    _player.passFinishedTime(std::max(tickClock(), _player.time()));
}

/// Makes an idle or finished instance play again.
void Instance::leaveRest() {
    if (state() == State::Idle || state() == State::Finished) _state = State::Playing;
}

void Instance::wake() {
    catchUp();
    leaveRest();
    if (state() == State::Asleep) {
        _player.planCatchUp(_wakeTime, nullptr);
        _player.finishAdvance();
        _isFrameStale = true;
        leaveLight();
        _state = State::Playing;
    }
    const osg::FrameStamp* const stamp = _world ? _world->stampOfTraversal() : nullptr;
    _player.setWaiting(false);
    _player.setPaused(false);
    _player.setPastUpdate(stamp && hasSeen(*stamp));
}

bool Instance::followPlayer(bool forgetsStartTime) {
    _clock.holdAt(_player.time(), forgetsStartTime);
    timeMarks(_player.time());
    if (_marks) _marks->followSeek();
    _isBeforeStart = _isBeforeStart && _player.time() == 0.0;
    return showAgain();
}

void Instance::supply(const Supplies& supplies) {
    if (!_player.compiled()->hasSupplied) return;
    cpuOf(_player.timeline())->supply()->give(*_player.compiled(), supplies);
    showAgain();
}

/// Call when what it shows has changed between two updates. Returns true if the bounds have.
bool Instance::showAgain() {
    _isFrameStale = true;
    leaveLight();
    if (_player.compiled()->hasSupplied) cpuOf(_player.timeline())->supply()->show(timeline());
    const bool hasChanged = _bounds.fit(timeline());
    _haveBoundsChanged = _haveBoundsChanged || hasChanged;
    return hasChanged;
}

} // namespace osgParticleLesson
