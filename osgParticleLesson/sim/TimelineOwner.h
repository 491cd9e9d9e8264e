#pragma once

#include <osgParticleLesson/Simulation.h>

namespace osgParticleLesson {

class Timeline;

/// What a Simulation shows: a timeline of its own, or the first instance of a node.
class TimelineOwner {
public:
    static TimelineOwner& of(const Simulation& simulation) { return *simulation._owner; }
    static Simulation show(std::unique_ptr<TimelineOwner> owner) { return Simulation(owner); }

    virtual ~TimelineOwner() = default;

    /// The timeline as it is, which may have steps due.
    virtual Timeline& timeline() = 0;

    /// Takes the steps that an update has put off.
    virtual void takeDueSteps() {}
};

} // namespace osgParticleLesson
