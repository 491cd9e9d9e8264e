#include "scene/Playback.h"

#include "scene/ViewerCamera.h"

#include <osg/GraphicsContext>
#include <osg/Switch>

#include <algorithm>
#include <cmath>
#include <utility>

namespace osgParticleLesson {
namespace {

bool hasWorldEmitter(const CompiledEffect& compiled) {
    return std::any_of(compiled.emitters.begin(), compiled.emitters.end(),
                       [](const CompiledEmitter& emitter) { return emitter.world; });
}

/// Whether the path's conditions or placement differ from the timeline's in a way that affects the particles.
bool surroundingsDiffer(const Timeline& timeline, const PathState& place) {
    if (!(place.conditions == timeline.conditions())) return true;
    osg::Matrixd placement = place.placement;
    if (!place.conditions.globe && !hasWorldEmitter(*timeline.compiled()))
        placement.setTrans(timeline.path().next().getTrans());
    return placement != timeline.path().next();
}

} // namespace

Playback::Playback(ParticleNode& node, Effect* effect)
    : _node(node), _effect(effect), _compilation(Compilation::of(effect)), _simulation(effect) {
    const StandardFloatMode mode;
    timeline().setDeferredSteps(this);
    rebuildDrawables();
}

Playback::~Playback() {
    if (_isQueued) _queue->remove(*this, _placeInQueue);
}

void Playback::setEffect(Effect* effect) {
    _effect = effect;
    followEffect();
}

void Playback::setBackend(ParticleNode::Backend backend) {
    takeDueSteps();
    _backendChoice.request(backend);
    followEffect();
}

void Playback::setMemoryLimit(std::size_t bytes) {
    currentTimeline()->setMemoryLimit(bytes);
    followEffect();
}

void Playback::setSleepsWhileUnseen(bool sleeps) {
    takeDueSteps();
    if (!sleeps && _sleepsWhileUnseen) currentTimeline();
    _sleepsWhileUnseen = sleeps;
}

void Playback::setPlacementFunction(PlacementFunction function) {
    _hasPlacementFunction = function != nullptr;
    currentTimeline()->setPlacementFunction(std::move(function));
}

void Playback::allowSpawns() {
    if (!std::exchange(_variant.spawns, true)) followEffect();
}

void Playback::rebuildDrawables() {
    _state = State::Starting;
    _thinsWithDistance = timeline().compiled()->thins;
    _takesPartInLight = timeline().compiled()->takesPartInLight;
    _findsGlobe = timeline().compiled()->findsGlobe;
    _hasColliders = !timeline().compiled()->colliders.empty();
    _drawables.rebuild(_node, timeline(), _backendChoice);
    _eyes = EyeTracker::of(*timeline().compiled());
    _watchesViews = _eyes || _budget;
    _sight.reset();
}

/// Takes up any edit of the effect, and chooses the back end again.
void Playback::followEffect() {
    takeDueSteps();
    const StandardFloatMode mode;
    _compilation = Compilation::of(_effect);
    std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::variantOf(_compilation->compiled(), _variant);
    if (std::unique_ptr<Backend> backend = _backendChoice.choose(compiled, timeline())) {
        // An edit should show within a few frames, even if the past can then only be approximated.
        constexpr double editEffort = 0.04;
        const double effort = compiled->effect != timeline().compiled()->effect ? editEffort : 1.0;
        const double time = _state == State::Asleep ? _wakeTime : timeline().time();
        const bool wasBehind = timeline().isBehind();
        Timeline::replace(_simulation, std::move(compiled), std::move(backend));
        WorkBudget budget;
        timeline().resumeAt(time, effort, wasBehind ? &budget : nullptr);
        rebuildDrawables();
    } else if (_drawables.hasContextDrawable() != _backendChoice.needsContextDrawable()) {
        wake();
        rebuildDrawables();
    }
}

CurrentTimeline Playback::currentTimeline() {
    takeDueSteps();
    if (_compilation->isOutOfDate()) followEffect();
    {
        // This mode must end before the CurrentTimeline's begins, or the host's float mode would not be restored.
        const StandardFloatMode mode;
        wake();
    }
    return CurrentTimeline(timeline());
}

Clock& Playback::currentClock() {
    takeDueSteps();
    return _clock;
}

/// Makes a node that is asleep or finished play again. One that was asleep catches up first.
void Playback::wake(WorkBudget* budget) {
    if (_state == State::Asleep) timeline().catchUp(_wakeTime, budget);
    if (_state == State::Asleep || _state == State::Finished) _state = State::Playing;
}

void Playback::followTimeline(bool forgetsStartTime) {
    const StandardFloatMode mode;
    _clock.holdAt(timeline().time(), forgetsStartTime);
    if (_drawables.fit(timeline())) _node.dirtyBound();
    if (_sight) _sight->invalidate();
}

ColliderFinder& Playback::colliders() {
    if (!_colliders) _colliders = std::make_unique<ColliderFinder>(_node);
    return *_colliders;
}

/// A node may sleep only if waking can replay all that it missed, and the host is not waiting for any event from it.
bool Playback::maySleep() {
    return _sleepsWhileUnseen && !_visibility.wasSeen() && _state != State::Starting && timeline().isEndless() &&
           !timeline().isBehind() && !timeline().hasNewParameters() && !_hasColliders && !timeline().isReplaying() &&
           !timeline().asksForHistory() && !_variant.spawns && !surroundingsDiffer(timeline(), _pathState);
}

double Playback::tickClock(double hostTime) {
    return _clock.tick(hostTime, std::max(timeline().settings().historyLength, 1.0));
}

/// A finished effect only keeps time, until the host does something to it or turns the clock back.
bool Playback::staysFinished(const osg::FrameStamp& stamp) {
    if (_state != State::Finished) return false;
    if (stamp.getSimulationTime() >= _clock.hostTime() && !_compilation->isOutOfDate() &&
        !_finishActions.areOutstanding()) {
        if (const double due = tickClock(stamp.getSimulationTime()); due >= timeline().time()) {
            _frame = {stamp.getFrameNumber(), stamp.getSimulationTime(), stamp.getReferenceTime()};
            timeline().idleUntil(due);
            return true;
        }
    }
    _state = State::Playing;
    return false;
}

/// Whether the node has steps to take in this frame. For a finished effect, it advances the time and returns false.
bool Playback::isDue(const osg::FrameStamp& stamp) {
    // A node with two parents is reached twice.
    if (_frame && _frame->number == stamp.getFrameNumber() && _frame->simulationTime == stamp.getSimulationTime())
        return false;
    takeDueSteps();
    return !staysFinished(stamp);
}

/// A node that a switch hides casts no shadow, and gives no light.
void Playback::joinLight(const osg::NodePath& path, const osg::FrameStamp& stamp) {
    _light.reset();
    for (std::size_t index = 0; index + 1 < path.size(); ++index)
        if (const osg::Switch* const toggle = path[index]->asSwitch();
            toggle && !toggle->getChildValue(path[index + 1]))
            return;
    const osg::Node* const root = path.empty() ? &_node : path.front();
    if (std::exchange(_lightRoot, root) != root) _lightList = LightList::of(*root);
    _light = _lightList->forFrame(stamp);
    _placeInLight = _light->addNode();
    _ownLight = &_light->node(_placeInLight);
}

/// A node that a cull has woken is too late for the scene's light, and has only its own.
void Playback::fillLight(Frame& frame) {
    if (!_light) {
        _light = std::make_shared<SceneLight>();
        _ownLight = &_light->node(_placeInLight = _light->addNode());
    }
    _ownLight->read(*timeline().compiled(), _drawables.silhouettes(), frame);
    frame.light = std::move(_light);
    frame.placeInLight = _placeInLight;
}

/// Where its particles may be in the coming frame, in the world.
osg::BoundingSphered Playback::findRegion() {
    const Timeline& played = timeline();
    const osg::BoundingSphere typical = _drawables.typicalBound();
    const double reach = 2.0 * (typical.center().length() + typical.radius()) + 5.0;
    osg::BoundingBoxd box = played.spawns() ? played.spawns()->waitingBox() : osg::BoundingBoxd();
    if (!played.settings().spawnsOnly || !box.valid())
        box.expandBy(played.inputs().focus() ? *played.inputs().focus() * played.worldToNode() : osg::Vec3d());
    box = transformed(box, _pathState.placement);
    for (std::size_t emitter = 0; emitter < played.compiled()->emitters.size(); ++emitter)
        box.expandBy(transformed(played.bound(emitter), played.nodeToWorld()));
    return {box.center(), box.radius() + reach * _pathState.placement.getScale().x()};
}

/// All that may call the host's own node classes is done here, in the update thread.
void Playback::readGraph(const osg::NodePath& path, const osg::FrameStamp& stamp) {
    const unsigned int frameNumber = stamp.getFrameNumber();
    _pathState.follow(path, _findsGlobe);
    if (_pathState.budgetOwner && !_budget) {
        _budget = std::make_unique<BudgetShare>();
        _backendChoice.wantSample();
        _variant.budgeted = true;
        followEffect();
    }
    Timeline& played = timeline();
    if (_watchesViews && _budget)
        played.setKeptShare(
            _pathState.budgetOwner ? _budget->update(*_pathState.budgetOwner, played, _priority, frameNumber) : 1.0);
    if (_state == State::Starting) _drawables.frames().setUpdateThread();

    // Steps that were taken before the node was in a scene may have had the wrong seed or placement, and are then
    // replayed.
    if (!_frame) {
        const bool changesSeed = played.setPlaceHash(_pathState.hashPlace(path, _effect ? _effect->getName() : ""));
        _mustSeek = changesSeed || surroundingsDiffer(played, _pathState);
    }
    if (_takesPartInLight) joinLight(path, stamp);
    osg::Node& root = path.empty() ? _node : *path.front();
    const bool hasEyes = _watchesViews && _eyes;
    if (_hasColliders || hasEyes) colliders().placeScenery(_pathState.sceneryOwner, root);
    if (hasEyes) _drawables.frames().setHasScenery(colliders().scenery().scenery != nullptr);
    if (_hasColliders && colliders().update(played, root, findRegion(), frameNumber))
        _mustSeek = _mustSeek || _state == State::Starting;
}

void Playback::update(const osg::NodeVisitor& visitor) {
    const osg::FrameStamp* const stamp = visitor.getFrameStamp();
    if (!stamp || !std::isfinite(stamp->getSimulationTime())) return;
    {
        const StandardFloatMode mode;
        if (!isDue(*stamp)) return;

        // A refusal may come and go with the parameters.
        if (_backendChoice.readDriverSupport() || _compilation->isOutOfDate() ||
            (_backendChoice.requested() != ParticleNode::Backend::Cpu &&
             (timeline().hasNewParameters() || (_drawables.frames().wantsSample() && _backendChoice.wantSample()))))
            followEffect();
        readGraph(visitor.getNodePath(), *stamp);
    }
    _frame = {stamp->getFrameNumber(), stamp->getSimulationTime(), stamp->getReferenceTime()};

    osg::Camera* const camera = statistics::areCollectedAnywhere() ? findViewerCamera(visitor) : nullptr;
    if (_queue != UpdateQueue::ofThisThread()) _queue = UpdateQueue::ofThisThread();
    if (_hasPlacementFunction) {
        // The host's function must not be called from a worker.
        const StandardFloatMode mode;
        _queue->beginFrame(*stamp);
        const auto particles = static_cast<double>(advance());
        if (camera) statistics::Sink(camera->getView(), stamp).add(statistics::Measure::Particles, particles);
    } else {
        _isQueued.store(true, std::memory_order_release);
        _upcoming = TraversalHints(visitor.getNodePath(), _node, this);
        _upcoming.setDrawable(_drawables.first(), _drawables.firstSource());
        _placeInQueue =
            _queue->add(*this, *stamp, _particleCount,
                        camera ? statistics::Sink(camera->getView(), stamp) : statistics::Sink(), _upcoming);
        _upcoming.prefetchForUpdate(reinterpret_cast<const char*>(&_clock) - reinterpret_cast<const char*>(this));
    }

    // osgViewer asks for the scene's bound between update and cull, and that runs the queue.
    _node.dirtyBound();
    if (_finishActions.areWanted()) _finishActions.schedule(_node, visitor);
}

void Playback::playFrame() {
    _pathState.conditions.viewDistance = _thinsWithDistance ? _visibility.distance() : 0.0;
    const double due = tickClock(_frame->simulationTime);

    const bool sleeps = maySleep() && due >= 0.0;
    _visibility.startFrame();
    if (sleeps) {
        _state = State::Asleep;
        _wakeTime = due;
        _light.reset();
        return;
    }
    wake(&_queue->budget());

    Timeline& played = timeline();
    if (_clock.isPaused || _clock.speed() == 0.0 || due < 0.0) played.teleport();
    played.setPlacement(_pathState.placement);
    played.setConditions(_pathState.conditions);
    play(_clock.limit(played.time(), std::max(due, 0.0), played.compiled()->step, _frame->referenceTime),
         std::exchange(_mustSeek, false), due < 0.0);

    _particleCount = _backendChoice.gpu() ? 0 : played.backend().count();
    const bool isFinished =
        _particleCount == 0 && due >= 0.0 && played.backend().skipsEmptySteps() && played.isFinished();
    _state.store(isFinished ? State::Finished : State::Playing, std::memory_order_relaxed);
    _drawables.fit(played);
}

std::size_t Playback::advance() {
    // Listings are staggered between nodes, so that no frame pays for all of them.
    constexpr unsigned int framesBetweenListings = 32;
    const bool listsMemory = _state == State::Starting || (_frame->number + _placeInQueue) % framesBetweenListings == 0;
    playFrame();
    if (listsMemory) {
        _workingSet.clear();
        timeline().listMemory(_workingSet);
        _drawables.listMemory(_workingSet);
    }
    const std::size_t count = timeline().backend().count();
    _isQueued.store(false, std::memory_order_release);
    return count;
}

/// Goes to `time`, and publishes the frame that shows it.
void Playback::play(double time, bool seeks, bool isBlank) {
    Timeline& played = timeline();
    FrameQueue& frames = _drawables.frames();
    Frame& frame = frames.begin();

    const double step = played.compiled()->step;
    const std::uint64_t stepsBefore = played.stepsTaken();
    const std::optional<double> start =
        time - played.time() > 1.5 * step ? std::optional(internal::realTime()) : std::nullopt;
    if (seeks) played.seekFromCurrentInputs(time, &_queue->budget());
    else played.catchUp(time, &_queue->budget());
    if (start) _clock.noteWork(internal::realTime() - *start, played.stepsTaken() - stepsBefore, step);

    frame.isBlank = isBlank;
    if (_watchesViews && _eyes) frame.eyes = _eyes->notes();
    played.fill(frame);
    if (_takesPartInLight) fillLight(frame);
    played.endUpdate();
    if (!_backendChoice.isRefused()) frames.publish(_frame->number);
}

void Playback::noteView(osgUtil::CullVisitor& visitor) {
    // A zoom to less than osgViewer's usual 30 degrees shows things as if they were nearer.
    const osg::Matrixd& projection = *visitor.getProjectionMatrix();
    const double zoom =
        projection(3, 3) == 0.0 ? std::abs(projection(1, 1)) * std::tan(osg::DegreesToRadians(15.0)) : 1.0;
    const std::optional<osg::Vec3d>& focus = timeline().inputs().focus();
    const double distance =
        visitor.getDistanceToViewPoint(focus ? *focus * timeline().worldToNode() : osg::Vec3d(), true);
    _visibility.see(zoom > 1.0001 ? distance / zoom : distance);
    if (_eyes && _colliders) _eyes->see(visitor, timeline(), _colliders->scenery());
    if (!_budget || !visitor.getViewport()) return;

    const FrameQueue::Reader reader(_drawables.frames(), ~0U);
    if (!reader.frame()) return;
    const View view(*visitor.getModelViewMatrix(), *reader.frame());
    const Screen screen{projection, {visitor.getViewport()->width(), visitor.getViewport()->height()}};
    const double width = _drawables.areBounded() || !_eyes ? 2.0 * visitor.clampedPixelSize(_node.getBound()) : never;
    for (const Material& material : _drawables.materials())
        _budget->see(measureFootprint(*timeline().compiled(), material, view, screen),
                     std::min(width, screen.size.x()));
}

double Playback::findTransmittance(const osg::Vec3d& from, const osg::Vec3d& to) {
    std::unique_lock lock(_visibility.mutex());
    const bool isNew = _backendChoice.wantSample();
    if (isNew) followEffect();
    const CurrentTimeline played = currentTimeline();
    if (isNew && _frame) played->advanceTo(played->time());
    if (!_sight) _sight = std::make_unique<SightIndex>();
    if (!_sight->shows(*played)) {
        Frame frame;
        played->fill(frame, true);
        const FrameQueue::Reader shown(_drawables.frames(), ~0U);
        frame.isBlank = shown.frame() && shown.frame()->isBlank && played->time() == 0.0;
        _sight->build(*played, _drawables.silhouettes(), frame);
        frame.release();
    }
    lock.unlock();
    return _sight->findTransmittance(from, to);
}

void Playback::seenBy(osgUtil::CullVisitor& visitor) {
    // OSG visits a node on the GPU wherever it is.
    if (_backendChoice.gpu() && _drawables.areBounded() && visitor.isCulled(_node.getBound())) return;
    const StandardFloatMode mode;

    const std::lock_guard lock(_visibility.mutex());
    noteView(visitor);

    // Other cull threads are reading the bounds, so those wait for the next update.
    if (_state == State::Asleep) {
        _state = State::Playing;
        timeline().setPlacement(_pathState.placement);
        play(_wakeTime, false, false);
        _visibility.markBoundsStale();
    }
    if (!_visibility.boundsAreStale()) return;
    for (std::size_t emitter = 0; emitter < timeline().compiled()->emitters.size(); ++emitter)
        if (const osg::BoundingBoxd box = timeline().bound(emitter); box.valid())
            visitor.updateCalculatedNearFar(*visitor.getModelViewMatrix(), osg::BoundingBox(box._min, box._max));
}

Diagnostics Playback::diagnose() {
    takeDueSteps();
    const std::shared_ptr<const CompiledEffect> compiled =
        CompiledEffect::variantOf(Compilation::of(_effect)->compiled(), _variant);
    const bool isCurrent = _state != State::Starting && compiled == Timeline::of(_simulation).compiled();
    Diagnostics diagnostics = isCurrent ? _simulation.getDiagnostics() : compiled->diagnostics;
    const Diagnostics& ofImages = Materials::of(*compiled, _backendChoice.source()).diagnostics;
    diagnostics.insert(diagnostics.end(), ofImages.begin(), ofImages.end());
    if (_drawables.frames().hasBeenCutShort())
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "some particles were not drawn, for lack of memory in the process or the driver",
                               {},
                               0});
    if (const std::optional<Diagnostic> fault = _drawables.frames().fault()) diagnostics.push_back(*fault);
    if (_colliders) _colliders->diagnose(diagnostics);
    _backendChoice.diagnose(*compiled, diagnostics);
    return diagnostics;
}

bool Playback::readBack(osg::GraphicsContext& context) {
    const CurrentTimeline played = currentTimeline();
    if (!_backendChoice.gpu()) return true;
    if (_backendChoice.isRefused() || !context.makeCurrent()) return false;
    Frame frame;
    played->fill(frame);
    const bool isRead = _backendChoice.gpu()->readBack(*context.getState(), frame);
    context.releaseContext();
    return isRead;
}

} // namespace osgParticleLesson
