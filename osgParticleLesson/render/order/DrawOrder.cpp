#include "render/order/DrawOrder.h"

#include "base/GrowTo.h"
#include "base/Parallel.h"
#include "kernel/Kernel.h"

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

/// A smaller chunk is sorted in less time than another thread takes to start on it.
constexpr std::size_t fewestInChunk = 16384;

/// The bits of a float, changed so that they fall as it rises.
std::uint32_t fallingKey(float distance) {
    const std::uint32_t bits = bitsOf(distance);
    return (bits >> 31U) != 0 ? bits : ~bits & 0x7FFFFFFFU;
}

/// Appends a call, or joins it to the last.
void append(std::vector<DrawOrder::Call>& calls, const DrawOrder::Call& call) {
    if (call.count == 0) return;
    if (!calls.empty() && calls.back().part == call.part && calls.back().group == call.group)
        calls.back().count += call.count;
    else calls.push_back(call);
}

/// Takes that many particles from the start of a run.
DrawOrder::Call takeFrom(DrawOrder::Call& run, std::uint32_t count) {
    run.count -= count;
    return {run.part, run.group, std::exchange(run.first, run.first + count), count};
}

} // namespace

void DrawOrder::start(Span<const std::uint32_t> groupEnds, std::size_t parts, std::size_t entries) {
    _groupEnds.assign(groupEnds.begin(), groupEnds.end());
    _parts = parts;
    for (_entryBits = 1; entries >> _entryBits != 0;) ++_entryBits;
    for (_partShift = 0; (parts - 1) >> _partShift >> (63 - leastKeyBits - _entryBits) != 0;) ++_partShift;
    for (_keyBits = 32; _keyBits + _entryBits > 63 || (parts - 1) >> _partShift >> (63 - _keyBits - _entryBits) != 0;)
        --_keyBits;
    growTo(_items, _groupEnds.back());
    growTo(_spareItems, _groupEnds.back());
}

void DrawOrder::set(std::size_t first, std::uint32_t count, const float* distances, std::uint32_t firstEntry,
                    const std::uint32_t* parts) {
    Item* const items = &_items[first];
    const unsigned int entryBits = _entryBits;
    const unsigned int keyBits = _keyBits;
    for (std::uint32_t index = 0; index < count; ++index)
        items[index] = Item{fallingKey(distances[index]) >> (32 - keyBits)} << entryBits | (firstEntry + index);
    for (std::uint32_t index = 0; parts && index < count; ++index)
        items[index] |= Item{parts[index] >> _partShift} << (keyBits + entryBits);
}

/// Calls `work(items, histogram)` for each chunk, over all threads.
template <typename Work> void DrawOrder::forEachChunk(Span<const Item> items, const Work& work) {
    _chunks = std::clamp<std::size_t>(items.size() / fewestInChunk, 1, parallel::threadCount());
    _histograms.resize(std::max(_histograms.size(), _chunks));
    parallel::forRanges(_chunks, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t chunk = begin; chunk < end; ++chunk)
            work(items.slice(items.size() * chunk / _chunks, items.size() * (chunk + 1) / _chunks), _histograms[chunk]);
    });
}

/// A radix sort. It tells distances apart to one part in 100,000 or better, which two passes do over ten decades.
void DrawOrder::sort(Span<Item> items) {
    constexpr std::uint32_t digits = 1U << digitBits;
    constexpr std::size_t fewItems = 200;
    const unsigned int entryBits = _entryBits;
    const unsigned int keyBits = _keyBits;
    if (std::is_sorted(items.begin(), items.end(),
                       [=](Item left, Item right) { return left >> entryBits < right >> entryBits; }))
        return;
    if (items.size() <= fewItems) return std::sort(items.begin(), items.end());

    Span<const Item> from(items.begin(), items.size());
    Item* to = _spareItems.data();
    const auto sortByDigit = [&](const auto& digitOf) {
        forEachChunk(from, [=](Span<const Item> some, Histogram& counts) {
            counts.fill(0);
            for (const Item item : some) ++counts[digitOf(item) % digits];
        });
        std::uint32_t next = 0;
        for (std::uint32_t digit = 0; digit < digits; ++digit)
            for (Histogram& places : Span(_histograms.data(), _chunks)) next += std::exchange(places[digit], next);
        forEachChunk(from, [=](Span<const Item> some, Histogram& places) {
            for (const Item item : some) to[places[digitOf(item) % digits]++] = item;
        });
        from = {to, from.size()};
        to = to == items.begin() ? _spareItems.data() : items.begin();
    };

    const auto keyOf = [=](Item item) {
        return static_cast<std::uint32_t>(item >> entryBits) & (~0U >> (32 - keyBits));
    };
    forEachChunk(from, [=](Span<const Item> some, Histogram& range) {
        std::uint32_t low = ~0U;
        std::uint32_t high = 0;
        for (const Item item : some) {
            low = std::min(low, keyOf(item));
            high = std::max(high, keyOf(item));
        }
        range[0] = low;
        range[1] = high;
    });
    std::uint32_t lowest = ~0U;
    std::uint32_t highest = 0;
    for (const Histogram& range : Span(_histograms.data(), _chunks)) {
        lowest = std::min(lowest, range[0]);
        highest = std::max(highest, range[1]);
    }
    const std::uint64_t span = highest - lowest;
    unsigned int ignored = 0;
    while (ignored < keyBits - leastKeyBits && span >> ignored >= std::uint64_t{digits} * digits) ++ignored;
    for (unsigned int shift = ignored; span >> shift != 0; shift += digitBits)
        sortByDigit([=](Item item) { return (keyOf(item) - lowest) >> shift; });
    for (unsigned int shift = 0; (_parts - 1) >> _partShift >> shift != 0; shift += digitBits)
        sortByDigit([=](Item item) { return item >> (keyBits + entryBits) >> shift; });
    if (from.begin() != items.begin())
        forEachChunk(from, [&](Span<const Item> some, Histogram& /*unused*/) {
            std::copy(some.begin(), some.end(), items.begin() + (some.begin() - from.begin()));
        });
}

/// How many of the run's particles are not nearer than that one.
std::uint32_t DrawOrder::countUpTo(const Call& run, Item last) const {
    const Item* const first = &_items[run.first];
    return static_cast<std::uint32_t>(
        std::partition_point(first, first + run.count,
                             [&](Item each) { return each >> _entryBits <= last >> _entryBits; }) -
        first);
}

void DrawOrder::findRuns() {
    _runs.clear();
    const unsigned int partPlace = _keyBits + _entryBits;
    for (std::uint32_t group = 0, first = 0; group < _groupEnds.size(); first = _groupEnds[group++])
        for (Call rest{0, group, first, _groupEnds[group] - first}; rest.count > 0;) {
            const Item part = _items[rest.first] >> partPlace;
            rest.part = static_cast<std::uint32_t>(part << _partShift);
            _runs.push_back(takeFrom(rest, countUpTo(rest, ((part + 1) << partPlace) - 1)));
        }
    std::sort(_runs.begin(), _runs.end(), [](const Call& one, const Call& other) {
        return std::pair(one.part, one.group) < std::pair(other.part, other.group);
    });
}

/// Merges the runs of one part. Returns false once there are more calls than the most.
bool DrawOrder::mergeExactly(Span<const Call> runs, std::vector<Call>& calls, std::size_t mostCalls) {
    const auto isLater = [&](const Call& one, const Call& other) { return _items[one.first] > _items[other.first]; };
    _heads.assign(runs.begin(), runs.end());
    std::make_heap(_heads.begin(), _heads.end(), isLater);
    while (!_heads.empty() && calls.size() <= mostCalls) {
        std::pop_heap(_heads.begin(), _heads.end(), isLater);
        Call& run = _heads.back();
        append(calls, takeFrom(run, _heads.size() == 1 ? run.count : countUpTo(run, _items[_heads[0].first])));
        if (run.count == 0) _heads.pop_back();
        else std::push_heap(_heads.begin(), _heads.end(), isLater);
    }
    return calls.size() <= mostCalls;
}

/// With 0 for `slabsOfEach`, the largest run is one slab too.
void DrawOrder::mergeSlabs(Span<const Call> runs, std::uint32_t slabsOfEach, std::vector<Call>& calls) {
    const Call* const largest = std::max_element(
        runs.begin(), runs.end(), [](const Call& one, const Call& other) { return one.count < other.count; });
    _slabs.clear();
    for (const Call& run : runs) {
        Call rest = run;
        for (std::uint32_t left = std::clamp(slabsOfEach, 1U, run.count);
             left > 0 && (&run != largest || slabsOfEach == 0); --left) {
            const Call slab = takeFrom(rest, rest.count / left);
            _slabs.push_back({_items[slab.first + slab.count / 2], slab});
        }
    }
    std::sort(_slabs.begin(), _slabs.end(), [&](const Slab& one, const Slab& other) {
        return std::pair(one.middle >> _entryBits, one.call.first) <
               std::pair(other.middle >> _entryBits, other.call.first);
    });
    Call rest = slabsOfEach == 0 ? Call{0, 0, 0, 0} : *largest;
    for (const Slab& slab : _slabs) {
        if (rest.count > 0) append(calls, takeFrom(rest, countUpTo(rest, slab.middle)));
        append(calls, slab.call);
    }
    append(calls, rest);
}

void DrawOrder::finish(std::uint32_t* target, std::vector<Call>& calls) {
    for (std::uint32_t group = 0, first = 0; group < _groupEnds.size(); first = _groupEnds[group++])
        sort(Span<Item>(_items).slice(first, _groupEnds[group]));
    findRuns();
    const std::size_t budget = callBudget(_parts, _groupEnds.size());
    calls.reserve(2 * budget);
    const auto mergeAll = [&](const auto& merge) {
        calls.clear();
        for (std::size_t first = 0, end = 0; first < _runs.size(); first = end) {
            while (end < _runs.size() && _runs[end].part == _runs[first].part) ++end;
            if (!merge(Span<const Call>(_runs).slice(first, end))) return false;
        }
        return calls.size() <= budget;
    };
    bool fits = mergeAll([&](Span<const Call> runs) { return mergeExactly(runs, calls, budget); });
    for (const std::uint32_t slabsOfEach : {32U, 16U, 8U, 6U, 4U, 3U, 2U, 1U, 0U})
        fits = fits || mergeAll([&](Span<const Call> runs) {
                   mergeSlabs(runs, slabsOfEach, calls);
                   return true;
               });

    // Mapped memory is often write-combined, and must be filled in order.
    const Item entryMask = (Item{1} << _entryBits) - 1;
    forEachChunk({_items.data(), _groupEnds.back()}, [&](Span<const Item> some, Histogram& /*unused*/) {
        std::transform(some.begin(), some.end(), target + (some.begin() - _items.data()),
                       [=](Item item) { return static_cast<std::uint32_t>(item & entryMask); });
    });
}

} // namespace osgParticleLesson
