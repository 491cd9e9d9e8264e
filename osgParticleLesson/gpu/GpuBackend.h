#pragma once

#include "gpu/GpuBound.h"
#include "gpu/GpuFrame.h"
#include "gpu/LiveCountBound.h"

#include <osg/State>

namespace osgParticleLesson {

/// Moves no particles itself. It writes each step into a StepLog, which every graphics context plays when it draws. Its
/// frames are GpuFrames.
class GpuBackend : public Backend {
public:
    GpuBackend(std::shared_ptr<const CompiledEffect> compiled, std::shared_ptr<GpuReport> report);

    /// The steps that rebuild a frame's particles from an empty state, as a seek would.
    static StepLog::Steps stepsOfSeek(const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame);

    /// Plays the frame in the current context, waits for the GPU, and caches the particles and exact totals until the
    /// next step. Returns false if the driver cannot run the effect.
    bool readBack(osg::State& state, const Frame& frame);

    /// Gives the frame its place in the log, at the timeline's time. Timeline::describe() has filled the rest.
    virtual void fill(const Timeline& timeline, Frame& frame);

    /// Takes what contexts have reported. Call it at the end of each update, after fill().
    void endUpdate(const Timeline& timeline);

    /// Call after fill(). It has contexts play the steps that a rebuild has taken so far too, without drawing them.
    static void addRebuild(Timeline* rebuilt, Frame& frame);

    /// The log's address is also the key under which graphics contexts keep these particles.
    const StepLog* log() const { return _log.get(); }

    std::unique_ptr<Backend> makeEmpty() override;
    void restart() override;
    void takeStep(Timeline& timeline, const Step& step) override;
    std::size_t count() const override;
    std::size_t countOf(std::size_t emitter) const override;
    double timeToDieOut() const override;

    /// The contexts' particles die only in steps that they play.
    bool skipsEmptySteps() const override { return false; }
    double stepOverhead() const override { return 30000.0; }
    double deferredSeconds() const override;
    osg::BoundingBoxd bound(const Timeline& timeline, std::size_t emitter) const override;
    double knownSpeedOf(std::size_t emitter) const override { return _bound.fastestOf(emitter); }
    void forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const override;
    void diagnose(const Timeline& timeline, Diagnostics& diagnostics) const override;

protected:
    const std::shared_ptr<const CompiledEffect>& compiled() const { return _compiled; }
    std::shared_ptr<GpuReport> makeReport() const { return _report ? _report->makeSibling() : nullptr; }

    /// What triggers have decided for the next step. It is empty unless a subclass runs them on the CPU.
    Decisions _decisions;
    std::optional<Inputs> _stepInputs; ///< The step's inputs from before those triggers changed any switch.

private:
    struct Emitter {
        LiveCountBound liveCount;
        double longestLife = 0.0;      ///< In steps; valid for `_lifeParameters`.
        std::uint32_t lastDropped = 0; ///< The `dropped` counter of the last readback.
        std::size_t mostChildren = 0;  ///< The most children alive at once, with any parameters so far.
        std::vector<float> readBack;   ///< The columns of each particle that was read back, one particle after another.
    };

    std::shared_ptr<const CompiledEffect> _compiled;
    std::shared_ptr<StepLog> _log;
    std::shared_ptr<GpuReport> _report;
    std::vector<Emitter> _emitters;
    std::optional<ParameterValues> _lifeParameters;
    GpuBound _bound;
    std::size_t _copies = 1;       ///< The copies of the effect that there is room for. It never falls.
    bool _hasReachedLimit = false; ///< Whether more have been wanted since the last restart.
    std::uint64_t _framesFilled = 0;
    std::uint64_t _logLength = 0;
    std::int64_t _stepsSinceBirth = 0; ///< Children that are born on the GPU do not reset it.
    std::int64_t _longestWindow = 0;   ///< Timeline::longestWindow(), in steps.
    std::vector<std::pair<std::size_t, ChildBirth>> _lateChildren;
    bool _nextStepRestarts = true;
    bool _hasReadBack = false; ///< Whether the last step's particles have been read back.
};

} // namespace osgParticleLesson
