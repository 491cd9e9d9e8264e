#include "render/Sorter.h"

#include "kernel/Kernel.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace osgParticleLesson {

void Sorter::clear() {
    _size = 0;
    _nearest = Slice().farthest;
    _farthest = Slice().nearest;
}

void Sorter::add(const float* depths, std::uint32_t count, std::uint32_t first, std::uint32_t spacing,
                 const Slice& slice) {
    if (_items.size() < _size + count) _items.resize(2 * (_size + count));
    Item* next = &_items[_size];
    float nearest = _nearest;
    float farthest = _farthest;
    for (std::uint32_t index = 0; index < count; ++index) {
        const float depth = depths[index];
        if (!slice.holds(depth)) continue;
        *next++ = {bitsOf(depth), first + index * spacing};
        nearest = std::min(nearest, depth);
        farthest = std::max(farthest, depth);
    }
    _size = static_cast<std::size_t>(next - _items.data());
    _nearest = nearest;
    _farthest = farthest;
}

void Sorter::write(std::uint32_t base, std::uint32_t* target) {
    constexpr unsigned int digitBits = 11;
    constexpr std::uint32_t digits = 1U << digitBits;
    constexpr std::size_t fewItems = 160;
    const auto end = _items.begin() + static_cast<std::ptrdiff_t>(_size);
    if (_size <= fewItems) {
        std::sort(_items.begin(), end, [](const Item& left, const Item& right) {
            return std::pair(-floatOf(left.key), left.entry) < std::pair(-floatOf(right.key), right.entry);
        });
    } else {
        // Two passes of a radix sort part the depths into four million steps.
        const float scale = (digits * digits - 2.0F) / std::max(_farthest - _nearest, 1e-20F);
        std::array<std::uint32_t, digits> low{};
        std::array<std::uint32_t, digits> high{};
        std::for_each(_items.begin(), end, [&](Item& item) {
            item.key =
                static_cast<std::uint32_t>(std::min(digits * digits - 1.0F, (_farthest - floatOf(item.key)) * scale));
            ++low[item.key % digits];
            ++high[item.key >> digitBits];
        });
        std::exclusive_scan(low.begin(), low.end(), low.begin(), 0U);
        std::exclusive_scan(high.begin(), high.end(), high.begin(), 0U);
        _spare.resize(_items.size());
        std::for_each(_items.begin(), end, [&](const Item& item) { _spare[low[item.key % digits]++] = item; });
        for (std::size_t index = 0; index < _size; ++index)
            _items[high[_spare[index].key >> digitBits]++] = _spare[index];
    }
    std::transform(_items.begin(), end, target, [&](const Item& item) { return item.entry + base; });
}

} // namespace osgParticleLesson
