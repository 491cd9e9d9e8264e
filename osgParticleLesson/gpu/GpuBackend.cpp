#include "gpu/GpuBackend.h"

#include "gpu/GpuContext.h"

namespace osgParticleLesson {

GpuBackend::GpuBackend(std::shared_ptr<const CompiledEffect> compiled, std::shared_ptr<GpuReport> report)
    : _compiled(std::move(compiled)), _log(std::make_shared<StepLog>(*_compiled)), _report(std::move(report)),
      _emitters(_compiled->emitters.size()) {}

StepLog::Steps GpuBackend::stepsOfSeek(const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame) {
    auto backend = std::make_unique<GpuBackend>(compiled, nullptr);
    const std::shared_ptr<StepLog> log = backend->_log;
    Timeline(compiled, std::move(backend)).seekTo(frame.particlesAs<GpuFrame>().seekPoint, frame.localToWorld);
    return log->read(0, log->markFrame()).value_or(StepLog::Steps());
}

void GpuBackend::restart() {
    _totals = {};
    for (Emitter& emitter : _emitters) {
        emitter.liveCount = {};
        emitter.readBack.clear();
    }
    _nextStepRestarts = true;
}

void GpuBackend::takeStep(Timeline& timeline, const Step& step) {
    if (_lifeParameters != timeline.parameters()) {
        _lifeParameters = timeline.parameters();
        for (std::size_t index = 0; index < _emitters.size(); ++index)
            _emitters[index].longestLife =
                findLife(*_compiled, _compiled->emitters[index], *_lifeParameters) / _compiled->step;
    }
    while (_copies < timeline.copies() && !_hasReachedLimit) {
        _hasReachedLimit = 2 * _copies * _compiled->derived<GpuPlan>().bytes() > timeline.settings().memoryLimit;
        if (!_hasReachedLimit) _copies *= 2;
    }
    _bound.pass(timeline, step.number);
    std::vector<std::vector<Births>> births(_emitters.size());
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Emitter& emitter = _emitters[index];
        timeline.takeBirths(index, step, births[index]);
        emitter.readBack.clear();
        emitter.liveCount.add(_compiled->emitters[index], step.number, emitter.longestLife, births[index], _copies);
        for (const Births& each : births[index]) _totals.births += each.count;
    }
    if (!_emitters.empty())
        _log->append({step.number, _nextStepRestarts, timeline.keepsHits(), timeline.schedule(0).refillsIn(step.number),
                      timeline.inputs(), step.actions, std::move(births), _copies});
    _nextStepRestarts = _hasReadBack = false;
}

void GpuBackend::fill(const Timeline& timeline, double lead, Frame& frame) {
    auto& own = frame.particlesAs<GpuFrame>();
    own.log = _log;
    own.report = _report;
    own.serial = ++_framesFilled;
    own.end = _log->markFrame();
    own.coming.assign(_emitters.size(), {});
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        timeline.previewBirths(index, lead, own.coming[index]);
    own.seekPoint = timeline.seekPoint();
}

void GpuBackend::endUpdate(const Timeline& timeline) {
    _bound.follow(timeline);
    _hits = _report->takeHits();
    _totals.hits += _hits.size();
}

bool GpuBackend::readBack(osg::State& state, const Frame& frame) {
    GpuContext& context = gl::objectsOf<GpuContext>(state);
    const Replica* const replica = context.play(state, _compiled, frame);
    if (!replica) return false;
    const std::vector<std::vector<float>> all = context.readBack(state, *replica);
    _totals = {};
    for (std::size_t index = 0; index < all.size(); ++index) {
        const int columns = _compiled->emitters[index].layout.columnCount;
        std::vector<float>& living = _emitters[index].readBack;
        living.clear();
        for (std::size_t first = 0; first < all[index].size(); first += 4 * replica->emitter(index).plan().texels) {
            const float* const slot = &all[index][first];
            _totals.births += bitsOf(slot[columns + record::Births]);
            _totals.hits += bitsOf(slot[columns + record::Hits]);
            if (slot[attribute::Age] >= 0.0F && slot[attribute::Age] != record::empty)
                living.insert(living.end(), slot, slot + columns);
        }
    }
    _hasReadBack = true;
    return true;
}

std::size_t GpuBackend::countOf(std::size_t emitter) const {
    const CompiledEmitter& compiled = _compiled->emitters[emitter];
    return _hasReadBack ? _emitters[emitter].readBack.size() / compiled.layout.columnCount
                        : std::min<std::uint64_t>(_emitters[emitter].liveCount.most(), compiled.capacity * _copies);
}

std::size_t GpuBackend::count() const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < _emitters.size(); ++index) count += countOf(index);
    return count;
}

double GpuBackend::timeToDieOut() const {
    if (count() == 0) return 0.0;
    double longest = 0.0;
    for (const CompiledEmitter& emitter : _compiled->emitters) longest = std::max(longest, findLongestLife(emitter));
    return longest + _compiled->step;
}

/// The figures for software are those of Mesa's on one core. Those for a card are a guess, since none has been
/// measured.
double GpuBackend::deferredSeconds() const {
    constexpr double passSeconds = 3e-5;
    constexpr std::size_t instructionsPerTree = 1000;
    const std::optional<GpuReport::Verdict> verdict = _report ? _report->verdict() : std::nullopt;
    const double instructionSeconds = !verdict || verdict->isSoftware ? 1.5e-9 : 3e-12;
    double seconds = 0.0;
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        const EmitterPlan& plan = _compiled->derived<GpuPlan>().emitters[index];
        const CompiledEmitter& emitter = _compiled->emitters[index];
        const std::size_t instructions =
            emitter.init.code.size() + emitter.anyUpdate.code.size() + instructionsPerTree * plan.trees.size();
        seconds += passSeconds + static_cast<double>(plan.slots * _copies * instructions) * instructionSeconds;
    }
    return seconds;
}

osg::BoundingBoxd GpuBackend::bound(const Timeline& timeline, std::size_t emitter) const {
    return _bound.of(timeline, emitter);
}

void GpuBackend::forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const {
    const std::vector<float>& living = _emitters[emitter].readBack;
    for (std::size_t first = 0; first < living.size(); first += _compiled->emitters[emitter].layout.columnCount)
        visit(&living[first], 1);
}

void GpuBackend::diagnose(const Timeline& /*timeline*/, Diagnostics& diagnostics) const {
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        if (_emitters[index].liveCount.hasOverflowed())
            diagnostics.push_back(
                {Diagnostic::Severity::Warning,
                 "emitter " + std::to_string(index + 1) +
                     " has had more births within one life than its capacity, so the GPU may have dropped some",
                 {},
                 0});
}

} // namespace osgParticleLesson
