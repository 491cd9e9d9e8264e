#include "world/SampledBackend.h"

#include "kernel/Window.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {
namespace {

constexpr double mostSampled = 16384.0;

} // namespace

SampledBackend::SampledBackend(const std::shared_ptr<const CompiledEffect>& compiled, std::shared_ptr<GpuReport> report,
                               const ParameterValues& values, bool wantsSample)
    : GpuBackend(compiled, std::move(report)), _isStateful(compiled->wiring.isStateful), _hasAllEmitters(wantsSample),
      _spacing(_isStateful ? 1
                           : static_cast<std::uint32_t>(
                                 std::max(std::ceil(findWindow(*compiled, values).mostAlive / mostSampled), 1.0))),
      _sample(*compiled), _births(compiled->emitters.size()) {
    _sample.keepEvery(_spacing);
    if (!_isStateful) return;
    std::vector<bool> kept(compiled->emitters.size(), wantsSample);
    for (const Trigger& trigger : compiled->wiring.triggers) {
        if (trigger.cause == ModuleType::Cause::Particle) kept[trigger.emitter] = true;
        else if (trigger.cause != ModuleType::Cause::Time)
            for (const std::size_t watched : trigger.watched) kept[watched] = true;
    }
    _sample.decideFor(_decisions, std::move(kept));
}

std::unique_ptr<Backend> SampledBackend::makeEmpty() {
    auto empty =
        std::make_unique<SampledBackend>(compiled(), makeReport(), Settings().valuesFor(*compiled()), _hasAllEmitters);
    empty->_sample.keepEvery(empty->_spacing = _spacing);
    empty->_sample.sharePoolsOf(_sample);
    return empty;
}

void SampledBackend::restart() {
    GpuBackend::restart();
    _sample.restart();
    _lastTriggerTime = -never;
}

void SampledBackend::takeStep(Timeline& timeline, const Step& step) {
    for (std::size_t index = 0; index < _births.size(); ++index) {
        _births[index].clear();
        timeline.takeBirths(index, step, _births[index]);
    }
    const Step taken{step.number, step.previous, step.actions, &_births};
    if (_isStateful) _stepInputs = timeline.inputs();
    _sample.takeStep(timeline, taken);
    _sample.clearHits();
    if (_isStateful && (_sample.count() > 0 || !_decisions.children.empty()))
        _lastTriggerTime = timeline.schedule(0).endOf(step.number + 1);
    GpuBackend::takeStep(timeline, taken);
}

/// A sample that has every particle knows their bound with no delay.
osg::BoundingBoxd SampledBackend::bound(const Timeline& timeline, std::size_t emitter) const {
    return _hasAllEmitters && _spacing == 1 ? _sample.bound(timeline, emitter) : GpuBackend::bound(timeline, emitter);
}

double SampledBackend::timeToDieOut() const {
    return _isStateful && _sample.count() > 0 ? never : GpuBackend::timeToDieOut();
}

void SampledBackend::fill(const Timeline& timeline, Frame& frame) {
    GpuBackend::fill(timeline, frame);
    if (_hasAllEmitters) _sample.fill(timeline, frame);
    if (_isStateful)
        static_cast<GpuFrame&>(*frame.onGpu).makeBackend =
            [](const std::shared_ptr<const CompiledEffect>& compiled) -> std::unique_ptr<GpuBackend> {
            return std::make_unique<SampledBackend>(compiled, nullptr, Settings().valuesFor(*compiled), false);
        };
}

} // namespace osgParticleLesson
