#pragma once

#include "base/Span.h"

#include <array>
#include <cstdint>

namespace osgParticleLesson {

/// Puts the particles of a pass in the order in which they are drawn, and cuts that into draw calls.
///
/// Each particle has a *part*, which says between which of the host's transparent objects it lies, and a *group*, whose
/// members can share a call. Each group is sorted by itself, by part and then from far to near, and the calls
/// interleave the groups. Particles at much the same distance keep the order in which they were numbered.
class DrawOrder {
public:
    /// Consecutive entries of the order that are drawn with one call.
    struct Call {
        std::uint32_t part;
        std::uint32_t group;
        std::uint32_t first;
        std::uint32_t count;
    };

    /// The particles are numbered group by group, and `groupEnds` has the end of each. No entry reaches `entries`.
    void start(Span<const std::uint32_t> groupEnds, std::size_t parts, std::size_t entries);

    /// Gives the `count` particles from the one numbered `first` their distances, which may be negative, and their
    /// entries, which rise by one from `firstEntry`. `parts` is null if there is only one. Any number of threads may
    /// call it.
    void set(std::size_t first, std::uint32_t count, const float* distances, std::uint32_t firstEntry,
             const std::uint32_t* parts);

    /// Writes every entry to `target`, and replaces the calls. Where groups alternate so often that they would take
    /// more than callBudget(), all but the largest are cut into a few *slabs* of neighbours, and each slab is drawn at
    /// once, at the place of its middle. A part still takes at least one call for each group in it.
    void finish(std::uint32_t* target, std::vector<Call>& calls);

    static std::size_t callBudget(std::size_t parts, std::size_t groups) { return 12 + parts + groups; }

private:
    /// From the top: its part, a key that rises as its distance falls, and its entry.
    using Item = std::uint64_t;

    struct Slab {
        Item middle;
        Call call;
    };

    static constexpr unsigned int leastKeyBits = 26;
    static constexpr unsigned int digitBits = 11;
    using Histogram = std::array<std::uint32_t, 1U << digitBits>;

    template <typename Work> void forEachChunk(Span<const Item> items, const Work& work);
    void sort(Span<Item> items);
    void findRuns();
    bool mergeExactly(Span<const Call> runs, std::vector<Call>& calls, std::size_t mostCalls);
    void mergeSlabs(Span<const Call> runs, std::uint32_t slabsOfEach, std::vector<Call>& calls);
    std::uint32_t countUpTo(const Call& run, Item last) const;

    std::vector<std::uint32_t> _groupEnds;
    std::size_t _parts = 1;
    unsigned int _entryBits = 0;
    unsigned int _keyBits = 0;
    unsigned int _partShift = 0; ///< Neighbouring parts are joined if an item has too few bits for them all.

    // These only ever grow, so that a steady frame allocates nothing.
    std::vector<Item> _items;
    std::vector<Item> _spareItems;
    std::vector<Histogram> _histograms; ///< One for each chunk of the items, which one thread takes.
    std::size_t _chunks = 1;
    std::vector<Call> _runs; ///< The particles of each group in each part.
    std::vector<Call> _heads;
    std::vector<Slab> _slabs;
};

} // namespace osgParticleLesson
