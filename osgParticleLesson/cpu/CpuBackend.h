#pragma once

#include "cpu/CpuEmitter.h"
#include "sim/Backend.h"

namespace osgParticleLesson {

/// Keeps each emitter's particles in a Pool, and moves them with the vector interpreter. Its frames are CpuFrames.
class CpuBackend : public Backend {
public:
    /// The effect must outlive it. No emitter gets room for more than `largestCapacity` particles.
    explicit CpuBackend(const CompiledEffect& compiled, std::uint32_t largestCapacity = ~0U);

    void restart() override;
    void takeStep(Timeline& timeline, const Step& step) override;
    void fill(const Timeline& timeline, double lead, Frame& frame) override;
    std::size_t count() const override;
    std::size_t countOf(std::size_t emitter) const override { return _emitters[emitter].pool.count(); }
    double timeToDieOut() const override { return count() > 0 ? never : 0.0; }
    double lastBirth(std::size_t emitter, double scheduled) const override;
    bool skipsEmptySteps() const override { return true; }
    double stepOverhead() const override { return 500.0; }
    osg::BoundingBoxd bound(const Timeline& timeline, std::size_t emitter) const override;
    void forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const override;
    void listMemory(WorkingSet& memory) const override;
    void prefetchParticles() const override;

private:
    void stepEmitter(Timeline& timeline, const Step& step, std::size_t index);
    void noteHits(const Timeline& timeline, std::int64_t step, unsigned int emitter);

    std::vector<CpuEmitter> _emitters;
    std::vector<bool> _conditionsMet; ///< See Triggers.
};

} // namespace osgParticleLesson
