#pragma once

#include "cpu/CpuEmitter.h"
#include "sim/Backend.h"

namespace osgParticleLesson {

/// Keeps each emitter's particles in a Pool, and moves them with the vector interpreter. Its frames are CpuFrames.
class CpuBackend : public Backend {
public:
    /// The effect must outlive it. No emitter gets room for more than `largestCapacity` particles.
    explicit CpuBackend(const CompiledEffect& compiled, std::uint32_t largestCapacity = ~0U);

    /// From now on, only births whose ids are multiples of `spacing` take place.
    void keepEvery(std::uint32_t spacing) { _spacing = spacing; }

    /// From now on, only the emitters that are flagged in `emitters` have particles, and steps add to `decisions`,
    /// which must outlive the back end.
    void decideFor(Decisions& decisions, std::vector<bool> emitters) {
        _decisions = &decisions;
        _keptEmitters = std::move(emitters);
    }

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
    void diagnose(const Timeline& timeline, Diagnostics& diagnostics) const override;
    void listMemory(WorkingSet& memory) const override;
    void prefetchParticles() const override;

private:
    void shareOutMemory(std::size_t limit, std::size_t emitter);
    void abandon();
    void stepEmitter(Timeline& timeline, const Step& step, std::size_t index);
    void noteHits(const Timeline& timeline, std::int64_t step, unsigned int emitter);

    std::vector<CpuEmitter> _emitters;
    std::size_t _mostBytes = 0; ///< The bytes that count against the memory limit when all emitters are full.
    bool _isLimited = false;    ///< Whether the pools' room must be worked out again at every step.
    std::uint32_t _spacing = 1;
    Decisions* _decisions = nullptr;
    std::vector<bool> _keptEmitters;
    std::vector<bool> _conditionsMet; ///< See Triggers.
};

} // namespace osgParticleLesson
