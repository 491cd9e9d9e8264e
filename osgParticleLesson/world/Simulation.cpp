#include <osgParticleLesson/Simulation.h>

#include "base/Parallel.h"
#include "cpu/CpuBackend.h"
#include "cpu/Snapshot.h"
#include "kernel/Compilation.h"
#include "model/Notation.h"
#include "world/Components.h"
#include "world/CurrentTimeline.h"

#include <osg/AnimationPath>

namespace osgParticleLesson {

namespace {

void allowSpawns(Simulation& simulation) {
    const StandardFloatMode mode;
    const Timeline& old = Timeline::of(simulation);
    if (old.compiled()->variant.spawns) return;
    const double time = old.time();
    const std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::variantOf(old.compiled(), {true, false});
    Timeline::replace(simulation, compiled, std::make_unique<CpuBackend>(*compiled));
    Timeline::of(simulation).resumeAt(time, 1.0, nullptr);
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
    const std::shared_ptr<const CompiledEffect> compiled = Compilation::of(effect)->compiled();
    _timeline = std::make_unique<Timeline>(compiled, std::make_unique<CpuBackend>(*compiled));
}

Simulation::~Simulation() = default;

void Simulation::setMaxThreads(unsigned int threads) { parallel::setMaxThreads(threads); }

unsigned int Simulation::getMaxThreads() { return static_cast<unsigned int>(parallel::threadCount()); }

Diagnostics Simulation::getDiagnostics() const {
    const CurrentTimeline timeline(*_timeline);
    Diagnostics diagnostics = timeline->compiled()->diagnostics;
    for (Diagnostic& each : timeline->colliders().diagnose(*timeline->compiled()))
        diagnostics.push_back(std::move(each));
    timeline->backend().diagnose(*timeline, diagnostics);
    return diagnostics;
}

void Simulation::setMemoryLimit(std::size_t bytes) { CurrentTimeline(*_timeline)->setMemoryLimit(bytes); }

std::size_t Simulation::getMemoryLimit() const { return _timeline->settings().memoryLimit; }

void Simulation::setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld) {
    CurrentTimeline(*_timeline)->colliders().set(name, geometry ? TriangleTree::of(*geometry) : nullptr, localToWorld);
}

bool Simulation::hasCollider(const std::string& name) const { return _timeline->colliders().has(name); }

std::uint64_t Simulation::getHitCount() const { return CurrentTimeline(*_timeline)->backend().totals().hits; }

void Simulation::setKeepsHits(bool keeps) { CurrentTimeline(*_timeline)->setKeepsHits(keeps); }

bool Simulation::getKeepsHits() const { return _timeline->settings().keepsHits; }

const std::vector<Hit>& Simulation::getHits() const { return CurrentTimeline(*_timeline)->backend().hits(); }

void Simulation::setSeed(std::uint32_t seed) { CurrentTimeline(*_timeline)->setSeed(seed); }

std::uint32_t Simulation::getSeed() const { return CurrentTimeline(*_timeline)->seed(); }

bool Simulation::setParameter(const std::string& name, double value) {
    return CurrentTimeline(*_timeline)->setParameter(name, value);
}

std::optional<double> Simulation::getParameter(const std::string& name) const { return _timeline->parameter(name); }

bool Simulation::trigger(const std::string& action) { return CurrentTimeline(*_timeline)->trigger(action); }

void Simulation::setPlacement(const osg::Matrixd& localToWorld) {
    CurrentTimeline(*_timeline)->setPlacement(localToWorld);
}

osg::Matrixd Simulation::getPlacement() const { return CurrentTimeline(*_timeline)->givenPlacement(); }

void Simulation::teleport() { CurrentTimeline(*_timeline)->teleport(); }

void Simulation::setWind(const osg::Vec3d& wind) {
    const CurrentTimeline timeline(*_timeline);
    Conditions conditions = timeline->givenConditions();
    if (isUsableWind(wind)) conditions.wind = wind;
    timeline->setConditions(conditions);
}

osg::Vec3d Simulation::getWind() const { return CurrentTimeline(*_timeline)->givenConditions().wind; }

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
    allowSpawns(*this);
    return CurrentTimeline(*_timeline)->spawn(point);
}

void Simulation::setSpawnsOnly(bool only) {
    if (only) allowSpawns(*this);
    CurrentTimeline(*_timeline)->setSpawnsOnly(only);
}

void Simulation::setHistoryLength(double seconds) { CurrentTimeline(*_timeline)->setHistoryLength(seconds); }

void Simulation::setPlacementFunction(PlacementFunction function) {
    CurrentTimeline(*_timeline)->setPlacementFunction(std::move(function));
}

PlacementFunction Simulation::getPlacementFunction() const { return _timeline->placementFunction(); }

bool Simulation::setParameterAt(double time, const std::string& name, double value) {
    return CurrentTimeline(*_timeline)->setParameter(name, value, time);
}

bool Simulation::triggerAt(double time, const std::string& action) {
    return CurrentTimeline(*_timeline)->trigger(action, time);
}

bool Simulation::spawnAt(double time, const SpawnPoint& point) {
    allowSpawns(*this);
    return CurrentTimeline(*_timeline)->spawn(point, time);
}

void Simulation::stopAt(double time) { CurrentTimeline(*_timeline)->setStopped(true, time); }

void Simulation::resumeAt(double time) { CurrentTimeline(*_timeline)->setStopped(false, time); }

bool Simulation::getSpawnsOnly() const { return _timeline->settings().spawnsOnly; }

double Simulation::getHistoryLength() const { return _timeline->settings().historyLength; }

void Simulation::stop() { CurrentTimeline(*_timeline)->setStopped(true); }

void Simulation::resume() { CurrentTimeline(*_timeline)->setStopped(false); }

bool Simulation::isStopped() const { return CurrentTimeline(*_timeline)->isStopped(); }

bool Simulation::isFinished() const { return CurrentTimeline(*_timeline)->isFinished(); }

void Simulation::advanceTo(double time) { CurrentTimeline(*_timeline)->advanceTo(time); }

void Simulation::seek(double time) { CurrentTimeline(*_timeline)->seek(time); }

bool Simulation::isExact() const { return CurrentTimeline(*_timeline)->isExact(); }

double Simulation::getTime() const { return CurrentTimeline(*_timeline)->time(); }

std::size_t Simulation::getCount() const { return CurrentTimeline(*_timeline)->backend().count(); }

std::vector<EmitterStatus> Simulation::getEmitterStatuses() const {
    const CurrentTimeline timeline(*_timeline);
    std::vector<EmitterStatus> statuses;
    for (std::size_t emitter = 0; emitter < timeline->compiled()->emitters.size(); ++emitter)
        statuses.push_back({timeline->backend().countOf(emitter), timeline->hasLatelyOverflowed(emitter)});
    return statuses;
}

std::uint64_t Simulation::getBornCount() const { return CurrentTimeline(*_timeline)->born(); }

std::uint64_t Simulation::getHash() const { return hashParticles(*CurrentTimeline(*_timeline)); }

std::vector<Particle> Simulation::getParticles() const { return copyParticles(*CurrentTimeline(*_timeline)); }

} // namespace osgParticleLesson
