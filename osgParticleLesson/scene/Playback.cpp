#include "scene/Playback.h"

#include "gpu/ReadBack.h"
#include "model/Revision.h"
#include "scene/Deferred.h"

#include <osg/GraphicsContext>

#include <algorithm>
#include <chrono>

namespace osgParticleLesson {
namespace {

bool hasWorldEmitter(const Program& program) {
    return std::any_of(program.emitters.begin(), program.emitters.end(),
                       [](const EmitterProgram& emitter) { return emitter.world; });
}

/// Whether the particles could tell that the engine's place had become that one.
bool wouldNotice(const Engine& engine, const Whereabouts& place) {
    if (!(place.conditions == engine.conditions())) return true;
    osg::Matrixd placement = place.placement;
    if (!place.conditions.globe && !hasWorldEmitter(*engine.program()))
        placement.setTrans(engine.placement().getTrans());
    return placement != engine.placement();
}

} // namespace

Playback::Playback(ParticleNode& node, Effect* played) : effect(played), simulation(played), _node(node) { rebuild(); }

void Playback::rebuild() {
    isSpent = false;
    _isUntried = true;
    thins = engine().program()->thins;
    drawables.rebuild(_node, engine(), choice.needsPass(engine().isScripted()));
}

void Playback::followEffect() {
    _checkedRevision = latestRevision();
    std::shared_ptr<const Program> program = Program::of(effect);
    const bool onGpu = choice.wantsGpu(*program, simulation);
    const bool isEdit = program != engine().program();
    if (isEdit || onGpu != engine().isScripted()) {
        // An edit should show within a few frames, even if the past can then only be approximated.
        constexpr double editEffort = 0.04;
        const double time = std::exchange(_sleptUntil, std::nullopt).value_or(simulation.getTime());
        Engine::replaceProgram(simulation, std::move(program), onGpu);
        if (time > 0.0) engine().seek(time, isEdit ? editEffort : 1.0);
    } else if (drawables.hasPass() == choice.needsPass(onGpu)) {
        return;
    }
    rebuild();
}

Engine& Playback::awake() {
    isSpent = false;
    if (_checkedRevision != latestRevision()) followEffect();
    catchUpOnSleep();
    return engine();
}

void Playback::catchUpOnSleep() {
    if (const std::optional<double> time = std::exchange(_sleptUntil, std::nullopt)) engine().catchUp(*time);
}

void Playback::holdClock(bool unties) {
    clock.holdAt(simulation.getTime(), unties);
    if (drawables.fit(engine())) drawables.announceBounds();
}

ColliderFinder& Playback::colliders() {
    if (!_colliders) _colliders = std::make_unique<ColliderFinder>();
    return *_colliders;
}

/// Nothing may happen meanwhile that waking could not replay, or that the host is waiting to hear of.
bool Playback::maySleep() {
    return sleepsWhileUnseen && !_wasSeen && !_isUntried && engine().isEndless() && !engine().hasNewParameters() &&
           engine().program()->colliders.empty() && !wouldNotice(engine(), whereabouts);
}

/// A finished effect only keeps time, until the host does something to it or turns the clock back.
bool Playback::staysSpent(const osg::FrameStamp& stamp) {
    if (!isSpent) return false;
    isSpent = stamp.getSimulationTime() >= clock.hostTime() && _checkedRevision == latestRevision() &&
              (_wasFinished || !(finishedCallback || removesItself));
    if (!isSpent) return false;
    const double due = clock.tick(stamp.getSimulationTime());
    isSpent = due >= engine().time();
    if (!isSpent) return false;
    _frameNumber = stamp.getFrameNumber();
    engine().idleUntil(due);
    return true;
}

void Playback::trace(Footprint& footprint) const {
    footprint.add(&_node, sizeof _node);
    footprint.add(_node.getUpdateCallback(), sizeof(osg::NodeCallback));
    footprint.add(this, sizeof *this);
    Engine::of(simulation).trace(footprint);
    drawables.trace(footprint);
}

bool Playback::isDue(const osg::FrameStamp& stamp) {
    return !(_frameNumber == stamp.getFrameNumber() && clock.hostTime() == stamp.getSimulationTime()) &&
           !staysSpent(stamp);
}

bool Playback::isRoutine() const {
    const Engine& played = Engine::of(simulation);
    return !_isUntried && choice.backend == ParticleNode::Backend::Cpu && _checkedRevision == latestRevision() &&
           played.program()->colliders.empty() && played.count() < Pool::fewestToSpread;
}

void Playback::update(const osg::FrameStamp& stamp, const osg::NodePath& path) {
    // A refusal may come and go with the parameters.
    if (choice.hear(drawables.frames().report) || _checkedRevision != latestRevision() ||
        (choice.backend != ParticleNode::Backend::Cpu && engine().hasNewParameters()))
        followEffect();
    whereabouts.follow(path, path.size());
    osg::Node& root = path.empty() ? _node : *path.front();
    if (advance(stamp, root)) conclude(root);
}

bool Playback::advance(const osg::FrameStamp& stamp, osg::Node& root) {
    const bool isFirst = !_frameNumber;
    _frameNumber = stamp.getFrameNumber();

    whereabouts.conditions.viewDistance = thins ? _viewDistance : 0.0;
    const double due = clock.tick(stamp.getSimulationTime());

    const bool sleeps = maySleep() && due >= 0.0;
    _wasSeen = _hasStaleBounds = false;
    if (sleeps) {
        _sleptUntil = due;
        return false;
    }
    catchUpOnSleep();

    // Whatever was played before the node had a place in the scene was played in the wrong one.
    bool seeks = isFirst && wouldNotice(engine(), whereabouts);
    if (clock.isPaused || clock.speed() == 0.0 || due < 0.0) engine().teleport();
    engine().setPlacement(whereabouts.placement);
    engine().setConditions(whereabouts.conditions);
    if (!engine().program()->colliders.empty()) seeks = (colliders().update(engine(), root) && _isUntried) || seeks;
    _isUntried = false;

    play(clock.limit(simulation.getTime(), std::max(due, 0.0), engine().program()->step, stamp.getReferenceTime()),
         seeks, due < 0.0);
    if (engine().count() == 0 && due >= 0.0 && !engine().isScripted() && engine().isFinished()) isSpent = true;
    return drawables.fit(engine()) || ((finishedCallback || removesItself) && engine().isFinished() != _wasFinished);
}

void Playback::conclude(osg::Node& root) {
    drawables.announceBounds();
    if (finishedCallback || removesItself) reportFinish(root);
}

void Playback::play(double time, bool seeks, bool isBlank) {
    using RealTime = std::chrono::steady_clock;
    Engine& played = engine();
    FrameQueue& frames = drawables.frames();
    Frame& frame = frames.begin();

    const double step = played.program()->step;
    const std::uint64_t stepsBefore = played.stepsTaken();
    const std::optional<RealTime::time_point> start =
        time - played.time() > 1.5 * step ? std::optional(RealTime::now()) : std::nullopt;
    if (seeks) played.seek(time);
    else played.catchUp(time);
    if (start)
        clock.noteWork(std::chrono::duration<double>(RealTime::now() - *start).count(),
                       played.stepsTaken() - stepsBefore, step);

    played.fill(frame);
    frame.isBlank = isBlank;
    drawables.follow(played);
    if (played.isScripted()) played.hear(frames.report.takeHits());
    if (!played.isScripted() || !choice.isRefused()) frames.publish(*_frameNumber);
}

void Playback::notice(osgUtil::CullVisitor& visitor) {
    // OSG visits a node on the GPU wherever it is.
    if (engine().isScripted() && drawables.areBounded() && visitor.isCulled(_node.getBound())) return;
    const double distance = visitor.getDistanceToViewPoint({}, true);
    const std::lock_guard lock(_cullMutex);
    _viewDistance = _wasSeen ? std::min(_viewDistance, distance) : distance;
    _wasSeen = true;

    // Other cull threads are reading the bounds, so those wait for the next update.
    if (const std::optional<double> time = std::exchange(_sleptUntil, std::nullopt)) {
        engine().setPlacement(whereabouts.placement);
        play(*time, false, false);
        _hasStaleBounds = true;
    }
    for (std::size_t emitter = 0; _hasStaleBounds && emitter < engine().emitters().size(); ++emitter)
        if (const osg::BoundingBoxd box = engine().bound(emitter); box.valid())
            visitor.updateCalculatedNearFar(*visitor.getModelViewMatrix(), osg::BoundingBox(box._min, box._max));
}

void Playback::reportFinish(osg::Node& root) {
    const bool isFinished = engine().isFinished();
    if (std::exchange(_wasFinished, isFinished) || !isFinished) return;
    const auto finish = [weak = osg::observer_ptr<ParticleNode>(&_node), this] {
        osg::ref_ptr<ParticleNode> node;
        if (!weak.lock(node) || !engine().isFinished()) return;
        if (const ParticleNode::FinishedCallback callback = finishedCallback) callback(*node);

        // The callback may have started it again.
        while (removesItself && engine().isFinished() && node->getNumParents() > 0)
            node->getParent(0)->removeChild(node);
    };
    deferUntilNextUpdate(root, finish);
}

Diagnostics Playback::diagnose() const {
    const std::shared_ptr<const Program> program = Program::of(effect);
    const Engine& current = Engine::of(simulation);
    Diagnostics diagnostics =
        _isUntried || program != current.program() ? program->diagnostics : simulation.getDiagnostics();
    const Diagnostics& ofImages = Materials::of(*program, current.isScripted()).diagnostics;
    diagnostics.insert(diagnostics.end(), ofImages.begin(), ofImages.end());
    choice.diagnose(*program, drawables.frames().report, diagnostics);
    return diagnostics;
}

bool Playback::readBack(osg::GraphicsContext& context) {
    if (!awake().isScripted()) return true;
    if (choice.isRefused() || !context.makeCurrent()) return false;
    Frame frame;
    engine().fill(frame);
    const bool isRead = readBackInto(engine(), *context.getState(), frame, drawables.frames().report);
    context.releaseContext();
    return isRead;
}

} // namespace osgParticleLesson
