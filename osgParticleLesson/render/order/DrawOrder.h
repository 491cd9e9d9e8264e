#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// Puts the particles of a pass in the order in which they are drawn, and cuts that into draw calls.
///
/// Each particle has a *part*, which says between which of the host's transparent objects it lies, and a *group*, whose
/// members can share a call. The order is by part, and then from far to near. Particles at much the same distance keep
/// the order in which they were numbered.
class DrawOrder {
public:
    /// Consecutive entries of the order that are drawn with one call.
    struct Call {
        std::uint32_t part;
        std::uint32_t group;
        std::uint32_t first;
        std::uint32_t count;
    };

    /// Makes room for `count` particles. Without `sorts`, their distances are ignored.
    void start(std::size_t count, bool sorts, std::size_t parts, std::size_t groups);

    /// Gives the `count` particles from the one numbered `first` their distances, which may be negative, and their
    /// entries, which rise by one from `firstEntry`. `parts` is null if there is only one. Any number of threads may
    /// call it.
    void set(std::size_t first, std::uint32_t count, const float* distances, std::uint32_t firstEntry,
             const std::uint32_t* parts, std::uint32_t group);

    /// Writes every entry to `target`, in order, and replaces the calls. Where groups alternate so often that they
    /// would take more than callBudget(), the order is cut into slabs of neighbours, and within a slab each group is
    /// drawn at once. A part still takes at least one call for each group in it.
    void finish(std::uint32_t* target, std::vector<Call>& calls);

    static std::size_t callBudget(std::size_t parts, std::size_t groups) { return 64 + parts + 2 * groups; }

private:
    struct Item {
        std::uint32_t key;   ///< It rises as the distance falls.
        std::uint32_t value; ///< The entry, or with several parts or groups the particle's number.
    };

    struct Detail {
        std::uint32_t entry;
        std::uint32_t part;
        std::uint32_t group;
    };

    /// One group's particles within the slab at hand.
    struct Share {
        std::size_t slab = 0; ///< It counts from 1. The other members are stale unless this is the current slab.
        std::uint32_t count = 0;
        std::uint32_t next = 0;
        std::uint64_t sumOfPlaces = 0;
    };

    static constexpr unsigned int digitBits = 11;
    using Histogram = std::array<std::uint32_t, 1U << digitBits>;

    template <typename Work> void forEachChunk(const Work& work);
    bool hasDetails() const { return _parts > 1 || _groups > 1; }
    void sortByKey();
    void orderDetailsByPart();
    std::size_t endOfSlab(std::size_t first, std::size_t slabSize) const;
    std::size_t countCalls(std::size_t slabSize);
    void writeSlabs(std::size_t slabSize, std::vector<Call>& calls);

    std::size_t _count = 0;
    bool _sorts = false;
    std::size_t _parts = 1;
    std::size_t _groups = 1;

    // These only ever grow, so that a steady frame allocates nothing.
    std::vector<Item> _items;
    std::vector<Item> _spareItems;
    std::vector<Histogram> _histograms; ///< One for each chunk of the items, which one thread takes.
    std::vector<Detail> _details;
    std::vector<Detail> _ordered;
    std::vector<std::uint32_t> _partEnds;
    std::vector<Share> _shares;
    std::vector<std::uint32_t> _groupsInSlab;
};

} // namespace osgParticleLesson
