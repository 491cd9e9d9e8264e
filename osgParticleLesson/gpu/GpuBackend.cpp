#include "gpu/GpuBackend.h"

#include "gpu/GpuContext.h"
#include "gpu/Plan.h"
#include "kernel/Window.h"
#include "sim/replay/Player.h"

namespace osgParticleLesson {

GpuBackend::GpuBackend(std::shared_ptr<const CompiledEffect> compiled, std::shared_ptr<GpuReport> report)
    : _compiled(std::move(compiled)), _log(std::make_shared<StepLog>(*_compiled)), _report(std::move(report)),
      _emitters(_compiled->emitters.size()) {}

StepLog::Steps GpuBackend::stepsOfSeek(const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame) {
    std::unique_ptr<GpuBackend> backend = GpuFrame::of(frame).makeBackend(compiled);
    const std::shared_ptr<StepLog> log = backend->_log;
    Player(compiled, std::move(backend)).seekTo(GpuFrame::of(frame).seekPoint, frame.localToWorld);
    return log->read(0, log->markFrame()).value_or(StepLog::Steps());
}

void GpuBackend::addRebuild(Timeline* rebuilt, Frame& frame) {
    std::unique_ptr<Frame>& own = static_cast<GpuFrame&>(*frame.onGpu).rebuild;
    if (!rebuilt) return own.reset();
    if (!own) own = std::make_unique<Frame>();
    rebuilt->describe(*own);
    static_cast<GpuBackend&>(rebuilt->backend()).GpuBackend::fill(*rebuilt, *own);
}

std::unique_ptr<Backend> GpuBackend::makeEmpty() { return std::make_unique<GpuBackend>(_compiled, makeReport()); }

void GpuBackend::restart() {
    _totals = {};
    for (Emitter& emitter : _emitters) {
        emitter.liveCount = {};
        emitter.readBack.clear();
    }
    _nextStepRestarts = true;
    _hasReachedLimit = false;
    _lateChildren.clear();
    _stepsSinceBirth = std::numeric_limits<int>::max();
}

void GpuBackend::takeStep(Timeline& timeline, const Step& step) {
    if (_lifeParameters != timeline.parameters()) {
        _lifeParameters = timeline.parameters();
        for (std::size_t index = 0; index < _emitters.size(); ++index) {
            const CompiledEmitter& emitter = _compiled->emitters[index];
            _emitters[index].longestLife = findLife(*_compiled, emitter, *_lifeParameters) / _compiled->step;

            // Children can be bounded only if all births come from rates and bursts.
            const bool isPredictable =
                !_compiled->wiring.isStateful && !_compiled->birthsFollowTravel && _compiled->actions.empty();
            const double children = !emitter.isFed  ? 0.0
                                    : isPredictable ? findDemand(*_compiled, index, *_lifeParameters)
                                                    : never;
            _emitters[index].mostChildren = std::max(
                _emitters[index].mostChildren, static_cast<std::size_t>(std::min<double>(children, emitter.capacity)));
        }
        _longestWindow = timeline.longestWindow();
    }
    while (_copies < timeline.copies() &&
           2 * _copies * _compiled->derived<GpuPlan>().bytes() <= timeline.settings().memoryLimit)
        _copies *= 2;
    _hasReachedLimit = _hasReachedLimit || _copies < timeline.copies();
    _bound.noteStep(timeline, step.number);
    ++_stepsSinceBirth;
    if (!_decisions.children.empty()) _stepsSinceBirth = 0;
    if (const std::shared_ptr<const GpuReport::Readback> readback = _report ? _report->readback() : nullptr)
        for (std::size_t index = 0; index < _emitters.size(); ++index)
            if (std::exchange(_emitters[index].lastDropped, readback->emitters[index].dropped) <
                readback->emitters[index].dropped)
                timeline.noteOverflow(index);
    std::vector<std::vector<Births>> births(_emitters.size());
    std::vector<bool> refills(_emitters.size());
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Emitter& emitter = _emitters[index];
        timeline.takeBirths(index, step, births[index]);
        refills[index] = timeline.refillsIn(index, step.number);
        emitter.readBack.clear();
        emitter.liveCount.add(_compiled->emitters[index], step.number, emitter.longestLife, births[index], _copies);
        for (const Births& each : births[index]) {
            _totals.births += each.count;
            if (each.count > 0) _stepsSinceBirth = 0;
        }
    }
    if (_emitters.empty()) return;
    LoggedStep logged{step.number,
                      _nextStepRestarts,
                      timeline.keepsHits(),
                      std::move(refills),
                      _stepInputs ? *_stepInputs : timeline.inputs(),
                      {step.actions.begin(), step.actions.end()},
                      std::move(births),
                      _copies,
                      step.number > step.previous + 1,
                      timeline.hasEndedBirths()};
    for (const Trigger& trigger : _compiled->wiring.triggers)
        for (const std::size_t target : trigger.targets)
            logged.childShares.push_back(
                trigger.reaction == Reaction::Emit ? static_cast<float>(timeline.childShare(trigger, target)) : 0.0F);
    logged.children = std::exchange(_lateChildren, std::exchange(_decisions.children, {}));
    logged.emptied = std::exchange(_decisions.emptied, {});
    ++_logLength;
    if (logged.restarts || logged.leaps || !logged.actions.empty() || !logged.children.empty())
        _bound.ignoreReadbacksBefore(_logLength);
    _log->append(std::move(logged));
    _nextStepRestarts = _hasReadBack = false;
}

void GpuBackend::fill(const Timeline& timeline, Frame& frame) {
    frame.emitters.clear();
    frame.storage.reset();
    if (!frame.onGpu) frame.onGpu = std::make_unique<GpuFrame>();
    auto& own = static_cast<GpuFrame&>(*frame.onGpu);
    own.log = _log;
    own.report = _report;
    own.serial = ++_framesFilled;
    own.end = _log->markFrame();
    own.coming.assign(_emitters.size(), {});
    for (std::size_t index = 0; index < _emitters.size(); ++index) timeline.previewBirths(index, own.coming[index]);
    own.seekPoint = timeline.seekPoint();
    own.makeBackend = [](const std::shared_ptr<const CompiledEffect>& compiled) {
        return std::make_unique<GpuBackend>(compiled, nullptr);
    };
}

void GpuBackend::endUpdate(const Timeline& timeline) {
    _bound.update(timeline, _report->readback().get());
    clearHits();
    _hits = _report->takeHits();
    _totals.hits += _hits.size();
}

bool GpuBackend::readBack(osg::State& state, const Frame& frame) {
    GpuContext& context = gl::objectsOf<GpuContext>(state);
    context.play(state, {&frame});
    const Replica* const replica = context.replicaOf(frame);
    if (!replica) return false;
    Replica::Contents contents = replica->readBack(state);
    _totals = contents.totals;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        _emitters[index].readBack = std::move(contents.living[index]);
    _hasReadBack = true;
    return true;
}

std::size_t GpuBackend::countOf(std::size_t emitter) const {
    const CompiledEmitter& compiled = _compiled->emitters[emitter];
    const bool mayHaveChildren =
        _stepsSinceBirth <= _longestWindow || _compiled->wiring.isStateful ||
        std::any_of(_compiled->emitters.begin(), _compiled->emitters.end(), std::mem_fn(&CompiledEmitter::refills));
    return _hasReadBack ? _emitters[emitter].readBack.size() / compiled.layout.columnCount
                        : std::min<std::uint64_t>(_emitters[emitter].liveCount.most() +
                                                      (mayHaveChildren ? _emitters[emitter].mostChildren * _copies : 0),
                                                  compiled.capacity * _copies);
}

std::size_t GpuBackend::count() const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < _emitters.size(); ++index) count += countOf(index);
    return count;
}

double GpuBackend::timeToDieOut() const {
    if (count() == 0) return 0.0;
    return findLongestWindow(*_compiled) + _compiled->step;
}

/// The cost for software drivers is that of Mesa on one core. The cost for graphics cards is an unmeasured estimate.
double GpuBackend::deferredSeconds() const {
    constexpr std::size_t instructionsPerTree = 1000;
    const std::optional<GpuReport::DriverSupport> support = _report ? _report->support() : std::nullopt;
    const double instructionSeconds = !support || support->isSoftware ? 1.5e-9 : 3e-12;
    constexpr double passSeconds = 3e-5;
    double seconds = 0.0;
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        const EmitterPlan& plan = _compiled->derived<GpuPlan>().emitters[index];
        const CompiledEmitter& emitter = _compiled->emitters[index];
        const std::size_t instructions =
            emitter.init.code.size() + emitter.anyUpdate.code.size() + instructionsPerTree * plan.trees.size();
        seconds +=
            passSeconds + static_cast<double>((support && support->hasCompute ? countOf(index) : plan.slots * _copies) *
                                              instructions) *
                              instructionSeconds;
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

void GpuBackend::diagnose(const Timeline& timeline, Diagnostics& diagnostics) const {
    if (_hasReachedLimit)
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "spawns may have dropped births at the effect's memory limit of " +
                                   std::to_string(timeline.settings().memoryLimit) + " bytes, which has room for " +
                                   std::to_string(_copies) + " at once on the GPU",
                               {},
                               0});

    // Compute shaders drop births only where the CPU back end would.
    if (const std::optional<GpuReport::DriverSupport> support = _report->support(); !support || support->hasCompute)
        return;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        if (_emitters[index].liveCount.hasOverflowed())
            diagnostics.push_back(
                {Diagnostic::Severity::Warning,
                 describeEmitter(*_compiled, index) +
                     " has had more births within one life than its capacity, so the GPU may have dropped some",
                 {},
                 0});
}

} // namespace osgParticleLesson
