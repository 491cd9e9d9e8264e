#pragma once

#include "cpu/CpuBackend.h"
#include "gpu/GpuBackend.h"

namespace osgParticleLesson {

/// The GPU back end, with a few thousand of the same particles simulated on the processor too. Lines of sight, budgets
/// and light need to know where particles are, and this tells them with no wait for the GPU.
class SampledBackend : public GpuBackend {
public:
    SampledBackend(const std::shared_ptr<const CompiledEffect>& compiled, std::shared_ptr<GpuReport> report,
                   const ParameterValues& values);

    void restart() override;
    void takeStep(Timeline& timeline, const Step& step) override;
    void fill(const Timeline& timeline, double lead, Frame& frame) override;
    void fillFromProcessor(const Timeline& timeline, double lead, Frame& frame) override;
    std::size_t estimateOf(std::size_t emitter) const override { return _sample.countOf(emitter) * _spacing; }

private:
    std::uint32_t _spacing; ///< The sample has one birth in so many.
    CpuBackend _sample;
    std::vector<std::vector<Births>> _births;
};

} // namespace osgParticleLesson
