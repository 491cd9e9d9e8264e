#include "render/order/DrawOrder.h"

#include "base/Parallel.h"
#include "kernel/Kernel.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace osgParticleLesson {
namespace {

/// A smaller chunk is sorted in less time than another thread takes to start on it.
constexpr std::size_t fewestInChunk = 16384;

template <typename Item> void growTo(std::vector<Item>& items, std::size_t count) {
    if (items.size() < count) items.resize(count + count / 2);
}

/// The bits of a float, changed so that they fall as it rises.
std::uint32_t fallingKey(float distance) {
    const std::uint32_t bits = bitsOf(distance);
    return (bits >> 31U) != 0 ? bits : ~bits & 0x7FFFFFFFU;
}

} // namespace

void DrawOrder::start(std::size_t count, bool sorts, std::size_t parts, std::size_t groups) {
    _count = count;
    _sorts = sorts;
    _parts = parts;
    _groups = groups;
    growTo(_items, count);
    if (sorts) growTo(_spareItems, count);
    _histograms.resize(std::clamp<std::size_t>(count / fewestInChunk, 1, parallel::threadCount()));
    if (!hasDetails()) return;
    growTo(_details, count);
    growTo(_ordered, count);
}

void DrawOrder::set(std::size_t first, std::uint32_t count, const float* distances, std::uint32_t firstEntry,
                    const std::uint32_t* parts, std::uint32_t group) {
    const std::uint32_t firstValue = hasDetails() ? static_cast<std::uint32_t>(first) : firstEntry;
    Item* const items = &_items[first];
    for (std::uint32_t index = 0; index < count; ++index)
        items[index] = {fallingKey(distances[index]), firstValue + index};
    for (std::uint32_t index = 0; hasDetails() && index < count; ++index)
        _details[first + index] = {firstEntry + index, parts ? parts[index] : 0, group};
}

/// Calls `work(firstItem, endItem, histogram)` for each chunk, over all threads.
template <typename Work> void DrawOrder::forEachChunk(const Work& work) {
    const std::size_t chunks = _histograms.size();
    parallel::forRanges(chunks, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t chunk = begin; chunk < end; ++chunk)
            work(_items.data() + _count * chunk / chunks, _items.data() + _count * (chunk + 1) / chunks,
                 _histograms[chunk]);
    });
}

/// A radix sort. It tells distances apart to one part in 100,000 or better, which two passes do over ten decades.
void DrawOrder::sortByKey() {
    constexpr std::uint32_t digits = 1U << digitBits;
    constexpr unsigned int mostIgnoredBits = 6;
    constexpr std::size_t fewItems = 200;
    const auto end = _items.begin() + static_cast<std::ptrdiff_t>(_count);
    if (_count <= fewItems)
        return std::sort(_items.begin(), end, [](const Item& left, const Item& right) {
            return std::pair(left.key, left.value) < std::pair(right.key, right.value);
        });

    forEachChunk([](const Item* item, const Item* last, Histogram& range) {
        std::uint32_t low = ~0U;
        std::uint32_t high = 0;
        for (; item != last; ++item) {
            low = std::min(low, item->key);
            high = std::max(high, item->key);
        }
        range[0] = low;
        range[1] = high;
    });
    std::uint32_t lowest = ~0U;
    std::uint32_t highest = 0;
    for (const Histogram& range : _histograms) {
        lowest = std::min(lowest, range[0]);
        highest = std::max(highest, range[1]);
    }

    const std::uint64_t span = highest - lowest;
    unsigned int shift = 0;
    while (shift < mostIgnoredBits && span >> shift >= std::uint64_t{digits} * digits) ++shift;
    for (; span >> shift != 0; shift += digitBits) {
        const auto digitOf = [=](const Item& item) { return ((item.key - lowest) >> shift) % digits; };
        forEachChunk([=](const Item* item, const Item* last, Histogram& counts) {
            counts.fill(0);
            for (; item != last; ++item) ++counts[digitOf(*item)];
        });
        std::uint32_t next = 0;
        for (std::uint32_t digit = 0; digit < digits; ++digit)
            for (Histogram& places : _histograms) next += std::exchange(places[digit], next);
        forEachChunk([=, to = _spareItems.data()](const Item* item, const Item* last, Histogram& places) {
            for (; item != last; ++item) {
                const Item moved = *item;
                to[places[digitOf(moved)]++] = moved;
            }
        });
        _items.swap(_spareItems);
    }
}

/// Fills `_ordered` and `_partEnds`.
void DrawOrder::orderDetailsByPart() {
    _partEnds.assign(_parts, 0);
    for (std::size_t index = 0; index < _count && _parts > 1; ++index) ++_partEnds[_details[index].part];
    std::exclusive_scan(_partEnds.begin(), _partEnds.end(), _partEnds.begin(), 0U);
    for (std::size_t index = 0; index < _count; ++index) {
        const Detail& detail = _details[_items[index].value];
        _ordered[_partEnds[detail.part]++] = detail;
    }
}

/// Returns the end of the slab that starts at `first`. It extends over any further particles of its last group, and
/// never into the next part.
std::size_t DrawOrder::endOfSlab(std::size_t first, std::size_t slabSize) const {
    const std::size_t partEnd = _partEnds[_ordered[first].part];
    std::size_t end = std::min(first + slabSize, partEnd);
    while (end < partEnd && _ordered[end].group == _ordered[end - 1].group) ++end;
    return end;
}

/// Returns the draw calls that slabs of this size need. It stops counting once they exceed callBudget().
std::size_t DrawOrder::countCalls(std::size_t slabSize) {
    _shares.assign(_groups, {});
    std::size_t calls = 0;
    for (std::size_t first = 0, slab = 1; first < _count && calls <= callBudget(_parts, _groups); ++slab)
        for (const std::size_t end = endOfSlab(first, slabSize); first < end; ++first)
            calls += std::exchange(_shares[_ordered[first].group].slab, slab) != slab ? 1 : 0;
    return calls;
}

/// Leaves the entries as the values of `_items`.
void DrawOrder::writeSlabs(std::size_t slabSize, std::vector<Call>& calls) {
    _shares.assign(_groups, {});
    for (std::size_t first = 0, slab = 1; first < _count; ++slab) {
        const std::size_t end = endOfSlab(first, slabSize);
        _groupsInSlab.clear();
        for (std::size_t place = first; place < end; ++place) {
            Share& share = _shares[_ordered[place].group];
            if (share.slab != slab) {
                share = {slab};
                _groupsInSlab.push_back(_ordered[place].group);
            }
            ++share.count;
            share.sumOfPlaces += place;
        }
        const auto meanPlace = [&](std::uint32_t group) {
            return std::pair(static_cast<double>(_shares[group].sumOfPlaces) / _shares[group].count, group);
        };
        std::sort(_groupsInSlab.begin(), _groupsInSlab.end(),
                  [&](std::uint32_t left, std::uint32_t right) { return meanPlace(left) < meanPlace(right); });
        auto next = static_cast<std::uint32_t>(first);
        const std::uint32_t part = _ordered[first].part;
        for (const std::uint32_t group : _groupsInSlab) {
            Share& share = _shares[group];
            if (calls.empty() || calls.back().part != part || calls.back().group != group)
                calls.push_back({part, group, next, 0});
            calls.back().count += share.count;
            share.next = std::exchange(next, next + share.count);
        }
        for (; first < end; ++first) _items[_shares[_ordered[first].group].next++].value = _ordered[first].entry;
    }
}

void DrawOrder::finish(std::uint32_t* target, std::vector<Call>& calls) {
    calls.clear();
    if (_count == 0) return;
    if (_sorts) sortByKey();
    if (hasDetails()) {
        orderDetailsByPart();
        std::size_t slabSize = 1;
        while (slabSize < _count && countCalls(slabSize) > callBudget(_parts, _groups)) slabSize *= 2;
        calls.reserve(callBudget(_parts, _groups));
        writeSlabs(slabSize, calls);
    } else {
        calls.push_back({0, 0, 0, static_cast<std::uint32_t>(_count)});
    }
    // Mapped memory is often write-combined, and must be filled in order.
    forEachChunk([&](const Item* first, const Item* end, Histogram& /*unused*/) {
        std::transform(first, end, target + (first - _items.data()), [](const Item& item) { return item.value; });
    });
}

} // namespace osgParticleLesson
