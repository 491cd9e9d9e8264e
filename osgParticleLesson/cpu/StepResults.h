#pragma once

#include "sim/Decisions.h"

#include <osgParticleLesson/Simulation.h>

#include <forward_list>

namespace osgParticleLesson {

/// A trigger that one particle has set off.
struct Event {
    osg::Vec3f vector(int slot) const { return {slots[slot], slots[slot + 1], slots[slot + 2]}; }

    std::uint64_t particle = 0;
    std::size_t trigger = 0; ///< The index in Wiring::triggers.
    osg::Vec3f anchor;
    std::array<float, event::Most> slots{};
    const SpawnFrame* spawn = nullptr; ///< The particle's spawn, among StepResults::spawns.
};

/// What a step has found among one instance's particles of one emitter, in no order.
struct StepResults {
    void clear() {
        hits.clear();
        stop.reset();
        events.clear();
        spawns.clear();
    }

    std::vector<Hit> hits;     ///< A hit's time is the share of the step that had passed.
    std::optional<float> stop; ///< The share of the step after which a hit stopped the emitter.
    std::vector<Event> events;
    std::forward_list<SpawnFrame> spawns;
};

} // namespace osgParticleLesson
