#pragma once

#include "cpu/Population.h"
#include "cpu/Supply.h"

namespace osgParticleLesson {

/// Keeps one instance's particles in pools, and moves them with the vector interpreter. cpu/Lockstep.h steps many at
/// once.
class CpuBackend final : public Backend, public slabs::Allocated {
public:
    /// The effect must outlive it. No emitter gets room for more than `largestCapacity` particles.
    explicit CpuBackend(const CompiledEffect& compiled, std::uint32_t largestCapacity = ~0U);
    CpuBackend(const CpuBackend&) = delete;
    CpuBackend& operator=(const CpuBackend&) = delete;
    ~CpuBackend() override;

    /// Moves its particles into a world's pools. Without this call it makes pools of its own.
    void usePools(std::shared_ptr<EffectPools> pools);

    /// Gives the frame its particles, at the timeline's time. Timeline::describe() has filled the rest.
    void fill(const Timeline& timeline, Frame& frame);

    /// Call with true when a frame that it has filled is published, and with false once no draw can read that.
    void setShown(bool isShown) {
        for (Population& population : _populations) population.setShown(isShown);
    }

    /// Has it use the same pools as another back end of the effect.
    void sharePoolsOf(CpuBackend& other);

    /// From now on, only births whose ids are multiples of `spacing` take place.
    void keepEvery(std::uint32_t spacing) { _spacing = spacing; }

    /// From now on, only the emitters that are flagged in `emitters` have particles, and steps add to `decisions`,
    /// which must outlive the back end.
    void decideFor(Decisions& decisions, std::vector<bool> emitters) {
        _deciding = std::make_unique<Deciding>(Deciding{decisions, std::move(emitters)});
    }

    /// Null unless the effect is compiled for particles from the host.
    Supply* supply() const { return _supply.get(); }

    std::unique_ptr<Backend> makeEmpty() override;
    bool canCopy() const override { return true; }
    std::unique_ptr<Backend> copy() const override;
    std::size_t bytesOfCopy() const override;
    void absorb(Backend& other, const Timeline& timeline) override;
    void restart() override;
    void takeStep(Timeline& timeline, const Step& step) override;
    std::size_t count() const override;
    std::size_t countOf(std::size_t emitter) const override {
        return suppliedTo(emitter) ? suppliedTo(emitter)->count : _populations[emitter].count();
    }
    float fastestOf(std::size_t emitter) const override {
        return suppliedTo(emitter) ? suppliedTo(emitter)->fastest : _populations[emitter].fastest();
    }
    const Reach* reachOfSupplied(std::size_t emitter) const override {
        return _supply ? _supply->reachOf(emitter) : nullptr;
    }
    bool lacksSupplyAt(double time) const override { return _supply && _supply->lacks(time); }
    double timeToDieOut() const override { return count() > 0 ? never : 0.0; }
    double lastBirth(std::size_t emitter, double scheduled) const override;
    bool skipsEmptySteps() const override { return true; }
    double stepOverhead() const override { return 500.0; }
    osg::BoundingBoxd bound(const Timeline& timeline, std::size_t emitter) const override;
    void forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const override;
    void diagnose(const Timeline& timeline, Diagnostics& diagnostics) const override;

private:
    friend class Lockstep;

    struct Deciding {
        Decisions& decisions;
        std::vector<bool> keptEmitters;
    };

    const SuppliedSet* suppliedTo(std::size_t emitter) const { return _supply ? _supply->setOf(emitter) : nullptr; }
    void usePrivatePools();
    void shareOutMemory(std::size_t limit, std::size_t emitter);
    void thin(Span<Births> births) const;
    void noteHits(const Timeline& timeline, std::int64_t step, unsigned int emitter);
    void abandon();

    const CompiledEffect& _compiled;
    const EffectCode& _code;
    std::shared_ptr<EffectPools> _pools;
    slabs::Vector<Population> _populations;
    std::size_t _mostBytes = 0; ///< The bytes that count against the memory limit when all emitters are full.
    bool _isLimited = false;    ///< Whether the populations' room must be worked out again at every step.
    bool _ownsPools = false;
    std::uint32_t _largestCapacity;
    std::uint32_t _spacing = 1;
    std::unique_ptr<Deciding> _deciding;
    std::shared_ptr<Supply> _supply;
    std::vector<bool> _conditionsMet; ///< See Triggers.
};

} // namespace osgParticleLesson
