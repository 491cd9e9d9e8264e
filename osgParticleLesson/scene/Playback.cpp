#include "scene/Playback.h"

#include "cpu/Pool.h"
#include "model/Revision.h"
#include "scene/Deferred.h"

#include <osg/GraphicsContext>

#include <algorithm>
#include <chrono>

namespace osgParticleLesson {
namespace {

bool hasWorldEmitter(const CompiledEffect& compiled) {
    return std::any_of(compiled.emitters.begin(), compiled.emitters.end(),
                       [](const CompiledEmitter& emitter) { return emitter.world; });
}

/// Whether the particles could tell that the timeline's surroundings had become these.
bool wouldNotice(const Timeline& timeline, const PathState& place) {
    if (!(place.conditions == timeline.conditions())) return true;
    osg::Matrixd placement = place.placement;
    if (!place.conditions.globe && !hasWorldEmitter(*timeline.compiled()))
        placement.setTrans(timeline.path().next().getTrans());
    return placement != timeline.path().next();
}

} // namespace

Playback::Playback(ParticleNode& node, Effect* effect) : _node(node), _effect(effect), _simulation(effect) {
    rebuildDrawables();
}

void Playback::setEffect(Effect* effect) {
    _effect = effect;
    followEffect();
}

void Playback::setBackend(ParticleNode::Backend backend) {
    _backendChoice.request(backend);
    followEffect();
}

void Playback::setSleepsWhileUnseen(bool sleeps) {
    if (!sleeps && _sleepsWhileUnseen) currentTimeline();
    _sleepsWhileUnseen = sleeps;
}

void Playback::rebuildDrawables() {
    _state = State::Starting;
    _thinsWithDistance = timeline().compiled()->thins;
    _drawables.rebuild(_node, timeline(), _backendChoice);
}

bool Playback::isEdited() const { return _checkedRevision != latestRevision(); }

/// Takes up any edit of the effect, and chooses the back end again.
void Playback::followEffect() {
    _checkedRevision = latestRevision();
    std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::of(_effect);
    if (std::unique_ptr<Backend> backend = _backendChoice.choose(compiled, timeline())) {
        // An edit should show within a few frames, even if the past can then only be approximated.
        constexpr double editEffort = 0.04;
        const double effort = compiled != timeline().compiled() ? editEffort : 1.0;
        const double time = _state == State::Asleep ? _wakeTime : timeline().time();
        Timeline::replace(_simulation, std::move(compiled), std::move(backend));
        if (time > 0.0) timeline().seek(time, effort);
        rebuildDrawables();
    } else if (_drawables.hasContextDrawable() != _backendChoice.needsContextDrawable()) {
        wake();
        rebuildDrawables();
    }
}

Timeline& Playback::currentTimeline() {
    if (isEdited()) followEffect();
    wake();
    return timeline();
}

/// Leaves the states in which it takes no steps.
void Playback::wake() {
    if (_state == State::Asleep) timeline().catchUp(_wakeTime);
    if (_state != State::Starting) _state = State::Playing;
}

void Playback::followTimeline(bool unties) {
    _clock.holdAt(timeline().time(), unties);
    if (_drawables.fit(timeline())) _drawables.announceBounds();
}

ColliderFinder& Playback::colliders() {
    if (!_colliders) _colliders = std::make_unique<ColliderFinder>();
    return *_colliders;
}

/// Nothing may happen meanwhile that waking could not replay, or that the host is waiting to hear of.
bool Playback::maySleep() {
    return _sleepsWhileUnseen && !_visibility.wasSeen() && _state != State::Starting && timeline().isEndless() &&
           !timeline().hasNewParameters() && timeline().compiled()->colliders.empty() &&
           !wouldNotice(timeline(), _pathState);
}

/// A finished effect only keeps time, until the host does something to it or turns the clock back.
bool Playback::staysFinished(const osg::FrameStamp& stamp) {
    if (_state != State::Finished) return false;
    if (stamp.getSimulationTime() >= _clock.hostTime() && !isEdited() && !_finishActions.areBehind(true)) {
        if (const double due = _clock.tick(stamp.getSimulationTime()); due >= timeline().time()) {
            _frameNumber = stamp.getFrameNumber();
            timeline().idleUntil(due);
            return true;
        }
    }
    _state = State::Playing;
    return false;
}

bool Playback::isDue(const osg::FrameStamp& stamp) {
    return !(_frameNumber == stamp.getFrameNumber() && _clock.hostTime() == stamp.getSimulationTime()) &&
           !staysFinished(stamp);
}

bool Playback::canAdvanceOnWorker() const {
    const Timeline& played = Timeline::of(_simulation);
    return _state != State::Starting && _backendChoice.requested() == ParticleNode::Backend::Cpu && !isEdited() &&
           played.compiled()->colliders.empty() && played.backend().count() < Pool::fewestToSpread;
}

void Playback::update(const osg::FrameStamp& stamp, const osg::NodePath& path) {
    // A refusal may come and go with the parameters.
    if (_backendChoice.readVerdict() || isEdited() ||
        (_backendChoice.requested() != ParticleNode::Backend::Cpu && timeline().hasNewParameters()))
        followEffect();
    _pathState.follow(path, path.size());
    osg::Node& root = path.empty() ? _node : *path.front();
    if (advance(stamp, root)) conclude(root);
}

bool Playback::advance(const osg::FrameStamp& stamp, osg::Node& root) {
    const bool isFirst = !_frameNumber;
    _frameNumber = stamp.getFrameNumber();
    _pathState.conditions.viewDistance = _thinsWithDistance ? _visibility.distance() : 0.0;
    const double due = _clock.tick(stamp.getSimulationTime());

    const bool sleeps = maySleep() && due >= 0.0;
    _visibility.startFrame();
    if (sleeps) {
        _state = State::Asleep;
        _wakeTime = due;
        return false;
    }
    wake();

    // Whatever was played before the node had a place in the scene was played in the wrong one.
    Timeline& played = timeline();
    bool seeks = isFirst && wouldNotice(played, _pathState);
    if (_clock.isPaused || _clock.speed() == 0.0 || due < 0.0) played.teleport();
    played.setPlacement(_pathState.placement);
    played.setConditions(_pathState.conditions);
    if (!played.compiled()->colliders.empty())
        seeks = (colliders().update(played, root) && _state == State::Starting) || seeks;

    play(_clock.limit(played.time(), std::max(due, 0.0), played.compiled()->step, stamp.getReferenceTime()), seeks,
         due < 0.0);
    const bool isFinished = played.isFinished();
    _state = isFinished && due >= 0.0 && played.backend().skipsEmptySteps() ? State::Finished : State::Playing;
    return _drawables.fit(played) || _finishActions.areBehind(isFinished);
}

void Playback::conclude(osg::Node& root) {
    _drawables.announceBounds();
    if (!_finishActions.areWanted() || !_finishActions.note(timeline().isFinished())) return;
    deferUntilNextUpdate(root, [weak = osg::observer_ptr<ParticleNode>(&_node)] {
        osg::ref_ptr<ParticleNode> node;
        if (!weak.lock(node) || !node->isFinished()) return;
        if (const ParticleNode::FinishedCallback callback = of(*node)._finishActions.callback) callback(*node);

        // The callback may have started it again.
        while (node->getRemovesItself() && node->isFinished() && node->getNumParents() > 0)
            node->getParent(0)->removeChild(node);
    });
}

/// Goes to `time`, and publishes the frame that shows it.
void Playback::play(double time, bool seeks, bool isBlank) {
    using RealTime = std::chrono::steady_clock;
    Timeline& played = timeline();
    FrameQueue& frames = _drawables.frames();
    Frame& frame = frames.begin();

    const double step = played.compiled()->step;
    const std::uint64_t stepsBefore = played.stepsTaken();
    const std::optional<RealTime::time_point> start =
        time - played.time() > 1.5 * step ? std::optional(RealTime::now()) : std::nullopt;
    if (seeks) played.seek(time);
    else played.catchUp(time);
    if (start)
        _clock.noteWork(std::chrono::duration<double>(RealTime::now() - *start).count(),
                        played.stepsTaken() - stepsBefore, step);

    played.fill(frame);
    frame.isBlank = isBlank;
    played.endUpdate();
    if (!_backendChoice.isRefused()) frames.publish(*_frameNumber);
}

void Playback::seenBy(osgUtil::CullVisitor& visitor) {
    // OSG visits a node on the GPU wherever it is.
    if (_backendChoice.gpu() && _drawables.areBounded() && visitor.isCulled(_node.getBound())) return;
    const double distance = visitor.getDistanceToViewPoint({}, true);
    const std::lock_guard lock(_visibility.mutex());
    _visibility.see(distance);

    // Other cull threads are reading the bounds, so those wait for the next update.
    if (_state == State::Asleep) {
        _state = State::Playing;
        timeline().setPlacement(_pathState.placement);
        play(_wakeTime, false, false);
        _visibility.leaveBoundsBehind();
    }
    if (!_visibility.boundsAreBehind()) return;
    for (std::size_t emitter = 0; emitter < timeline().compiled()->emitters.size(); ++emitter)
        if (const osg::BoundingBoxd box = timeline().bound(emitter); box.valid())
            visitor.updateCalculatedNearFar(*visitor.getModelViewMatrix(), osg::BoundingBox(box._min, box._max));
}

Diagnostics Playback::diagnose() const {
    const std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::of(_effect);
    const bool isCurrent = _state != State::Starting && compiled == Timeline::of(_simulation).compiled();
    Diagnostics diagnostics = isCurrent ? _simulation.getDiagnostics() : compiled->diagnostics;
    const Diagnostics& ofImages = Materials::of(*compiled, _backendChoice.source()).diagnostics;
    diagnostics.insert(diagnostics.end(), ofImages.begin(), ofImages.end());
    _backendChoice.diagnose(*compiled, diagnostics);
    return diagnostics;
}

bool Playback::readBack(osg::GraphicsContext& context) {
    Timeline& played = currentTimeline();
    if (!_backendChoice.gpu()) return true;
    if (_backendChoice.isRefused() || !context.makeCurrent()) return false;
    Frame frame;
    played.fill(frame);
    const bool isRead = _backendChoice.gpu()->readBack(*context.getState(), frame);
    context.releaseContext();
    return isRead;
}

} // namespace osgParticleLesson
