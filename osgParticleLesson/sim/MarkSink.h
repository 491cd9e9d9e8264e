#pragma once

#include "base/Span.h"
#include "kernel/Schedule.h"
#include "sim/Decisions.h"

namespace osgParticleLesson {

class Timeline;

/// Takes the births of a timeline's emitters of marks, in the step that the timeline is taking.
class MarkSink {
public:
    virtual ~MarkSink() = default;

    virtual void add(const Timeline& timeline, std::size_t emitter, Span<const Births> births) = 0;
    virtual void add(const Timeline& timeline, std::size_t emitter, Span<const ChildBirth> children) = 0;
};

/// What a Player tells the keeper of its marks, which knows the steps whose marks it has.
class MarkKeeper {
public:
    /// What becomes of the marks so far when the record is cleared.
    enum class Restart {
        Repeats,  ///< The new record gives them again, so they go.
        Replaces, ///< They stay in the world, and the new record gives marks of its own.
        Continues ///< They stay in the world, and stand for the new record's past.
    };

    virtual ~MarkKeeper() = default;

    /// The shown timeline is about to take that step. Returns null if its marks are not wanted. Without `isValid`, they
    /// only stand in until the step is played again.
    virtual MarkSink* enterStep(std::int64_t step, bool isValid) = 0;

    /// The shown timeline has passed over steps that had no births.
    virtual void noteRest(std::int64_t after, std::int64_t upTo) = 0;

    /// The record has changed from that step on.
    virtual void noteChange(std::int64_t step, std::int64_t present) = 0;

    virtual void noteRestart(Restart restart, std::int64_t present) = 0;

    /// How many of an emitter's marks show at the present time.
    virtual std::size_t countOf(std::size_t emitter) const = 0;

    /// Whether it lacks marks of the steps up to the present.
    virtual bool isBehind() const = 0;
};

} // namespace osgParticleLesson
