#include <osgParticleLesson/Simulation.h>

#include "cpu/CpuBackend.h"
#include "cpu/Parallel.h"
#include "cpu/Snapshot.h"
#include "kernel/Compilation.h"
#include "model/Text.h"
#include "scene/CurrentTimeline.h"

namespace osgParticleLesson {

Simulation::Simulation(const Effect* effect) {
    const StandardFloatMode mode;
    const std::shared_ptr<const CompiledEffect> compiled = Compilation::of(effect)->compiled();
    _timeline = std::make_unique<Timeline>(compiled, std::make_unique<CpuBackend>(*compiled));
}

Simulation::~Simulation() = default;

void Simulation::setMaxThreads(unsigned int threads) { parallel::setMaxThreads(threads); }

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

std::uint64_t Simulation::getHitCount() const { return CurrentTimeline(*_timeline)->backend().totals().hits; }

void Simulation::setKeepsHits(bool keeps) { CurrentTimeline(*_timeline)->setKeepsHits(keeps); }

const std::vector<Hit>& Simulation::getHits() const { return CurrentTimeline(*_timeline)->backend().hits(); }

void Simulation::setSeed(std::uint32_t seed) { CurrentTimeline(*_timeline)->setSeed(seed); }

std::uint32_t Simulation::getSeed() const { return CurrentTimeline(*_timeline)->seed(); }

bool Simulation::setParameter(const std::string& name, double value) {
    return CurrentTimeline(*_timeline)->setParameter(name, value);
}

std::optional<double> Simulation::getParameter(const std::string& name) const {
    const int index = indexOfName(_timeline->compiled()->parameters, name);
    return index < 0 ? std::nullopt : std::optional(_timeline->parameters()[index]);
}

bool Simulation::trigger(const std::string& action) { return CurrentTimeline(*_timeline)->trigger(action); }

void Simulation::setPlacement(const osg::Matrixd& localToWorld) {
    CurrentTimeline(*_timeline)->setPlacement(localToWorld);
}

void Simulation::teleport() { CurrentTimeline(*_timeline)->teleport(); }

void Simulation::setWind(const osg::Vec3d& wind) {
    const CurrentTimeline timeline(*_timeline);
    Conditions conditions = timeline->conditions();
    if (isUsableWind(wind)) conditions.wind = wind;
    timeline->setConditions(conditions);
}

void Simulation::stop() { CurrentTimeline(*_timeline)->setStopped(true); }

void Simulation::resume() { CurrentTimeline(*_timeline)->setStopped(false); }

bool Simulation::isStopped() const { return CurrentTimeline(*_timeline)->isStopped(); }

bool Simulation::isFinished() const { return CurrentTimeline(*_timeline)->isFinished(); }

void Simulation::advanceTo(double time) { CurrentTimeline(*_timeline)->advanceTo(time); }

void Simulation::seek(double time) { CurrentTimeline(*_timeline)->seek(time); }

bool Simulation::isExact() const { return CurrentTimeline(*_timeline)->isExact(); }

double Simulation::getTime() const { return CurrentTimeline(*_timeline)->time(); }

std::size_t Simulation::getCount() const { return CurrentTimeline(*_timeline)->backend().count(); }

std::uint64_t Simulation::getBornCount() const { return CurrentTimeline(*_timeline)->born(); }

std::uint64_t Simulation::getHash() const { return hashParticles(*CurrentTimeline(*_timeline)); }

std::vector<Particle> Simulation::getParticles() const { return copyParticles(*CurrentTimeline(*_timeline)); }

} // namespace osgParticleLesson
