// The part of Instance that plays and publishes frames, for many instances at once.

#include "cpu/Lockstep.h"
#include "world/Instance.h"

namespace osgParticleLesson {
namespace {

/// Lists that each worker reuses, so that a frame allocates nothing.
struct FrameLists {
    static FrameLists& ofThisThread() {
        thread_local FrameLists lists;
        return lists;
    }

    std::vector<Instance*> awake;
    std::vector<Instance*> stepping;
    std::vector<Lockstep::Stepped> stepped;
    std::vector<Lockstep::Filled> filled;
    std::vector<InstanceLight::Source> lit;
};

} // namespace

/// It may sleep only if waking can replay all that it missed, and its bounds hold all that it will then show.
bool Instance::maySleep() const {
    return scene.maySleep && !_marks && !wasSeen && !scene.mustSeek && state() != State::Starting &&
           timeline().isEndless() && !_player.isBehind() && !_player.hasNewParameters() && !_player.isReplaying() &&
           !_player.asksForHistory() && (timeline().hasDefaultParameters() || timeline().hasSettled()) &&
           !surroundingsDiffer(_player, scene);
}

/// Gives the player the scene's placement, and decides whether the way there is a teleport.
void Instance::place() {
    const double metres = (scene.placement.getTrans() - _player.givenPlacement().getTrans()).length();
    const bool wasPlaced = _player.givenConditions().isPlaced;
    const bool isDeclared = _player.willTeleport() || !scene.conditions.isPlaced || !wasPlaced;
    _player.setPaused(_clock.standsStill());
    if (_jumps.isJump(isDeclared ? 0.0 : metres, _hostFrame.simulationTime) || _clock.standsStill() || _isBeforeStart ||
        (scene.conditions.isPlaced && !wasPlaced))
        _player.teleport();
    _player.setPlacement(scene.placement);
}

/// Plans the frame's advance. Returns false if it sleeps instead.
bool Instance::planFrame() {
    const double due = tickClock();
    const bool sleeps = due >= 0.0 && maySleep();
    wasSeen = false;
    _lastSize = _size.load(std::memory_order_relaxed);
    _size.store(0.0F, std::memory_order_relaxed);
    if (sleeps) {
        _state.store(State::Asleep, std::memory_order_relaxed);
        _wakeTime = due;
        _light.reset();
        return false;
    }
    if (CpuBackend* const cpu = cpuOf(_player.timeline()); cpu && _world->frames()->isUnread()) cpu->setShown(false);
    WorkBudget& budget = _world->workBudget();
    if (state() == State::Asleep) {
        _player.planCatchUp(_wakeTime, &budget);
        _player.finishAdvance();
    }

    _isBeforeStart = due < 0.0;
    if (_clock.hasGoneBack()) _player.forgetHeldEvents();
    _player.setWaiting(_isBeforeStart || _clock.isInRecordedPause());
    place();
    Conditions& conditions = scene.conditions;
    conditions.hostLead = conditions.windField ? conditions.windField->roundLead(_hostFrame.simulationTime - due) : 0.0;
    _player.setConditions(conditions);
    const double time =
        _clock.limit(_player.time(), std::max(due, 0.0), _player.compiled()->step, _hostFrame.referenceTime);
    _stepsBefore = _player.stepsTaken();
    if (std::exchange(scene.mustSeek, false)) _player.planSeekFromCurrentInputs(time, &budget);
    else _player.planCatchUp(time, &budget);
    if (_player.takeDroppedFuture()) _clock.dropFuture();
    if (!_isBeforeStart) timeMarks(_player.time());
    return true;
}

/// Takes the steps that have been planned, one round at a time.
void Instance::takeSteps(Span<Instance* const> instances) {
    FrameLists& lists = FrameLists::ofThisThread();
    lists.stepping.assign(instances.begin(), instances.end());
    std::optional<double> start;
    std::size_t rounds = 0;
    for (; !lists.stepping.empty(); ++rounds) {
        lists.stepped.clear();
        std::size_t kept = 0;
        for (Instance* const instance : lists.stepping) {
            Replayer& replayer = instance->_player.replayer();
            const std::optional<Step> step = replayer.nextStep();
            if (!step) continue;
            if (rounds == 1 && !start) start = internal::realTime();
            lists.stepping[kept++] = instance;
            Timeline& timeline = replayer.stepped();
            if (instance->_kind != Kind::Cpu) timeline.backend().takeStep(timeline, *step);
            else lists.stepped.push_back({instance->cpuOf(timeline), &timeline, *step});
        }
        lists.stepping.resize(kept);
        if (!lists.stepped.empty()) Lockstep::takeSteps(lists.stepped);
    }
    if (!start) return;

    // Only a frame of several steps can fall behind, so the clock is read from the second on.
    const double secondsEach = (internal::realTime() - *start) / static_cast<double>(instances.size());
    for (Instance* const instance : instances)
        if (const std::uint64_t steps = instance->_player.stepsTaken() - instance->_stepsBefore; steps > 1)
            instance->_clock.noteWork(secondsEach, steps - 1, instance->_player.compiled()->step);
}

/// Replaces each instance's frame with one that shows its timeline's time.
void Instance::publishFrames(Span<Instance* const> instances, bool endsUpdate) {
    FrameLists& lists = FrameLists::ofThisThread();
    lists.filled.clear();
    lists.lit.clear();
    for (Instance* const instance : instances) {
        if (instance->_frame && instance->_world &&
            instance->_frame->light.get() == instance->_world->light().current())
            instance->leaveLight();
        if (instance->_world) instance->_frame = instance->_world->frames()->exchange(std::move(instance->_frame));
        else if (!instance->_frame) instance->_frame = std::make_unique<Frame>();
        Frame& frame = *instance->_frame;
        frame.isBlank = instance->_isBeforeStart || instance->scene.isHidden;
        frame.hasScenery = instance->scene.hasScenery;
        frame.instance = instance->id();
        frame.budget = instance->scene.budget;
        Timeline& timeline = instance->_player.timeline();
        frame.rankSeed = hashMix(timeline.seed() + timeline.settings().placeHash);
        const FrameExtras* const extras = instance->_extras.get();
        if (extras || frame.eyes || frame.reportAwaitingSupport) {
            frame.eyes = extras ? extras->eyes : nullptr;
            frame.reportAwaitingSupport = extras ? extras->reportAwaitingSupport : nullptr;
        }
        timeline.describe(frame);
        if (GpuBackend* const gpu = instance->gpu()) {
            gpu->fill(timeline, frame);
            GpuBackend::addRebuild(instance->_player.replayer().rebuilt(), frame);
        } else {
            frame.onGpu.reset();
            lists.filled.push_back({instance->cpuOf(timeline), &timeline, &frame});
        }

        // One that a switch hides, or that has stepped since the update, has only its own light.
        if (frame.compiled->takesPartInLight && !instance->_light) {
            instance->_light = std::make_shared<SceneLight>();
            instance->_nextLight = &instance->_light->addInstance();
        }
        if (instance->_light) lists.lit.push_back({instance->_ownLight = instance->_nextLight, &frame});
        frame.light = std::move(instance->_light);
    }
    if (!lists.filled.empty()) Lockstep::fill(lists.filled);
    if (!lists.lit.empty()) InstanceLight::read(lists.lit, instances[0]->_bounds.materials().silhouettes);
    for (Instance* const instance : instances) {
        Timeline& timeline = instance->_player.timeline();
        if (instance->gpu() && endsUpdate) instance->gpu()->endUpdate(timeline);
        instance->_haveBoundsChanged =
            instance->_bounds.fit(timeline, instance->_frame.get()) || instance->_haveBoundsChanged;
        if (CpuBackend* const cpu = instance->cpuOf(timeline); cpu && instance->_world) cpu->setShown(true);
        instance->_isFrameStale.store(false, std::memory_order_release);
    }
}

void Instance::endFrame() {
    const bool isOnCpu = _kind == Kind::Cpu;
    _particleCount = isOnCpu ? static_cast<std::uint32_t>(std::min<std::size_t>(timeline().backend().count(), ~0U)) : 0;
    if (_marks) _marks->catchUp(&_world->workBudget());
    State state = State::Playing;
    if (_particleCount == 0 && isOnCpu && !_isBeforeStart && !(_marks && _marks->isBehind()))
        state = _player.isDone() ? State::Finished : _player.isIdle() ? State::Idle : State::Playing;
    _state.store(state, std::memory_order_relaxed);

    // A resting instance needs no frame. The one that asks the driver is drawn all the same.
    if (state == State::Playing || _frame->reportAwaitingSupport) return;
    leaveLight();
    _world->frames()->retire(std::move(_frame));
}

/// Publishes the frames of instances that have taken their steps, and returns their particles.
std::size_t Instance::endFrames(Span<Instance* const> instances) {
    publishFrames(instances, true);
    std::size_t particles = 0;
    for (Instance* const instance : instances) {
        instance->endFrame();
        particles += instance->gpu() ? instance->gpu()->count() : instance->_particleCount;
        instance->_isDue.store(false, std::memory_order_release);
    }
    return particles;
}

std::size_t Instance::playFrames(Span<Instance* const> instances, bool leavesRebuilds) {
    std::vector<Instance*>& awake = FrameLists::ofThisThread().awake;
    awake.clear();
    std::size_t particles = 0;
    for (Instance* const instance : instances) {
        if (instance->planFrame()) {
            awake.push_back(instance);
            continue;
        }
        particles += instance->timeline().backend().count();
        instance->_isDue.store(false, std::memory_order_release);
    }
    takeSteps(awake);
    if (!leavesRebuilds) return particles + playRebuilds(awake);
    const auto behind = std::remove_if(awake.begin(), awake.end(),
                                       [](Instance* instance) { return instance->_player.replayer().needsRebuild(); });
    if (behind != awake.end()) instances[0]->_world->noteRebuild();
    awake.erase(behind, awake.end());
    return particles + endFrames(awake);
}

std::size_t Instance::playRebuilds(Span<Instance* const> instances) {
    for (Instance* const instance : instances)
        if (Replayer& replayer = instance->_player.replayer(); replayer.needsRebuild()) replayer.planRebuild();
    takeSteps(instances);
    return endFrames(instances);
}

const Frame& Instance::refreshFrame() {
    Instance* const self = this;
    if (state() == State::Asleep) {
        _player.setPlacement(scene.placement);
        _player.planCatchUp(_wakeTime, &_world->workBudget());
        _player.finishAdvance();
        publishFrames({&self, 1}, true);
        _state = State::Playing;
    } else if (!_frame || isFrameStale()) {
        publishFrames({&self, 1}, false);
    }
    return *_frame;
}

} // namespace osgParticleLesson
