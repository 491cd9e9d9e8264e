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
    bool restarts = false; ///< Whether all particles go first.
    bool keepsHits = false;
    bool refills = true; ///< Whether refills that have died are born again.
    Inputs inputs;
    std::vector<std::size_t> actions;
    std::vector<std::vector<Births>> births; ///< For each emitter.
    std::size_t copies = 1;                  ///< Of the effect, for which there must be room.
    bool leaps = false;                      ///< Whether its births are those of many steps.
    bool endsCycles = false;
    std::vector<float> childShares{};                           ///< For each target of each trigger.
    std::vector<std::pair<std::size_t, ChildBirth>> children{}; ///< That the last step decided on.
    std::vector<std::size_t> emptied{};                         ///< At its end.
};

/// The latest steps, in order. Any thread may call it.
class StepLog {
public:
    using Steps = std::vector<std::shared_ptr<const LoggedStep>>;

    explicit StepLog(const CompiledEffect& compiled);

    void append(LoggedStep step);

    /// Call once per frame. Forgets steps that every context which keeps up has had, and returns the log's length.
    std::uint64_t markFrame();

    /// The steps that bring a context from `position` to `end`, skipping what a restart makes pointless. If it is
    /// farther behind than the longest life, that life's steps are enough. Nothing if what it needs is forgotten.
    std::optional<Steps> read(std::uint64_t position, std::uint64_t end) const;

private:
    std::size_t _kept = 0;       ///< How many steps it keeps for a context that is behind.
    bool _keptAreEnough = false; ///< Whether nothing older has any effect.
    mutable std::mutex _mutex;
    std::deque<std::shared_ptr<const LoggedStep>> _steps;
    std::uint64_t _first = 0;                  ///< The position of the oldest step that is kept.
    std::array<std::uint64_t, 2> _frameEnds{}; ///< The log's length at the last two frames.
};

} // namespace osgParticleLesson
