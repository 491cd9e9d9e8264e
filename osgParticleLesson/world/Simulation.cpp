#include <osgParticleLesson/Simulation.h>

#include "base/FloatMode.h"
#include "base/Parallel.h"
#include "collision/TriangleTree.h"
#include "cpu/CpuBackend.h"
#include "cpu/Snapshot.h"
#include "formula/Notation.h"
#include "kernel/Compilation.h"
#include "sim/replay/Player.h"
#include "sim/replay/PlayerOwner.h"
#include "world/Components.h"

#include <osg/AnimationPath>

namespace osgParticleLesson {

namespace {

/// The one instance of a Simulation that is in no scene. Its back end has pools of its own.
class LoneInstance final : public PlayerOwner {
public:
    explicit LoneInstance(const std::shared_ptr<const CompiledEffect>& compiled)
        : _player(compiled, std::make_unique<CpuBackend>(*compiled)) {}

    Player& player() override { return _player; }

private:
    Player _player;
};

/// A player, for the length of one call by a host. Any steps that its node has deferred are taken first, and the
/// thread has the StandardFloatMode meanwhile.
class CurrentPlayer {
public:
    explicit CurrentPlayer(PlayerOwner& owner) : _player(owner.player()) { owner.takeDueSteps(); }

    Player* operator->() const { return &_player; }

private:
    StandardFloatMode _mode;
    Player& _player;
};

void allowSpawns(Player& player) {
    const StandardFloatMode mode;
    if (player.compiled()->variant.spawns) return;
    const double time = player.time();
    const std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::variantOf(player.compiled(), {true});
    player.replace(compiled, std::make_unique<CpuBackend>(*compiled));
    player.rebuildTo(time, 1.0, nullptr);
}

} // namespace

PlacementFunction followPath(const osg::AnimationPath& path, double startTime) {
    return [held = osg::ref_ptr(&path), startTime](double time) {
        osg::Matrixd placement;
        held->getMatrix(startTime + time, placement);
        return placement;
    };
}

Simulation::Simulation(const Effect* effect) {
    const StandardFloatMode mode;
    _owner = std::make_unique<LoneInstance>(Compilation::of(effect)->compiled());
}

Simulation::Simulation(std::unique_ptr<PlayerOwner>& owner) : _owner(std::move(owner)) {}

Simulation::~Simulation() = default;

void Simulation::setMaxThreads(unsigned int threads) { parallel::setMaxThreads(threads); }

unsigned int Simulation::getMaxThreads() { return static_cast<unsigned int>(parallel::threadCount()); }

Diagnostics Simulation::getDiagnostics() const {
    const CurrentPlayer player(*_owner);
    Diagnostics diagnostics = player->compiled()->diagnostics;
    for (Diagnostic& each : player->colliders().diagnose(*player->compiled())) diagnostics.push_back(std::move(each));
    player->timeline().backend().diagnose(player->timeline(), diagnostics);
    return diagnostics;
}

void Simulation::setMemoryLimit(std::size_t bytes) { CurrentPlayer(*_owner)->setMemoryLimit(bytes); }

std::size_t Simulation::getMemoryLimit() const { return _owner->player().settings().memoryLimit; }

void Simulation::setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld) {
    CurrentPlayer(*_owner)->colliders().set(name, geometry ? TriangleTree::of(*geometry) : nullptr, localToWorld);
}

bool Simulation::hasCollider(const std::string& name) const { return _owner->player().colliders().has(name); }

std::uint64_t Simulation::getHitCount() const { return CurrentPlayer(*_owner)->timeline().backend().totals().hits; }

void Simulation::setKeepsHits(bool keeps) { CurrentPlayer(*_owner)->setKeepsHits(keeps); }

bool Simulation::getKeepsHits() const { return _owner->player().settings().keepsHits; }

/// Only a host that reads the hits pays for finding what they struck.
const std::vector<Hit>& Simulation::getHits() const {
    const CurrentPlayer player(*_owner);
    Backend& backend = player->timeline().backend();
    std::vector<Hit>& hits = backend.hits();
    for (; backend.describedHits < hits.size(); ++backend.describedHits) {
        Hit& hit = hits[backend.describedHits];
        const Module& module = *player->compiled()->emitters[hit.emitter].config->getModules()[hit.module];
        const bool isMesh = module.getType() == "MeshCollider";
        hit.collider = isMesh && module.getName().empty() ? module.get("node").text : module.getName();
        if (isMesh || module.getType() == "GroundCollider")
            _owner->trace(hit, isMesh ? module.get("node").text : sceneryName);
    }
    return hits;
}

void Simulation::setSeed(std::uint32_t seed) { CurrentPlayer(*_owner)->setSeed(seed); }

std::uint32_t Simulation::getSeed() const { return CurrentPlayer(*_owner)->seed(); }

bool Simulation::setParameter(const std::string& name, double value) {
    return CurrentPlayer(*_owner)->setParameter(name, value);
}

std::optional<double> Simulation::getParameter(const std::string& name) const {
    return _owner->player().parameter(name);
}

bool Simulation::trigger(const std::string& action) { return CurrentPlayer(*_owner)->trigger(action); }

void Simulation::setPlacement(const osg::Matrixd& localToWorld) { CurrentPlayer(*_owner)->setPlacement(localToWorld); }

osg::Matrixd Simulation::getPlacement() const { return CurrentPlayer(*_owner)->givenPlacement(); }

void Simulation::teleport() { CurrentPlayer(*_owner)->teleport(); }

void Simulation::setWind(const osg::Vec3d& wind) {
    const CurrentPlayer player(*_owner);
    Conditions conditions = player->givenConditions();
    if (isUsableWind(wind)) conditions.wind = wind;
    player->setConditions(conditions);
}

void Simulation::setWindField(const WindField* field) {
    const CurrentPlayer player(*_owner);
    Conditions conditions = player->givenConditions();
    conditions.windField = field ? PlacedWind::of(*field) : nullptr;
    player->setConditions(conditions);
}

osg::Vec3d Simulation::getWind() const { return CurrentPlayer(*_owner)->givenConditions().wind; }

bool Simulation::setVectorParameter(const std::string& name, const osg::Vec3d& value) {
    return setComponents(*this, name, vectorComponents, value);
}

std::optional<osg::Vec3d> Simulation::getVectorParameter(const std::string& name) const {
    return getComponents<osg::Vec3d>(*this, name, vectorComponents);
}

bool Simulation::setColorParameter(const std::string& name, const osg::Vec4f& value) {
    return setComponents(*this, name, colorComponents, value);
}

std::optional<osg::Vec4f> Simulation::getColorParameter(const std::string& name) const {
    return getComponents<osg::Vec4f>(*this, name, colorComponents);
}

bool Simulation::spawn(const SpawnPoint& point) {
    allowSpawns(_owner->player());
    return CurrentPlayer(*_owner)->spawn(point);
}

void Simulation::setSpawnsOnly(bool only) {
    if (only) allowSpawns(_owner->player());
    CurrentPlayer(*_owner)->setSpawnsOnly(only);
}

void Simulation::setHistoryLength(double seconds) { CurrentPlayer(*_owner)->setHistoryLength(seconds); }

void Simulation::setPlacementFunction(PlacementFunction function) {
    CurrentPlayer(*_owner)->setPlacementFunction(std::move(function));
}

PlacementFunction Simulation::getPlacementFunction() const { return _owner->player().placementFunction(); }

bool Simulation::setParameterAt(double time, const std::string& name, double value) {
    return CurrentPlayer(*_owner)->setParameter(name, value, time);
}

bool Simulation::triggerAt(double time, const std::string& action) {
    return CurrentPlayer(*_owner)->trigger(action, time);
}

bool Simulation::spawnAt(double time, const SpawnPoint& point) {
    allowSpawns(_owner->player());
    return CurrentPlayer(*_owner)->spawn(point, time);
}

void Simulation::setWindAt(double time, const osg::Vec3d& wind) { CurrentPlayer(*_owner)->setWindAt(time, wind); }

void Simulation::stopAt(double time) { CurrentPlayer(*_owner)->setStopped(true, time); }

void Simulation::resumeAt(double time) { CurrentPlayer(*_owner)->setStopped(false, time); }

bool Simulation::getSpawnsOnly() const { return _owner->player().settings().spawnsOnly; }

double Simulation::getHistoryLength() const { return _owner->player().settings().historyLength; }

void Simulation::stop() { CurrentPlayer(*_owner)->setStopped(true); }

void Simulation::resume() { CurrentPlayer(*_owner)->setStopped(false); }

bool Simulation::isStopped() const { return CurrentPlayer(*_owner)->isStopped(); }

bool Simulation::isFinished() const { return CurrentPlayer(*_owner)->isFinished(); }

void Simulation::advanceTo(double time) { CurrentPlayer(*_owner)->advanceTo(time); }

void Simulation::seek(double time) { CurrentPlayer(*_owner)->seek(time); }

bool Simulation::isExact() const { return CurrentPlayer(*_owner)->isExact(); }

double Simulation::getTime() const { return CurrentPlayer(*_owner)->time(); }

std::size_t Simulation::getCount() const { return CurrentPlayer(*_owner)->timeline().backend().count(); }

std::vector<EmitterStatus> Simulation::getEmitterStatuses() const {
    const CurrentPlayer player(*_owner);
    std::vector<EmitterStatus> statuses;
    const Timeline& timeline = player->timeline();
    const MarkKeeper* const marks = timeline.present().marks;
    for (std::size_t emitter = 0; emitter < player->compiled()->emitters.size(); ++emitter)
        statuses.push_back({timeline.backend().countOf(emitter) + (marks ? marks->countOf(emitter) : 0),
                            timeline.hasLatelyOverflowed(emitter), player->compiled()->emitters[emitter].world});
    return statuses;
}

std::uint64_t Simulation::getBornCount() const { return CurrentPlayer(*_owner)->timeline().born(); }

std::uint64_t Simulation::getHash() const { return hashParticles(CurrentPlayer(*_owner)->timeline()); }

std::vector<Particle> Simulation::getParticles() const { return copyParticles(CurrentPlayer(*_owner)->timeline()); }

} // namespace osgParticleLesson
