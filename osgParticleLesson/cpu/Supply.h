#pragma once

#include "cpu/SuppliedSet.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// What a host has given one emitter of a node: a set for all times, or the latest two for times of their own. It never
/// changes.
struct SuppliedSeries {
    struct Entry {
        std::shared_ptr<const SuppliedSet> set;
        std::optional<double> time;
    };

    /// The series that follows `last`, which may be null, when the host gives one more set.
    SuppliedSeries(const SuppliedSeries* last, Entry given, std::shared_ptr<SuppliedSet::Recycler> ownRecycler);

    Entry earlier, later; ///< They are the same if it has one set.
    bool isLaterNewest = true;
    std::vector<SuppliedSet::Pair> pairs;
    std::shared_ptr<SuppliedSet::Recycler> recycler;
};

/// By the names of their emitters.
using Supplies = std::map<std::string, std::shared_ptr<const SuppliedSeries>>;

/// The sets that one instance shows. They are no part of its steps, so all its timelines share it.
class Supply {
public:
    explicit Supply(const CompiledEffect& compiled) : _emitters(compiled.emitters.size()) {}

    /// Call show() next.
    void give(const CompiledEffect& compiled, const Supplies& supplies);

    /// Brings the sets to the timeline's time, placement and parameters.
    void show(const Timeline& timeline);

    /// Calls show(), and has the frame keep the sets alive, and the pools. It puts the frame's anchor near the sets.
    void attach(const Timeline& timeline, const std::shared_ptr<const void>& pools, Frame& frame);

    /// These two are null for an emitter that has no set.
    const SuppliedSet* setOf(std::size_t emitter) const { return _emitters[emitter].set.get(); }
    const Reach* reachOf(std::size_t emitter) const { return setOf(emitter) ? &_emitters[emitter].reach : nullptr; }

    /// As Backend::lacksSupplyAt().
    bool lacks(double time) const;

private:
    struct Shown {
        std::shared_ptr<const SuppliedSeries> series;
        std::shared_ptr<const SuppliedSet> set;
        std::optional<double> share; ///< From the earlier set to the later. It is unset if `set` is of another series.
        Reach reach;
    };

    std::vector<Shown> _emitters;
};

} // namespace osgParticleLesson
