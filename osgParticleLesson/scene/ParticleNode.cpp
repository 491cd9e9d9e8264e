#include <osgParticleLesson/ParticleNode.h>

#include "cpu/Engine.h"
#include "cpu/Estimate.h"
#include "gpu/ReadBack.h"
#include "model/Revision.h"
#include "render/Material.h"
#include "scene/ColliderFinder.h"
#include "scene/Descend.h"
#include "scene/GpuBound.h"

#include <osgParticleLesson/ParticleDrawable.h>
#include <osgParticleLesson/ParticleUpdateCallback.h>

namespace osgParticleLesson {
namespace {

bool dependsOn(const osg::Matrixd& placement, const Program& program) {
    const auto inWorld = [](const EmitterProgram& emitter) { return emitter.world; };
    return placement != osg::Matrixd::translate(placement.getTrans()) ||
           (!placement.isIdentity() && std::any_of(program.emitters.begin(), program.emitters.end(), inWorld));
}

} // namespace

ParticleNode::ParticleNode(Effect* effect) : _effect(effect), _simulation(effect) {
    rebuildDrawables();
    ParticleUpdateCallback::ensureOn(*this);
}

ParticleNode::ParticleNode(const ParticleNode& other, const osg::CopyOp& copyop)
    : osg::Group(other, copyop),
      _effect(static_cast<Effect*>(copyop(static_cast<const osg::Object*>(other._effect.get())))), _simulation(_effect),
      _speed(other._speed), _paused(other._paused) {
    for (unsigned int index = getNumChildren(); index-- > 0;)
        if (dynamic_cast<ParticleDrawable*>(getChild(index))) removeChildren(index, 1);
    Engine::of(_simulation).takeSettings(Engine::of(other._simulation));
    rebuildDrawables();
    setBackend(other._backend);
    setEventCallback(copyop(other.getEventCallback()));
    ParticleUpdateCallback::ensureOn(*this);
}

ParticleNode::~ParticleNode() = default;

void ParticleNode::setEffect(Effect* effect) {
    _effect = effect;
    followEffect();
}

void ParticleNode::setBackend(Backend backend) {
    _backend = backend;
    followEffect();
}

bool ParticleNode::isOnGpu() const { return Engine::of(_simulation).isScripted(); }

bool ParticleNode::wantsGpu(const Program& program) {
    _gpuRefusal.clear();
    if (_backend == Backend::Cpu) return false;
    ParameterValues values;
    for (const Parameter& parameter : program.parameters)
        values.push_back(
            std::clamp(getParameter(parameter.name).value_or(parameter.value), parameter.minimum, parameter.maximum));
    _gpuRefusal = findGpuRefusal(program, values);
    // No one can tell how many births actions will ask for, and the CPU copes best with a crowded pool.
    for (const EmitterProgram& emitter : program.emitters)
        for (const std::unique_ptr<Spawner>& spawner : emitter.spawners)
            for (const std::string& action : program.actions)
                if (_backend == Backend::Auto && spawner->birthsOnAction(action, values) > 0.0)
                    _gpuRefusal = "it has bursts on an action";
    return _backend == Backend::Gpu || (_gpuRefusal.empty() && _driverIsFit.value_or(false));
}

bool ParticleNode::needsPass() const {
    return _gpuRefusal.empty() && (isOnGpu() || (_backend == Backend::Auto && !_driverIsFit));
}

bool ParticleNode::readBack(osg::GraphicsContext& context) {
    if (!isOnGpu()) return true;
    if (!_gpuRefusal.empty() || !context.makeCurrent()) return false;
    Engine& engine = Engine::of(_simulation);
    Frame frame;
    engine.fill(frame);
    const bool isRead = readBackInto(engine, *context.getState(), frame, _frames->report);
    context.releaseContext();
    return isRead;
}

void ParticleNode::followEffect() {
    _checkedRevision = latestRevision();
    std::shared_ptr<const Program> program = Program::of(_effect);
    const bool onGpu = wantsGpu(*program);
    const bool hasEngine = program == Engine::of(_simulation).program() && onGpu == isOnGpu();
    if (hasEngine && (_drawables.size() > program->emitters.size()) == needsPass()) return;
    if (hasEngine) return rebuildDrawables();
    const double time = _simulation.getTime();
    const bool isEdit = program != Engine::of(_simulation).program();
    Engine::replaceProgram(_simulation, std::move(program), onGpu);
    // An edit should show within a few frames, even if the past can then only be approximated.
    constexpr double editEffort = 0.04;
    if (time > 0.0) Engine::of(_simulation).seek(time, isEdit ? editEffort : 1.0);
    rebuildDrawables();
}

void ParticleNode::rebuildDrawables() {
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables) removeChild(drawable);
    _drawables.clear();
    const std::shared_ptr<const Program>& program = Engine::of(_simulation).program();
    _isUntried = true;
    _estimate = &program->derived<Estimate>();
    _frames = std::make_shared<FrameQueue>();
    _gpuBound = isOnGpu() ? std::make_unique<GpuBound>() : nullptr;
    for (std::size_t index = 0; index < program->emitters.size() + (needsPass() ? 1 : 0); ++index) {
        _drawables.emplace_back(new ParticleDrawable(program, _frames, index, isOnGpu()));
        insertChild(static_cast<unsigned int>(index), _drawables.back());
    }
    updateBounds();
}

void ParticleNode::updateBounds() {
    const Engine& engine = Engine::of(_simulation);
    for (std::size_t index = 0; index < engine.emitters().size(); ++index) {
        const osg::BoundingBoxd& offset = engine.emitters()[index].reach.offset;
        osg::BoundingBoxd box(_estimate->bounds[index]._min + offset._min, _estimate->bounds[index]._max + offset._max);
        box.expandBy(_gpuBound ? _gpuBound->of(engine, index) : engine.bound(index));
        _drawables[index]->cover(box);
    }
}

Diagnostics ParticleNode::getDiagnostics() const {
    const std::shared_ptr<const Program> program = Program::of(_effect);
    Diagnostics diagnostics = _isUntried || program != Engine::of(_simulation).program() ? program->diagnostics
                                                                                         : _simulation.getDiagnostics();
    const Diagnostics& ofImages = program->derived<Materials<false>>().diagnostics;
    diagnostics.insert(diagnostics.end(), ofImages.begin(), ofImages.end());
    const std::string refusal =
        _gpuRefusal.empty() ? _frames->report.verdict().value_or(GpuReport::Verdict()).refusal : _gpuRefusal;
    if (_backend == Backend::Gpu && !refusal.empty())
        diagnostics.push_back({Diagnostic::Severity::Error, "it cannot run on the GPU: " + refusal, {}, 0});
    return diagnostics;
}

void ParticleNode::setCollider(const std::string& name, osg::Node* geometry) {
    if (!_colliders) _colliders = std::make_unique<ColliderFinder>();
    _colliders->choose(name, geometry);
}

void ParticleNode::holdClock() {
    _baseTime = _simulation.getTime();
    _hostTimeAtBase.reset();
}

void ParticleNode::setSeed(std::uint32_t seed) {
    _simulation.setSeed(seed);
    holdClock();
}

void ParticleNode::seek(double time) {
    if (_checkedRevision != latestRevision()) followEffect();
    _simulation.seek(time);
    holdClock();
    updateBounds();
}

void ParticleNode::advance(double seconds) {
    if (_checkedRevision != latestRevision()) followEffect();
    _simulation.advanceTo(_simulation.getTime() + seconds);
    holdClock();
    updateBounds();
}

void ParticleNode::setPaused(bool paused) {
    if (paused != _paused) holdClock();
    _paused = paused;
}

void ParticleNode::setSpeed(double speed) {
    if (!(speed >= 0.0 && std::isfinite(speed))) return;
    _baseTime = _simulation.getTime();
    if (_hostTimeAtBase) _hostTimeAtBase = _hostTime;
    _speed = speed;
}

void ParticleNode::update(const osg::NodeVisitor& visitor) {
    const osg::FrameStamp* stamp = visitor.getFrameStamp();
    if (!stamp || !std::isfinite(stamp->getSimulationTime())) return;
    if (_frameNumber == stamp->getFrameNumber() && _hostTime == stamp->getSimulationTime()) return;
    prefetch(_frames.get(), sizeof(FrameQueue));
    Engine::of(_simulation).prefetchState();
    const bool isFirst = !_frameNumber;
    _frameNumber = stamp->getFrameNumber();
    _hostTime = stamp->getSimulationTime();
    if (!_hostTimeAtBase) _hostTimeAtBase = _hostTime;
    const std::optional<bool> wasFit = _driverIsFit;
    if (const auto verdict = _backend == Backend::Auto ? _frames->report.verdict() : std::nullopt)
        _driverIsFit = verdict->refusal.empty() && !verdict->isSoftware;
    // A refusal may come and go with the parameters.
    if (_checkedRevision != latestRevision() || _driverIsFit != wasFit ||
        (_backend != Backend::Cpu && Engine::of(_simulation).hasNewParameters()))
        followEffect();

    Engine& engine = Engine::of(_simulation);
    Frame& frame = _frames->begin();
    osg::Matrixd placement;
    for (const osg::Node* node : visitor.getNodePath()) descend(*node, placement);
    engine.setPlacement(placement);
    if (!_colliders && !engine.program()->colliders.empty()) _colliders = std::make_unique<ColliderFinder>();
    const bool gainedCollider =
        _colliders &&
        _colliders->update(engine, visitor.getNodePath().empty() ? *this : *visitor.getNodePath().front());
    const bool playedWithout = std::exchange(_isUntried, false) && gainedCollider;
    const double time = _paused ? _baseTime : _baseTime + (_hostTime - *_hostTimeAtBase) * _speed;
    if (time < 0.0) {
        // The host's clock was put back to before the effect began, so it begins now.
        _baseTime = 0.0;
        _hostTimeAtBase = _hostTime;
    }
    // Whatever was played before the node had a place in the scene was played in the wrong one.
    if (playedWithout || (isFirst && dependsOn(placement, *engine.program()))) engine.seek(time);
    else engine.catchUp(time);
    engine.fill(frame);
    if (_gpuBound) {
        _gpuBound->follow(engine, placement);
        engine.hear(_frames->report.takeHits());
    }
    if (!_gpuBound || _gpuRefusal.empty()) _frames->publish(*_frameNumber);
    updateBounds();
}

} // namespace osgParticleLesson
