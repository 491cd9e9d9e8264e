#include <osgParticleLesson/Simulation.h>

#include "base/FloatMode.h"
#include "base/Parallel.h"
#include "collision/TriangleTree.h"
#include "cpu/CpuBackend.h"
#include "cpu/Snapshot.h"
#include "kernel/Compilation.h"
#include "model/Notation.h"
#include "sim/Timeline.h"
#include "sim/TimelineOwner.h"
#include "world/Components.h"

#include <osg/AnimationPath>

namespace osgParticleLesson {

namespace {

/// The one instance of a Simulation that is in no scene. Its back end has pools of its own.
class LoneInstance final : public TimelineOwner {
public:
    explicit LoneInstance(const std::shared_ptr<const CompiledEffect>& compiled)
        : _timeline(compiled, std::make_unique<CpuBackend>(*compiled)) {}

    Timeline& timeline() override { return _timeline; }

private:
    Timeline _timeline;
};

/// A timeline, for the length of one call by a host. Any steps that its node has deferred are taken first, and the
/// thread has the StandardFloatMode meanwhile.
class CurrentTimeline {
public:
    explicit CurrentTimeline(TimelineOwner& owner) : _timeline(owner.timeline()) { owner.takeDueSteps(); }

    Timeline* operator->() const { return &_timeline; }
    Timeline& operator*() const { return _timeline; }

private:
    StandardFloatMode _mode;
    Timeline& _timeline;
};

void allowSpawns(Timeline& timeline) {
    const StandardFloatMode mode;
    if (timeline.compiled()->variant.spawns) return;
    const double time = timeline.time();
    const std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::variantOf(timeline.compiled(), {true});
    timeline.replace(compiled, std::make_unique<CpuBackend>(*compiled));
    timeline.resumeAt(time, 1.0, nullptr);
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

Simulation::Simulation(std::unique_ptr<TimelineOwner>& owner) : _owner(std::move(owner)) {}

Simulation::~Simulation() = default;

void Simulation::setMaxThreads(unsigned int threads) { parallel::setMaxThreads(threads); }

unsigned int Simulation::getMaxThreads() { return static_cast<unsigned int>(parallel::threadCount()); }

Diagnostics Simulation::getDiagnostics() const {
    const CurrentTimeline timeline(*_owner);
    Diagnostics diagnostics = timeline->compiled()->diagnostics;
    for (Diagnostic& each : timeline->colliders().diagnose(*timeline->compiled()))
        diagnostics.push_back(std::move(each));
    timeline->backend().diagnose(*timeline, diagnostics);
    return diagnostics;
}

void Simulation::setMemoryLimit(std::size_t bytes) { CurrentTimeline(*_owner)->setMemoryLimit(bytes); }

std::size_t Simulation::getMemoryLimit() const { return _owner->timeline().settings().memoryLimit; }

void Simulation::setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld) {
    CurrentTimeline(*_owner)->colliders().set(name, geometry ? TriangleTree::of(*geometry) : nullptr, localToWorld);
}

bool Simulation::hasCollider(const std::string& name) const { return _owner->timeline().colliders().has(name); }

std::uint64_t Simulation::getHitCount() const { return CurrentTimeline(*_owner)->backend().totals().hits; }

void Simulation::setKeepsHits(bool keeps) { CurrentTimeline(*_owner)->setKeepsHits(keeps); }

bool Simulation::getKeepsHits() const { return _owner->timeline().settings().keepsHits; }

const std::vector<Hit>& Simulation::getHits() const { return CurrentTimeline(*_owner)->backend().hits(); }

void Simulation::setSeed(std::uint32_t seed) { CurrentTimeline(*_owner)->setSeed(seed); }

std::uint32_t Simulation::getSeed() const { return CurrentTimeline(*_owner)->seed(); }

bool Simulation::setParameter(const std::string& name, double value) {
    return CurrentTimeline(*_owner)->setParameter(name, value);
}

std::optional<double> Simulation::getParameter(const std::string& name) const {
    return _owner->timeline().parameter(name);
}

bool Simulation::trigger(const std::string& action) { return CurrentTimeline(*_owner)->trigger(action); }

void Simulation::setPlacement(const osg::Matrixd& localToWorld) {
    CurrentTimeline(*_owner)->setPlacement(localToWorld);
}

osg::Matrixd Simulation::getPlacement() const { return CurrentTimeline(*_owner)->givenPlacement(); }

void Simulation::teleport() { CurrentTimeline(*_owner)->teleport(); }

void Simulation::setWind(const osg::Vec3d& wind) {
    const CurrentTimeline timeline(*_owner);
    Conditions conditions = timeline->givenConditions();
    if (isUsableWind(wind)) conditions.wind = wind;
    timeline->setConditions(conditions);
}

osg::Vec3d Simulation::getWind() const { return CurrentTimeline(*_owner)->givenConditions().wind; }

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
    allowSpawns(_owner->timeline());
    return CurrentTimeline(*_owner)->spawn(point);
}

void Simulation::setSpawnsOnly(bool only) {
    if (only) allowSpawns(_owner->timeline());
    CurrentTimeline(*_owner)->setSpawnsOnly(only);
}

void Simulation::setHistoryLength(double seconds) { CurrentTimeline(*_owner)->setHistoryLength(seconds); }

void Simulation::setPlacementFunction(PlacementFunction function) {
    CurrentTimeline(*_owner)->setPlacementFunction(std::move(function));
}

PlacementFunction Simulation::getPlacementFunction() const { return _owner->timeline().placementFunction(); }

bool Simulation::setParameterAt(double time, const std::string& name, double value) {
    return CurrentTimeline(*_owner)->setParameter(name, value, time);
}

bool Simulation::triggerAt(double time, const std::string& action) {
    return CurrentTimeline(*_owner)->trigger(action, time);
}

bool Simulation::spawnAt(double time, const SpawnPoint& point) {
    allowSpawns(_owner->timeline());
    return CurrentTimeline(*_owner)->spawn(point, time);
}

void Simulation::stopAt(double time) { CurrentTimeline(*_owner)->setStopped(true, time); }

void Simulation::resumeAt(double time) { CurrentTimeline(*_owner)->setStopped(false, time); }

bool Simulation::getSpawnsOnly() const { return _owner->timeline().settings().spawnsOnly; }

double Simulation::getHistoryLength() const { return _owner->timeline().settings().historyLength; }

void Simulation::stop() { CurrentTimeline(*_owner)->setStopped(true); }

void Simulation::resume() { CurrentTimeline(*_owner)->setStopped(false); }

bool Simulation::isStopped() const { return CurrentTimeline(*_owner)->isStopped(); }

bool Simulation::isFinished() const { return CurrentTimeline(*_owner)->isFinished(); }

void Simulation::advanceTo(double time) { CurrentTimeline(*_owner)->advanceTo(time); }

void Simulation::seek(double time) { CurrentTimeline(*_owner)->seek(time); }

bool Simulation::isExact() const { return CurrentTimeline(*_owner)->isExact(); }

double Simulation::getTime() const { return CurrentTimeline(*_owner)->time(); }

std::size_t Simulation::getCount() const { return CurrentTimeline(*_owner)->backend().count(); }

std::vector<EmitterStatus> Simulation::getEmitterStatuses() const {
    const CurrentTimeline timeline(*_owner);
    std::vector<EmitterStatus> statuses;
    for (std::size_t emitter = 0; emitter < timeline->compiled()->emitters.size(); ++emitter)
        statuses.push_back({timeline->backend().countOf(emitter), timeline->hasLatelyOverflowed(emitter)});
    return statuses;
}

std::uint64_t Simulation::getBornCount() const { return CurrentTimeline(*_owner)->born(); }

std::uint64_t Simulation::getHash() const { return hashParticles(*CurrentTimeline(*_owner)); }

std::vector<Particle> Simulation::getParticles() const { return copyParticles(*CurrentTimeline(*_owner)); }

} // namespace osgParticleLesson
