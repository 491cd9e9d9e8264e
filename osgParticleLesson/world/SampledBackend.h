#pragma once

#include "cpu/CpuBackend.h"
#include "gpu/GpuBackend.h"

namespace osgParticleLesson {

/// The GPU back end, with some of the same particles simulated on the processor too. Lines of sight, budgets and light
/// need to know where particles are, and triggers that switch or stop emitters must answer within a step. The sample
/// serves both without waiting for the GPU.
class SampledBackend : public GpuBackend {
public:
    /// Without `wantsSample` it has only the emitters that have triggers or that those watch.
    SampledBackend(const std::shared_ptr<const CompiledEffect>& compiled, std::shared_ptr<GpuReport> report,
                   const ParameterValues& values, bool wantsSample);

    CpuBackend& sample() { return _sample; }

    std::unique_ptr<Backend> makeEmpty() override;
    void restart() override;
    void takeStep(Timeline& timeline, const Step& step) override;
    void fill(const Timeline& timeline, Frame& frame) override;
    std::size_t estimateOf(std::size_t emitter) const override {
        return _hasAllEmitters ? _sample.countOf(emitter) * _spacing : countOf(emitter);
    }
    float fastestOf(std::size_t emitter) const override { return _sample.fastestOf(emitter); }
    double timeToDieOut() const override;
    osg::BoundingBoxd bound(const Timeline& timeline, std::size_t emitter) const override;
    double lastBirth(std::size_t /*emitter*/, double scheduled) const override {
        return _isStateful ? std::max(scheduled, _lastTriggerTime) : scheduled;
    }

private:
    bool _isStateful;
    bool _hasAllEmitters;
    double _lastTriggerTime = -never; ///< The last moment at which a trigger could still cause a birth.
    std::uint32_t _spacing;           ///< The sample has one birth in so many.
    CpuBackend _sample;
    std::vector<std::vector<Births>> _births;
};

} // namespace osgParticleLesson
