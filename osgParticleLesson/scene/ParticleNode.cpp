#include <osgParticleLesson/ParticleNode.h>

#include "cpu/Engine.h"
#include "cpu/Estimate.h"
#include "model/Revision.h"
#include "render/Material.h"
#include "scene/ColliderFinder.h"

#include <osgParticleLesson/ParticleDrawable.h>
#include <osgParticleLesson/ParticleUpdateCallback.h>

#include <osg/Camera>

namespace osgParticleLesson {
namespace {

/// As osg::computeLocalToWorld(), without the cost of making a visitor.
osg::Matrixd localToWorld(const osg::NodePath& path) {
    osg::Matrixd matrix;
    for (const osg::Node* node : path) {
        const osg::Transform* transform = node->asTransform();
        if (!transform) continue;
        const osg::Camera* camera = node->asCamera();
        if (camera && (camera->getReferenceFrame() != osg::Transform::RELATIVE_RF || camera->getNumParents() == 0))
            matrix.makeIdentity();
        else transform->computeLocalToWorldMatrix(matrix, nullptr);
    }
    return matrix;
}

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
    setEventCallback(copyop(other.getEventCallback()));
    ParticleUpdateCallback::ensureOn(*this);
}

ParticleNode::~ParticleNode() = default;

void ParticleNode::setEffect(Effect* effect) {
    _effect = effect;
    followEffect();
}

void ParticleNode::followEffect() {
    _checkedRevision = latestRevision();
    std::shared_ptr<const Program> program = Program::of(_effect);
    if (program == Engine::of(_simulation).program()) return;
    const double time = _simulation.getTime();
    Engine::replaceProgram(_simulation, std::move(program));
    // An edit should show within a few frames, even if the past can then only be approximated.
    constexpr double editEffort = 0.04;
    if (time > 0.0) Engine::of(_simulation).seek(time, editEffort);
    rebuildDrawables();
}

void ParticleNode::rebuildDrawables() {
    for (const osg::ref_ptr<ParticleDrawable>& drawable : _drawables) removeChild(drawable);
    _drawables.clear();
    const std::shared_ptr<const Program>& program = Engine::of(_simulation).program();
    _isUntried = true;
    _estimate = &program->derived<Estimate>();
    _frames = std::make_shared<FrameQueue>();
    for (std::size_t index = 0; index < program->emitters.size(); ++index) {
        _drawables.emplace_back(new ParticleDrawable(program, _frames, index));
        insertChild(static_cast<unsigned int>(index), _drawables.back());
    }
    updateBounds();
}

void ParticleNode::updateBounds() {
    const Engine& engine = Engine::of(_simulation);
    for (std::size_t index = 0; index < _drawables.size(); ++index) {
        const osg::BoundingBoxd& offset = engine.emitters()[index].reach.offset;
        osg::BoundingBoxd box(_estimate->bounds[index]._min + offset._min, _estimate->bounds[index]._max + offset._max);
        box.expandBy(engine.bound(index));
        _drawables[index]->cover(box);
    }
}

Diagnostics ParticleNode::getDiagnostics() const {
    const std::shared_ptr<const Program> program = Program::of(_effect);
    Diagnostics diagnostics = _isUntried || program != Engine::of(_simulation).program() ? program->diagnostics
                                                                                         : _simulation.getDiagnostics();
    const Diagnostics& ofImages = program->derived<Materials>().diagnostics;
    diagnostics.insert(diagnostics.end(), ofImages.begin(), ofImages.end());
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
    const bool isFirst = !_frameNumber;
    _frameNumber = stamp->getFrameNumber();
    _hostTime = stamp->getSimulationTime();
    if (!_hostTimeAtBase) _hostTimeAtBase = _hostTime;
    if (_checkedRevision != latestRevision()) followEffect();

    Engine& engine = Engine::of(_simulation);
    Frame& frame = _frames->begin();
    const osg::Matrixd placement = localToWorld(visitor.getNodePath());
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
    _frames->publish(*_frameNumber);
    updateBounds();
}

} // namespace osgParticleLesson
