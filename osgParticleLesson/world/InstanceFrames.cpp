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
    std::vector<NodeLight::Source> lit;
};

} // namespace

/// It may sleep only if waking can replay all that it missed, and its bounds hold all that it will then show.
bool Instance::maySleep() const {
    return row.maySleep && !wasSeen && state() != State::Starting && _timeline.isEndless() && !_timeline.isBehind() &&
           !_timeline.hasNewParameters() && !_timeline.isReplaying() && !_timeline.asksForHistory() &&
           (_timeline.hasDefaultParameters() || _timeline.hasSettled()) && !surroundingsDiffer(_timeline, row);
}

/// Gives the timeline the row's placement, and decides whether the way there is a teleport.
void Instance::place() {
    const double metres = (row.placement.getTrans() - _timeline.givenPlacement().getTrans()).length();
    const bool isDeclared = _timeline.path().willTeleport() || _timeline.stepsTaken() == 0 ||
                            !row.conditions.isPlaced || !_timeline.givenConditions().isPlaced;
    if (_jumps.isJump(isDeclared ? 0.0 : metres, _hostFrame.simulationTime) || _clock.isPaused ||
        _clock.speed() == 0.0 || _isBeforeStart || (row.conditions.isPlaced && !_timeline.givenConditions().isPlaced))
        _timeline.teleport();
    _timeline.setPlacement(row.placement);
}

/// Plans the frame's advance. Returns false if it sleeps instead.
bool Instance::planFrame() {
    const double due = tickClock();
    const bool sleeps = due >= 0.0 && maySleep();
    wasSeen = false;
    if (sleeps) {
        _state.store(State::Asleep, std::memory_order_relaxed);
        _wakeTime = due;
        _light.reset();
        return false;
    }
    if (_cpu && _world->frames()->isUnread()) _cpu->setShown(false);
    WorkBudget& budget = _world->workBudget();
    if (state() == State::Asleep) {
        _timeline.planCatchUp(_wakeTime, &budget);
        _timeline.finishAdvance();
    }

    _isBeforeStart = due < 0.0;
    place();
    _timeline.setConditions(row.conditions);
    const double time =
        _clock.limit(_timeline.time(), std::max(due, 0.0), _timeline.compiled()->step, _hostFrame.referenceTime);
    _stepsBefore = _timeline.stepsTaken();
    if (std::exchange(row.mustSeek, false)) _timeline.planSeekFromCurrentInputs(time, &budget);
    else _timeline.planCatchUp(time, &budget);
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
            const std::optional<Step> step = instance->_timeline.nextStep();
            if (!step) continue;
            if (rounds == 1 && !start) start = internal::realTime();
            lists.stepping[kept++] = instance;
            if (instance->_gpu) instance->_gpu->takeStep(instance->_timeline, *step);
            else lists.stepped.push_back({instance->_cpu, &instance->_timeline, *step});
        }
        lists.stepping.resize(kept);
        if (!lists.stepped.empty()) Lockstep::takeSteps(lists.stepped);
    }
    if (!start) return;

    // Only a frame of several steps can fall behind, so the clock is read from the second on.
    const double secondsEach = (internal::realTime() - *start) / static_cast<double>(instances.size());
    for (Instance* const instance : instances)
        if (const std::uint64_t steps = instance->_timeline.stepsTaken() - instance->_stepsBefore; steps > 1)
            instance->_clock.noteWork(secondsEach, steps - 1, instance->_timeline.compiled()->step);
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
        frame.isBlank = instance->_isBeforeStart || instance->row.isHidden;
        frame.hasScenery = instance->row.hasScenery;
        frame.instance = instance->id();
        frame.budget = instance->row.budget;
        frame.rankSeed = hashMix(instance->_timeline.seed() + instance->_timeline.settings().placeHash);
        const Attachments* const attachments = instance->_attachments.get();
        if (attachments || frame.eyes || frame.reportAwaitingSupport) {
            frame.eyes = attachments ? attachments->eyes : nullptr;
            frame.reportAwaitingSupport = attachments ? attachments->reportAwaitingSupport : nullptr;
        }
        instance->_timeline.describe(frame);
        if (instance->_gpu) {
            instance->_gpu->fill(instance->_timeline, frame);
        } else {
            frame.onGpu.reset();
            lists.filled.push_back({instance->_cpu, &instance->_timeline, &frame});
        }

        // One that a switch hides, or that has stepped since the update, has only its own light.
        if (frame.compiled->takesPartInLight && !instance->_light) {
            instance->_light = std::make_shared<SceneLight>();
            instance->_nextLight = &instance->_light->addNode();
        }
        if (instance->_light) lists.lit.push_back({instance->_ownLight = instance->_nextLight, &frame});
        frame.light = std::move(instance->_light);
    }
    if (!lists.filled.empty()) Lockstep::fill(lists.filled);
    if (!lists.lit.empty()) NodeLight::read(lists.lit, instances[0]->_bounds.materials().silhouettes);
    for (Instance* const instance : instances) {
        if (instance->_gpu && endsUpdate) instance->_gpu->endUpdate(instance->_timeline);
        instance->_haveBoundsChanged =
            instance->_bounds.fit(instance->_timeline, instance->_frame.get()) || instance->_haveBoundsChanged;
        if (instance->_cpu && instance->_world) instance->_cpu->setShown(true);
        instance->_isFrameStale.store(false, std::memory_order_release);
    }
}

void Instance::endFrame() {
    _particleCount = _gpu ? 0 : static_cast<std::uint32_t>(std::min<std::size_t>(_cpu->count(), ~0U));
    State state = State::Playing;
    if (_particleCount == 0 && !_gpu && !_isBeforeStart)
        state = _timeline.isFinished() ? State::Finished : _timeline.isIdle() ? State::Idle : State::Playing;
    _state.store(state, std::memory_order_relaxed);

    // A resting instance needs no frame. The one that asks the driver is drawn all the same.
    if (state == State::Playing || _frame->reportAwaitingSupport) return;
    leaveLight();
    _world->frames()->retire(std::move(_frame));
}

std::size_t Instance::playFrames(Span<Instance* const> instances) {
    std::vector<Instance*>& awake = FrameLists::ofThisThread().awake;
    awake.clear();
    for (Instance* const instance : instances)
        if (instance->planFrame()) awake.push_back(instance);
    takeSteps(awake);
    publishFrames(awake, true);
    for (Instance* const instance : awake) instance->endFrame();
    std::size_t particles = 0;
    for (Instance* const instance : instances) {
        particles += instance->_gpu ? instance->_gpu->count() : instance->_particleCount;
        instance->_isDue.store(false, std::memory_order_release);
    }
    return particles;
}

const Frame& Instance::refreshFrame() {
    Instance* const self = this;
    if (state() == State::Asleep) {
        _timeline.setPlacement(row.placement);
        _timeline.planCatchUp(_wakeTime, &_world->workBudget());
        _timeline.finishAdvance();
        publishFrames({&self, 1}, true);
        _state = State::Playing;
    } else if (!_frame || isFrameStale()) {
        publishFrames({&self, 1}, false);
    }
    return *_frame;
}

} // namespace osgParticleLesson
