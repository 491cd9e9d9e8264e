#pragma once

#include "kernel/Inputs.h"
#include "kernel/Schedule.h"
#include "sim/Decisions.h"

#include <deque>
#include <mutex>

namespace osgParticleLesson {

/// One step, as the GPU back end writes it down for graphics contexts to play.
struct LoggedStep {
    std::int64_t number = 0;
    bool restarts = false; ///< Whether all particles are removed before it.
    bool keepsHits = false;
    std::vector<bool> refills; ///< For each emitter, whether its refills that have died are born again.
    Inputs inputs;
    std::vector<std::size_t> actions;
    std::vector<std::vector<Births>> births; ///< The births of each emitter.
    std::size_t copies = 1;                  ///< The copies of the effect that need room.
    bool leaps = false;                      ///< Whether it is a leap, which takes the births of many steps at once.
    bool endsCycles = false;

    /// The share of children kept, for each target of each trigger.
    std::vector<float> childShares{};

    /// The births that the previous step's triggers asked for, each with its emitter.
    std::vector<std::pair<std::size_t, ChildBirth>> children{};

    /// The emitters that lose all their particles at the end of the step.
    std::vector<std::size_t> emptied{};
};

/// The latest steps, in order. Any thread may call it.
class StepLog {
public:
    using Steps = std::vector<std::shared_ptr<const LoggedStep>>;

    explicit StepLog(const CompiledEffect& compiled);

    void append(LoggedStep step);

    /// Call once per frame. Discards steps that only a context far behind would need, and returns the log's length.
    std::uint64_t markFrame();

    /// Returns the steps that bring a context from `position` to `end`, starting at the last restart among them. A
    /// context that is more than the longest life behind gets only that life's steps. Returns nothing if a needed step
    /// has been discarded.
    std::optional<Steps> read(std::uint64_t position, std::uint64_t end) const;

private:
    std::size_t _kept = 0;       ///< How many steps it keeps for a context that is behind.
    bool _keptAreEnough = false; ///< Whether older steps can have no effect on the particles.
    mutable std::mutex _mutex;
    std::deque<std::shared_ptr<const LoggedStep>> _steps;
    std::uint64_t _first = 0;                  ///< The position of the oldest step that is kept.
    std::array<std::uint64_t, 2> _frameEnds{}; ///< The log's length at the last two frames.
};

} // namespace osgParticleLesson
