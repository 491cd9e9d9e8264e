#include "scene/SampledBackend.h"

#include "kernel/Window.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {
namespace {

constexpr double mostSampled = 8192.0;

} // namespace

SampledBackend::SampledBackend(const std::shared_ptr<const CompiledEffect>& compiled, std::shared_ptr<GpuReport> report,
                               const ParameterValues& values)
    : GpuBackend(compiled, std::move(report)),
      _spacing(
          static_cast<std::uint32_t>(std::max(std::ceil(findWindow(*compiled, values).mostAlive / mostSampled), 1.0))),
      _sample(*compiled), _births(compiled->emitters.size()) {
    _sample.keepEvery(_spacing);
}

void SampledBackend::restart() {
    GpuBackend::restart();
    _sample.restart();
}

void SampledBackend::takeStep(Timeline& timeline, const Step& step) {
    for (std::size_t index = 0; index < _births.size(); ++index) {
        _births[index].clear();
        timeline.takeBirths(index, step, _births[index]);
    }
    const Step taken{step.number, step.previous, step.actions, &_births};
    GpuBackend::takeStep(timeline, taken);
    _sample.takeStep(timeline, taken);
    _sample.clearHits();
}

void SampledBackend::fill(const Timeline& timeline, double lead, Frame& frame) {
    GpuBackend::fill(timeline, lead, frame);
    fillFromProcessor(timeline, lead, frame);
}

void SampledBackend::fillFromProcessor(const Timeline& timeline, double lead, Frame& frame) {
    frame.particles.swap(frame.sample);
    _sample.fill(timeline, lead, frame);
    frame.particles.swap(frame.sample);
    frame.sampleWeight = static_cast<float>(_spacing);
}

} // namespace osgParticleLesson
