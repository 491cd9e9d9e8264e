#pragma once

#include "render/Slice.h"

#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// Puts entries in order of falling depth. Those at much the same depth keep the order in which they were added.
class Sorter {
public:
    void clear();

    /// Adds the entries `first`, `first + spacing` and so on, but for those whose depths are outside the slice.
    void add(const float* depths, std::uint32_t count, std::uint32_t first, std::uint32_t spacing, const Slice& slice);

    std::size_t size() const { return _size; }

    /// Writes size() entries, in order, with `base` added to each.
    void write(std::uint32_t base, std::uint32_t* target);

private:
    struct Item {
        std::uint32_t key; ///< At first, the bits of its depth.
        std::uint32_t entry;
    };

    std::vector<Item> _items;
    std::vector<Item> _spare;
    std::size_t _size = 0;
    float _nearest = 0.0F;
    float _farthest = 0.0F;
};

} // namespace osgParticleLesson
