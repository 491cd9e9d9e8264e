#include <osgParticleLesson/ParticleNode.h>

#include "formula/Notation.h"
#include "gl/ContextObjects.h"
#include "scene/NodeHandle.h"
#include "scene/UpdateCallback.h"
#include "world/Components.h"

#include <cmath>

#include <osgUtil/GLObjectsVisitor>

namespace osgParticleLesson {
namespace {

/// GLObjectsVisitor applies later uniforms to the last program that it met. Our drawables' is a placeholder, which is
/// never linked.
struct CompilerAccess : osgUtil::GLObjectsVisitor {
    static void visitChildren(osgUtil::GLObjectsVisitor& visitor, osg::Group& group) {
        osg::ref_ptr<osg::Program>& last = visitor.*(&CompilerAccess::_lastCompiledProgram);
        const osg::ref_ptr<osg::Program> hosts = last;
        for (unsigned int index = 0; index < group.getNumChildren(); ++index) {
            group.getChild(index)->accept(visitor);
            last = hosts;
        }
    }
};

} // namespace

namespace {

using Change = NodeHandle::Change;

/// Gives each instance's player a command. Returns its answer, which is the same for all, or true if it has none.
template <typename Give> bool tell(NodeHandle& handle, Change change, const Give& give) {
    bool answer = true;
    handle.command(change, [&](Instance& each) {
        if constexpr (std::is_void_v<decltype(give(each.player()))>) give(each.player());
        else answer = give(each.player());
    });
    return answer;
}

} // namespace

ParticleNode::ParticleNode(Effect* effect) : _handle(std::make_unique<NodeHandle>(*this, effect)) {
    ensureUpdateCallback(*this);

    // Updates must reach it even if the host removes its callbacks.
    setNumChildrenRequiringUpdateTraversal(getNumChildrenRequiringUpdateTraversal() + 1);
}

ParticleNode::ParticleNode(const ParticleNode& other, const osg::CopyOp& copyop) : osg::Group(other, copyop) {
    for (unsigned int index = getNumChildren(); index-- > 0;)
        if (dynamic_cast<ParticleDrawable*>(getChild(index))) removeChildren(index, 1);
    setNumChildrenRequiringUpdateTraversal(getNumChildrenRequiringUpdateTraversal() + 1);
    _handle = std::make_unique<NodeHandle>(
        *this, static_cast<Effect*>(copyop(static_cast<const osg::Object*>(other.getEffect()))));
    Settings settings = other._handle->first().player().settings();
    settings.firstPlaceHash.reset();
    tell(*_handle, Change::Setting, [&](Player& player) { player.setSettings(settings); });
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
    for (const auto& [name, link] : other._handle->chosenColliders())
        _handle->sites().first().colliders(*this).restoreChoice(name, link);
    if (other.isStopped()) stop();
    setEventCallback(copyop(other.getEventCallback()));
    ensureUpdateCallback(*this);
}

ParticleNode::~ParticleNode() = default;

void ParticleNode::setEffect(Effect* effect) { _handle->setEffect(effect); }

Effect* ParticleNode::getEffect() { return _handle->effect(); }

const Effect* ParticleNode::getEffect() const { return _handle->effect(); }

Diagnostics ParticleNode::getDiagnostics() const { return _handle->diagnose(); }

void ParticleNode::setBackend(Backend backend) { _handle->setBackend(backend); }

ParticleNode::Backend ParticleNode::getBackend() const { return _handle->backendChoice().requested(); }

bool ParticleNode::isOnGpu() const { return _handle->backendChoice().isOnGpu(); }

bool ParticleNode::readBack(osg::GraphicsContext& context) { return _handle->readBack(context); }

const Simulation& ParticleNode::getSimulation() const { return _handle->simulation(); }

void ParticleNode::setSeed(std::uint32_t seed) { _handle->setSeed(seed); }

std::uint32_t ParticleNode::getSeed() const { return getSimulation().getSeed(); }

bool ParticleNode::setParameter(const std::string& name, double value) {
    // Hosts set parameters in every frame, so an unchanged value must not wake the node.
    const slabs::Vector<std::unique_ptr<Site>>& sites = _handle->sites().all();
    const auto hasValue = [&](const std::unique_ptr<Site>& site) {
        const Player& player = site->instance.player();
        return player.parameter(name) == value;
    };
    if (!std::all_of(sites.begin(), sites.end(), hasValue))
        return tell(*_handle, Change::Setting, [&](Player& player) { return player.setParameter(name, value); });
    for (const std::unique_ptr<Site>& site : sites) site->instance.player().keepParameter(name, value);
    return true;
}

std::optional<double> ParticleNode::getParameter(const std::string& name) const {
    return getSimulation().getParameter(name);
}

bool ParticleNode::trigger(const std::string& action) {
    return tell(*_handle, Change::Event, [&](Player& player) { return player.trigger(action); });
}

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

bool ParticleNode::spawn(const SpawnPoint& point) { return _handle->spawn(point, {}); }

bool ParticleNode::setParticles(const std::string& emitter, const std::vector<SuppliedParticle>& particles) {
    return _handle->supply(emitter, particles, {});
}

bool ParticleNode::setParticlesAt(double time, const std::string& emitter,
                                  const std::vector<SuppliedParticle>& particles) {
    return std::isfinite(time) && _handle->supply(emitter, particles, time);
}

void ParticleNode::setSpawnsOnly(bool only) {
    if (only) _handle->allowSpawns();
    tell(*_handle, Change::Setting, [&](Player& player) { player.setSpawnsOnly(only); });
}

void ParticleNode::setHistoryLength(double seconds) {
    tell(*_handle, Change::Setting, [&](Player& player) { player.setHistoryLength(seconds); });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is public
void ParticleNode::setPlacementFunction(PlacementFunction function) { _handle->setPlacementFunction(function); }

PlacementFunction ParticleNode::getPlacementFunction() const { return getSimulation().getPlacementFunction(); }

bool ParticleNode::setParameterAt(double time, const std::string& name, double value) {
    return tell(*_handle, Change::Event, [&](Player& player) { return player.setParameter(name, value, time); });
}

bool ParticleNode::triggerAt(double time, const std::string& action) {
    return tell(*_handle, Change::Event, [&](Player& player) { return player.trigger(action, time); });
}

bool ParticleNode::spawnAt(double time, const SpawnPoint& point) { return _handle->spawn(point, time); }

void ParticleNode::setWindAt(double time, const osg::Vec3d& wind) {
    tell(*_handle, Change::Event, [&](Player& player) { player.setWindAt(time, wind); });
}

void ParticleNode::stopAt(double time) {
    tell(*_handle, Change::Event, [&](Player& player) { player.setStopped(true, time); });
}

void ParticleNode::resumeAt(double time) {
    tell(*_handle, Change::Event, [&](Player& player) { player.setStopped(false, time); });
}

bool ParticleNode::getSpawnsOnly() const { return getSimulation().getSpawnsOnly(); }

double ParticleNode::getHistoryLength() const { return getSimulation().getHistoryLength(); }

void ParticleNode::setPriority(double priority) {
    if (priority >= 0.0 && std::isfinite(priority)) _handle->priority = priority;
}

double ParticleNode::getPriority() const { return _handle->priority; }

void ParticleNode::setMemoryLimit(std::size_t bytes) { _handle->setMemoryLimit(bytes); }

std::size_t ParticleNode::getMemoryLimit() const { return getSimulation().getMemoryLimit(); }

void ParticleNode::setKeepsHits(bool keeps) {
    tell(*_handle, Change::Setting, [&](Player& player) { player.setKeepsHits(keeps); });
}

bool ParticleNode::getKeepsHits() const { return getSimulation().getKeepsHits(); }

void ParticleNode::setCollider(const std::string& name, osg::Node* geometry) {
    for (const std::unique_ptr<Site>& site : _handle->sites().all()) site->colliders(*this).choose(name, geometry);
}

osg::ref_ptr<osg::Node> ParticleNode::getCollider(const std::string& name) const {
    return _handle->sites().first().colliders(*this).nodeFor(name);
}

void ParticleNode::seek(double time) {
    _handle->command(Change::Time, [&](Instance& each) {
        each.player().seek(time);
        each.scene.wasSought = !each.player().asksForHistory();
    });
}

void ParticleNode::advance(double seconds) {
    _handle->command(Change::Time, [&](Instance& each) {
        Player& player = each.player();
        each.scene.wasSought = false;
        if (seconds < 0.0) player.seek(player.time() + seconds);
        else player.advanceTo(player.time() + seconds);
    });
}

void ParticleNode::setPaused(bool paused) {
    if (paused == isPaused()) return;
    _handle->command(Change::Setting, [&](Instance& each) { each.clock().setPaused(paused, each.player().time()); });
}

bool ParticleNode::isPaused() const { return _handle->first().clock().isPaused(); }

void ParticleNode::setSpeed(double speed) {
    if (speed == getSpeed()) return;
    _handle->command(Change::Setting, [&](Instance& each) { each.clock().setSpeed(speed, each.player().time()); });
}

double ParticleNode::getSpeed() const { return _handle->first().clock().speed(); }

void ParticleNode::setStartTime(std::optional<double> simulationTime) {
    if ((simulationTime && !std::isfinite(*simulationTime)) || simulationTime == getStartTime()) return;
    _handle->command(Change::Setting, [&](Instance& each) {
        if (simulationTime) each.clock().setStartTime(*simulationTime);
        else each.clock().holdAt(each.player().time(), true);
    });
}

std::optional<double> ParticleNode::getStartTime() const { return _handle->first().clock().startTime(); }

void ParticleNode::teleport() {
    tell(*_handle, Change::Setting, [&](Player& player) { player.teleport(); });
}

void ParticleNode::stop() {
    tell(*_handle, Change::Setting, [&](Player& player) { player.setStopped(true); });
}

void ParticleNode::resume() {
    tell(*_handle, Change::Setting, [&](Player& player) { player.setStopped(false); });
}

bool ParticleNode::isStopped() const { return getSimulation().isStopped(); }

bool ParticleNode::isFinished() const { return _handle->isFinished(); }

void ParticleNode::setFinishedCallback(FinishedCallback callback) {
    _handle->finishActions().callback = std::move(callback);
}

ParticleNode::FinishedCallback ParticleNode::getFinishedCallback() const { return _handle->finishActions().callback; }

void ParticleNode::setRemovesItself(bool removes) { _handle->finishActions().removesNode = removes; }

bool ParticleNode::getRemovesItself() const { return _handle->finishActions().removesNode; }

void ParticleNode::setSleepsWhileUnseen(bool sleeps) { _handle->setSleepsWhileUnseen(sleeps); }

bool ParticleNode::getSleepsWhileUnseen() const { return _handle->sleepsWhileUnseen(); }

void ParticleNode::releaseGLObjects(osg::State* state) const {
    osg::Group::releaseGLObjects(state);
    if (!isOnGpu()) return gl::releaseParticles(state, nullptr);
    for (const std::unique_ptr<Site>& site : _handle->sites().all())
        gl::releaseParticles(state, site->instance.gpu()->log());
}

void ParticleNode::accept(osg::NodeVisitor& visitor) {
    if (!visitor.validNodeMask(*this)) return;
    visitor.pushOntoNodePath(this);
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR && !_handle->isDrivenBy(getUpdateCallback()))
        _handle->update(visitor);
    visitor.apply(*this);
    visitor.popFromNodePath();
}

void ParticleNode::traverse(osg::NodeVisitor& visitor) {
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR) {
        // Its own drawables need no update.
        if (getNumChildrenRequiringUpdateTraversal() > 1) osg::Group::traverse(visitor);
    } else if (osgUtil::CullVisitor* const cull = visitor.asCullVisitor()) {
        _handle->cull(*cull);
    } else {
        _handle->prepareFor(visitor);
        if (auto* const compiler = dynamic_cast<osgUtil::GLObjectsVisitor*>(&visitor))
            CompilerAccess::visitChildren(*compiler, *this);
        else osg::Group::traverse(visitor);
    }
}

osg::BoundingSphere ParticleNode::computeBound() const {
    if (!_handle) return osg::Group::computeBound();
    const std::optional<osg::BoundingSphere> own = _handle->findBound();
    const osg::BoundingSphere bound = own ? *own : osg::Group::computeBound();
    return bound.valid() ? bound : _handle->first().bounds().typical();
}

} // namespace osgParticleLesson
