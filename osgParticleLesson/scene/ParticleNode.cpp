#include <osgParticleLesson/ParticleNode.h>

#include "gl/ContextObjects.h"
#include "model/Notation.h"
#include "scene/Playback.h"
#include "scene/UpdateCallback.h"
#include "world/Components.h"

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
    CurrentTimeline(_playback->timeline())->setSettings(Timeline::of(other.getSimulation()).settings());
    setSpawnsOnly(other.getSpawnsOnly());
    setPriority(other.getPriority());
    setSpeed(other.getSpeed());
    setPaused(other.isPaused());
    setStartTime(other.getStartTime());
    setFinishedCallback(other.getFinishedCallback());
    setRemovesItself(other.getRemovesItself());
    setSleepsWhileUnseen(other.getSleepsWhileUnseen());
    setBackend(other.getBackend());
    if (other.getPlacementFunction()) setPlacementFunction(other.getPlacementFunction());
    for (const auto& [name, link] : other._playback->chosenColliders())
        _playback->colliders().restoreChoice(name, link);
    if (other.isStopped()) stop();
    setEventCallback(copyop(other.getEventCallback()));
    ensureUpdateCallback(*this);
}

ParticleNode::~ParticleNode() = default;

void ParticleNode::setEffect(Effect* effect) { _playback->setEffect(effect); }

Effect* ParticleNode::getEffect() { return _playback->effect(); }

const Effect* ParticleNode::getEffect() const { return _playback->effect(); }

Diagnostics ParticleNode::getDiagnostics() const { return _playback->diagnose(); }

void ParticleNode::setBackend(Backend backend) { _playback->setBackend(backend); }

ParticleNode::Backend ParticleNode::getBackend() const { return _playback->backendChoice().requested(); }

bool ParticleNode::isOnGpu() const { return _playback->backendChoice().gpu() != nullptr; }

bool ParticleNode::readBack(osg::GraphicsContext& context) { return _playback->readBack(context); }

const Simulation& ParticleNode::getSimulation() const { return _playback->simulation(); }

void ParticleNode::setSeed(std::uint32_t seed) {
    _playback->currentTimeline()->setSeed(seed);
    _playback->followTimeline(false);
}

std::uint32_t ParticleNode::getSeed() const { return getSimulation().getSeed(); }

bool ParticleNode::setParameter(const std::string& name, double value) {
    // Hosts set parameters in every frame, so an unchanged value must not wake the node.
    if (getParameter(name) == value && !_playback->timeline().isReplaying())
        return _playback->timeline().setParameter(name, value);
    return _playback->currentTimeline()->setParameter(name, value);
}

std::optional<double> ParticleNode::getParameter(const std::string& name) const {
    return getSimulation().getParameter(name);
}

bool ParticleNode::trigger(const std::string& action) { return _playback->currentTimeline()->trigger(action); }

bool ParticleNode::setVectorParameter(const std::string& name, const osg::Vec3d& value) {
    return setComponents(*this, name, vectorComponents, value);
}

std::optional<osg::Vec3d> ParticleNode::getVectorParameter(const std::string& name) const {
    return getSimulation().getVectorParameter(name);
}

bool ParticleNode::setColorParameter(const std::string& name, const osg::Vec4f& value) {
    return setComponents(*this, name, colorComponents, value);
}

std::optional<osg::Vec4f> ParticleNode::getColorParameter(const std::string& name) const {
    return getSimulation().getColorParameter(name);
}

bool ParticleNode::spawn(const SpawnPoint& point) {
    _playback->allowSpawns();
    return _playback->currentTimeline()->spawn(point);
}

void ParticleNode::setSpawnsOnly(bool only) {
    if (only) _playback->allowSpawns();
    _playback->currentTimeline()->setSpawnsOnly(only);
}

void ParticleNode::setHistoryLength(double seconds) { _playback->currentTimeline()->setHistoryLength(seconds); }

void ParticleNode::setPlacementFunction(PlacementFunction function) {
    _playback->setPlacementFunction(std::move(function));
}

PlacementFunction ParticleNode::getPlacementFunction() const { return getSimulation().getPlacementFunction(); }

bool ParticleNode::setParameterAt(double time, const std::string& name, double value) {
    return _playback->currentTimeline()->setParameter(name, value, time);
}

bool ParticleNode::triggerAt(double time, const std::string& action) {
    return _playback->currentTimeline()->trigger(action, time);
}

bool ParticleNode::spawnAt(double time, const SpawnPoint& point) {
    _playback->allowSpawns();
    return _playback->currentTimeline()->spawn(point, time);
}

void ParticleNode::stopAt(double time) { _playback->currentTimeline()->setStopped(true, time); }

void ParticleNode::resumeAt(double time) { _playback->currentTimeline()->setStopped(false, time); }

bool ParticleNode::getSpawnsOnly() const { return getSimulation().getSpawnsOnly(); }

double ParticleNode::getHistoryLength() const { return getSimulation().getHistoryLength(); }

void ParticleNode::setPriority(double priority) {
    if (priority >= 0.0 && std::isfinite(priority)) _playback->setPriority(priority);
}

double ParticleNode::getPriority() const { return _playback->priority(); }

void ParticleNode::setMemoryLimit(std::size_t bytes) { _playback->setMemoryLimit(bytes); }

std::size_t ParticleNode::getMemoryLimit() const { return getSimulation().getMemoryLimit(); }

void ParticleNode::setKeepsHits(bool keeps) { CurrentTimeline(_playback->timeline())->setKeepsHits(keeps); }

bool ParticleNode::getKeepsHits() const { return getSimulation().getKeepsHits(); }

void ParticleNode::setCollider(const std::string& name, osg::Node* geometry) {
    _playback->colliders().choose(name, geometry);
}

osg::ref_ptr<osg::Node> ParticleNode::getCollider(const std::string& name) const {
    return _playback->colliders().nodeFor(name);
}

void ParticleNode::seek(double time) {
    _playback->currentTimeline()->seek(time);
    _playback->followTimeline(true);
}

void ParticleNode::advance(double seconds) {
    const CurrentTimeline timeline = _playback->currentTimeline();
    if (seconds < 0.0) timeline->seek(timeline->time() + seconds);
    else timeline->advanceTo(timeline->time() + seconds);
    _playback->followTimeline(true);
}

void ParticleNode::setPaused(bool paused) {
    if (paused == isPaused()) return;
    _playback->currentClock().holdAt(_playback->currentTimeline()->time(), false);
    _playback->currentClock().isPaused = paused;
}

bool ParticleNode::isPaused() const { return _playback->clock().isPaused; }

void ParticleNode::setSpeed(double speed) {
    if (speed != getSpeed()) _playback->currentClock().setSpeed(speed, _playback->currentTimeline()->time());
}

double ParticleNode::getSpeed() const { return _playback->clock().speed(); }

void ParticleNode::setStartTime(std::optional<double> simulationTime) {
    if ((simulationTime && !std::isfinite(*simulationTime)) || simulationTime == getStartTime()) return;
    if (!simulationTime && getStartTime()) _playback->currentClock().holdAt(_playback->currentTimeline()->time(), true);
    _playback->currentClock().startTime = simulationTime;
}

std::optional<double> ParticleNode::getStartTime() const { return _playback->clock().startTime; }

void ParticleNode::teleport() { _playback->currentTimeline()->teleport(); }

void ParticleNode::stop() { _playback->currentTimeline()->setStopped(true); }

void ParticleNode::resume() { _playback->currentTimeline()->setStopped(false); }

bool ParticleNode::isStopped() const { return getSimulation().isStopped(); }

bool ParticleNode::isFinished() const { return getSimulation().isFinished(); }

void ParticleNode::setFinishedCallback(FinishedCallback callback) {
    _playback->finishActions().callback = std::move(callback);
}

ParticleNode::FinishedCallback ParticleNode::getFinishedCallback() const { return _playback->finishActions().callback; }

void ParticleNode::setRemovesItself(bool removes) { _playback->finishActions().removesNode = removes; }

bool ParticleNode::getRemovesItself() const { return _playback->finishActions().removesNode; }

void ParticleNode::setSleepsWhileUnseen(bool sleeps) { _playback->setSleepsWhileUnseen(sleeps); }

bool ParticleNode::getSleepsWhileUnseen() const { return _playback->sleepsWhileUnseen(); }

void ParticleNode::releaseGLObjects(osg::State* state) const {
    osg::Group::releaseGLObjects(state);
    const GpuBackend* const gpu = _playback->backendChoice().gpu();
    gl::releaseNode(state, gpu ? gpu->log() : nullptr);
}

void ParticleNode::traverse(osg::NodeVisitor& visitor) {
    // Its own drawables need no update, and a finished effect's no cull.
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR && getNumChildrenRequiringUpdateTraversal() == 0)
        return;
    if (visitor.getVisitorType() != osg::NodeVisitor::UPDATE_VISITOR) _playback->takeDueSteps();
    if (visitor.getVisitorType() == osg::NodeVisitor::CULL_VISITOR && _playback->state() == Playback::State::Finished &&
        getNumChildren() == _playback->drawables().size())
        return;
    if (visitor.getVisitorType() == osg::NodeVisitor::CULL_VISITOR) _playback->upcoming().prefetchForCull();
    if (_playback->watchesCameras() && visitor.asCullVisitor()) _playback->seenBy(*visitor.asCullVisitor());
    osg::Group::traverse(visitor);
}

osg::BoundingSphere ParticleNode::computeBound() const {
    if (!_playback) return osg::Group::computeBound();
    _playback->takeDueSteps();
    _playback->upcoming().prefetchForBound();
    const Drawables& drawables = _playback->drawables();
    const osg::BoundingSphere bound =
        getNumChildren() == drawables.size() ? drawables.bound() : osg::Group::computeBound();
    return bound.valid() ? bound : drawables.typicalBound();
}

} // namespace osgParticleLesson
