#include <osgParticleLesson/Simulation.h>

#include "cpu/Parallel.h"
#include "cpu/Snapshot.h"
#include "model/Text.h"

namespace osgParticleLesson {

Simulation::Simulation(const Effect* effect) : _engine(std::make_unique<Engine>(Program::of(effect))) {}

Simulation::~Simulation() = default;

void Simulation::setMaxThreads(unsigned int threads) { parallel::setMaxThreads(threads); }

Diagnostics Simulation::getDiagnostics() const {
    Diagnostics diagnostics = _engine->program()->diagnostics;
    for (Diagnostic& each : _engine->colliders().diagnose(*_engine->program())) diagnostics.push_back(std::move(each));
    for (std::size_t index = 0; index < _engine->emitters().size(); ++index)
        if (_engine->emitters()[index].census.hasOverflowed())
            diagnostics.push_back(
                {Diagnostic::Severity::Warning,
                 "emitter " + std::to_string(index + 1) +
                     " has had more births within one life than its capacity, so the GPU may have dropped some",
                 {},
                 0});
    return diagnostics;
}

void Simulation::setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld) {
    _engine->colliders().set(name, geometry ? TriangleTree::of(*geometry) : nullptr, localToWorld);
}

std::uint64_t Simulation::getHitCount() const { return _engine->collisions(); }

void Simulation::setKeepsHits(bool keeps) { _engine->keepHits(keeps); }

const std::vector<Hit>& Simulation::getHits() const { return _engine->hits(); }

void Simulation::setSeed(std::uint32_t seed) { _engine->setSeed(seed); }

std::uint32_t Simulation::getSeed() const { return _engine->seed(); }

bool Simulation::setParameter(const std::string& name, double value) { return _engine->setParameter(name, value); }

std::optional<double> Simulation::getParameter(const std::string& name) const {
    const int index = indexOfName(_engine->program()->parameters, name);
    return index < 0 ? std::nullopt : std::optional(_engine->parameters()[index]);
}

bool Simulation::trigger(const std::string& action) { return _engine->trigger(action); }

void Simulation::setPlacement(const osg::Matrixd& localToWorld) { _engine->setPlacement(localToWorld); }

void Simulation::teleport() { _engine->teleport(); }

void Simulation::setWind(const osg::Vec3d& wind) {
    Conditions conditions = _engine->conditions();
    if (isUsableWind(wind)) conditions.wind = wind;
    _engine->setConditions(conditions);
}

void Simulation::stop() { _engine->setStopped(true); }

void Simulation::resume() { _engine->setStopped(false); }

bool Simulation::isStopped() const { return _engine->isStopped(); }

bool Simulation::isFinished() const { return _engine->isFinished(); }

void Simulation::advanceTo(double time) { _engine->advanceTo(time); }

void Simulation::seek(double time) { _engine->seek(time); }

bool Simulation::isExact() const { return _engine->isExact(); }

double Simulation::getTime() const { return _engine->time(); }

std::size_t Simulation::getCount() const { return _engine->count(); }

std::uint64_t Simulation::getBornCount() const { return _engine->born(); }

std::uint64_t Simulation::getHash() const { return hashParticles(*_engine); }

std::vector<Particle> Simulation::getParticles() const { return copyParticles(*_engine); }

} // namespace osgParticleLesson
