#include <osgParticleLesson/ParticleNode.h>

#include "scene/Playback.h"
#include "scene/UpdateCallback.h"

#include <cmath>

namespace osgParticleLesson {

ParticleNode::ParticleNode(Effect* effect) : _playback(std::make_unique<Playback>(*this, effect)) {
    ensureUpdateCallback(*this);
}

ParticleNode::ParticleNode(const ParticleNode& other, const osg::CopyOp& copyop) : osg::Group(other, copyop) {
    for (unsigned int index = getNumChildren(); index-- > 0;)
        if (dynamic_cast<ParticleDrawable*>(getChild(index))) removeChildren(index, 1);
    _playback = std::make_unique<Playback>(
        *this, static_cast<Effect*>(copyop(static_cast<const osg::Object*>(other.getEffect()))));
    _playback->engine().takeSettings(Engine::of(other.getSimulation()));
    setSpeed(other.getSpeed());
    setPaused(other.isPaused());
    setStartTime(other.getStartTime());
    setFinishedCallback(other._playback->finishedCallback);
    setRemovesItself(other.getRemovesItself());
    setSleepsWhileUnseen(other.getSleepsWhileUnseen());
    setBackend(other.getBackend());
    setEventCallback(copyop(other.getEventCallback()));
    ensureUpdateCallback(*this);
}

ParticleNode::~ParticleNode() = default;

void ParticleNode::setEffect(Effect* effect) {
    _playback->effect = effect;
    _playback->followEffect();
}

Effect* ParticleNode::getEffect() { return _playback->effect.get(); }

const Effect* ParticleNode::getEffect() const { return _playback->effect.get(); }

Diagnostics ParticleNode::getDiagnostics() const { return _playback->diagnose(); }

void ParticleNode::setBackend(Backend backend) {
    _playback->choice.backend = backend;
    _playback->followEffect();
}

ParticleNode::Backend ParticleNode::getBackend() const { return _playback->choice.backend; }

bool ParticleNode::isOnGpu() const { return _playback->engine().isScripted(); }

bool ParticleNode::readBack(osg::GraphicsContext& context) { return _playback->readBack(context); }

const Simulation& ParticleNode::getSimulation() const { return _playback->simulation; }

void ParticleNode::setSeed(std::uint32_t seed) {
    _playback->awake().setSeed(seed);
    _playback->holdClock(false);
}

bool ParticleNode::setParameter(const std::string& name, double value) {
    // Hosts set parameters in every frame, which is no reason to wake.
    return (getParameter(name) == value ? _playback->engine() : _playback->awake()).setParameter(name, value);
}

std::optional<double> ParticleNode::getParameter(const std::string& name) const {
    return getSimulation().getParameter(name);
}

bool ParticleNode::trigger(const std::string& action) { return _playback->awake().trigger(action); }

void ParticleNode::setKeepsHits(bool keeps) { _playback->engine().keepHits(keeps); }

void ParticleNode::setCollider(const std::string& name, osg::Node* geometry) {
    _playback->colliders().choose(name, geometry);
}

void ParticleNode::seek(double time) {
    _playback->awake().seek(time);
    _playback->holdClock(true);
}

void ParticleNode::advance(double seconds) {
    Engine& engine = _playback->awake();
    engine.advanceTo(engine.time() + seconds);
    _playback->holdClock(true);
}

void ParticleNode::setPaused(bool paused) {
    if (paused == isPaused()) return;
    _playback->clock.holdAt(_playback->awake().time(), false);
    _playback->clock.isPaused = paused;
}

bool ParticleNode::isPaused() const { return _playback->clock.isPaused; }

void ParticleNode::setSpeed(double speed) {
    if (speed != getSpeed()) _playback->clock.setSpeed(speed, _playback->awake().time());
}

double ParticleNode::getSpeed() const { return _playback->clock.speed(); }

void ParticleNode::setStartTime(std::optional<double> simulationTime) {
    if (simulationTime && !std::isfinite(*simulationTime)) return;
    if (!simulationTime && getStartTime()) _playback->clock.holdAt(_playback->awake().time(), true);
    _playback->clock.startTime = simulationTime;
}

std::optional<double> ParticleNode::getStartTime() const { return _playback->clock.startTime; }

void ParticleNode::teleport() { _playback->awake().teleport(); }

void ParticleNode::stop() { _playback->awake().setStopped(true); }

void ParticleNode::resume() { _playback->awake().setStopped(false); }

bool ParticleNode::isFinished() const { return getSimulation().isFinished(); }

void ParticleNode::setFinishedCallback(FinishedCallback callback) { _playback->finishedCallback = std::move(callback); }

void ParticleNode::setRemovesItself(bool removes) { _playback->removesItself = removes; }

bool ParticleNode::getRemovesItself() const { return _playback->removesItself; }

void ParticleNode::setSleepsWhileUnseen(bool sleeps) {
    if (!sleeps && getSleepsWhileUnseen()) _playback->awake();
    _playback->sleepsWhileUnseen = sleeps;
}

bool ParticleNode::getSleepsWhileUnseen() const { return _playback->sleepsWhileUnseen; }

void ParticleNode::traverse(osg::NodeVisitor& visitor) {
    // Its own drawables need no update, and a finished effect's no cull.
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR && getNumChildrenRequiringUpdateTraversal() == 0)
        return;
    if (visitor.getVisitorType() == osg::NodeVisitor::CULL_VISITOR && _playback->isSpent &&
        getNumChildren() == _playback->drawables.size())
        return;
    if ((_playback->sleepsWhileUnseen || _playback->thins) && visitor.asCullVisitor())
        _playback->notice(*visitor.asCullVisitor());
    osg::Group::traverse(visitor);
}

osg::BoundingSphere ParticleNode::computeBound() const {
    const osg::BoundingSphere bound = osg::Group::computeBound();
    return bound.valid() || !_playback ? bound : _playback->drawables.estimate();
}

} // namespace osgParticleLesson
