#pragma once

#include "cpu/Colliders.h"
#include "kernel/Schedule.h"

#include <osgParticleLesson/Simulation.h>

#include <deque>
#include <mutex>

/// What an engine writes down in place of stepping, for graphics contexts to carry out.
namespace osgParticleLesson {

struct PlannedStep {
    std::int64_t number = 0;
    bool restarts = false; ///< Whether all particles go first.
    bool keepsHits = false;
    bool refills = true;
    Inputs inputs;
    std::vector<std::size_t> actions;
    std::vector<std::vector<Births>> births; ///< For each emitter.
};

/// The latest steps, in order. Any thread may call it.
class Script {
public:
    using Steps = std::vector<std::shared_ptr<const PlannedStep>>;

    explicit Script(const Program& program);

    void append(PlannedStep step);

    /// Call once per frame. Forgets steps that every context which keeps up has had, and returns the script's length.
    std::uint64_t markFrame();

    /// The steps that bring a context from `position` to `end`, skipping what a restart makes pointless. If it is
    /// farther behind than the longest life, that life's steps are enough. Nothing if what it needs is forgotten.
    std::optional<Steps> read(std::uint64_t position, std::uint64_t end) const;

private:
    std::size_t _kept = 0;       ///< Steps.
    bool _keptAreEnough = false; ///< Whether nothing older has any effect.
    mutable std::mutex _mutex;
    std::deque<std::shared_ptr<const PlannedStep>> _steps;
    std::uint64_t _first = 0;
    std::array<std::uint64_t, 2> _frameEnds{};
};

/// A frame's place in a script, and what a context needs to seek there if it has missed too much.
struct Cue {
    std::shared_ptr<const Script> script;
    std::uint64_t end = 0;
    std::vector<std::vector<Births>> coming; ///< The births between the last step and the frame, for each emitter.
    double time = 0.0;
    std::uint32_t seed = 0;
    ParameterValues parameters;
    Colliders colliders;
    Conditions conditions;
    double stopTime = never;
};

} // namespace osgParticleLesson
