#include <osgParticleLesson/Simulation.h>

#include "cpu/CpuBackend.h"
#include "cpu/Parallel.h"
#include "cpu/Snapshot.h"
#include "model/Text.h"

namespace osgParticleLesson {

Simulation::Simulation(const Effect* effect) {
    const std::shared_ptr<const CompiledEffect> compiled = CompiledEffect::of(effect);
    _timeline = std::make_unique<Timeline>(compiled, std::make_unique<CpuBackend>(*compiled));
}

Simulation::~Simulation() = default;

void Simulation::setMaxThreads(unsigned int threads) { parallel::setMaxThreads(threads); }

Diagnostics Simulation::getDiagnostics() const {
    Diagnostics diagnostics = _timeline->compiled()->diagnostics;
    for (Diagnostic& each : _timeline->colliders().diagnose(*_timeline->compiled()))
        diagnostics.push_back(std::move(each));
    _timeline->backend().diagnose(diagnostics);
    return diagnostics;
}

void Simulation::setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld) {
    _timeline->colliders().set(name, geometry ? TriangleTree::of(*geometry) : nullptr, localToWorld);
}

std::uint64_t Simulation::getHitCount() const { return _timeline->backend().totals().hits; }

void Simulation::setKeepsHits(bool keeps) { _timeline->setKeepsHits(keeps); }

const std::vector<Hit>& Simulation::getHits() const { return _timeline->backend().hits(); }

void Simulation::setSeed(std::uint32_t seed) { _timeline->setSeed(seed); }

std::uint32_t Simulation::getSeed() const { return _timeline->seed(); }

bool Simulation::setParameter(const std::string& name, double value) { return _timeline->setParameter(name, value); }

std::optional<double> Simulation::getParameter(const std::string& name) const {
    const int index = indexOfName(_timeline->compiled()->parameters, name);
    return index < 0 ? std::nullopt : std::optional(_timeline->parameters()[index]);
}

bool Simulation::trigger(const std::string& action) { return _timeline->trigger(action); }

void Simulation::setPlacement(const osg::Matrixd& localToWorld) { _timeline->setPlacement(localToWorld); }

void Simulation::teleport() { _timeline->teleport(); }

void Simulation::setWind(const osg::Vec3d& wind) {
    Conditions conditions = _timeline->conditions();
    if (isUsableWind(wind)) conditions.wind = wind;
    _timeline->setConditions(conditions);
}

void Simulation::stop() { _timeline->setStopped(true); }

void Simulation::resume() { _timeline->setStopped(false); }

bool Simulation::isStopped() const { return _timeline->isStopped(); }

bool Simulation::isFinished() const { return _timeline->isFinished(); }

void Simulation::advanceTo(double time) { _timeline->advanceTo(time); }

void Simulation::seek(double time) { _timeline->seek(time); }

bool Simulation::isExact() const { return _timeline->isExact(); }

double Simulation::getTime() const { return _timeline->time(); }

std::size_t Simulation::getCount() const { return _timeline->backend().count(); }

std::uint64_t Simulation::getBornCount() const { return _timeline->born(); }

std::uint64_t Simulation::getHash() const { return hashParticles(*_timeline); }

std::vector<Particle> Simulation::getParticles() const { return copyParticles(*_timeline); }

} // namespace osgParticleLesson
