#pragma once

#include "cpu/Prefetch.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// The memory that one node's update uses, as far as there is room to say.
class Footprint {
public:
    void add(const void* start, std::size_t bytes) {
        const auto* const first = static_cast<const char*>(start);
        const std::size_t lead = reinterpret_cast<std::uintptr_t>(start) % cacheLine;
        for (std::size_t offset = 0; offset < lead + bytes && _count < _lines.size(); offset += cacheLine)
            _lines[_count++] = first + std::min(offset, bytes - 1);
    }
    template <typename Item> void add(const std::vector<Item>& items) {
        if (!items.empty()) add(items.data(), std::min<std::size_t>(items.size(), 4) * sizeof(Item));
    }
    /// There is room for one.
    void addPage(const float* start, std::size_t floats) {
        _page = start;
        _pageBytes = floats * sizeof(float);
    }

    /// The memory may have been freed since, which does no harm.
    void fetch() const {
        for (const char *const *line = _lines.data(), *const *end = line + _count; line < end; line += 4)
            prefetchLines(line[0], line[1], line[2], line[3]);
    }
    void fetchPage() const { prefetch(_page, _pageBytes); }

private:
    friend class Lookahead;

    const void* _owner = nullptr;
    const void* _page = nullptr;
    std::size_t _pageBytes = 0;
    std::size_t _count = 0;
    std::array<const char*, 84> _lines{};
};

/// Nodes are updated in much the same order in every frame. So each asks the cache for what its successor used in an
/// earlier one, which cannot be found from here in any other way.
class Lookahead {
public:
    static Lookahead& ofThisThread() {
        thread_local Lookahead instance;
        return instance;
    }

    /// Fetches for the next node. From time to time it has this one `trace` its footprint anew.
    template <typename Trace> void enter(const void* node, unsigned int frameNumber, const Trace& trace) {
        constexpr std::size_t mostNodes = 20000;
        constexpr unsigned int framesBetweenTraces = 16;
        if (frameNumber != _frameNumber || _next == mostNodes) _next = 0;
        _frameNumber = frameNumber;
        const std::size_t index = _next++;
        if (index == _footprints.size()) _footprints.emplace_back();
        if (index + 1 < _footprints.size()) _footprints[index + 1].fetch();
        if (index + 2 < _footprints.size()) prefetch(&_footprints[index + 2], sizeof(Footprint));

        Footprint& own = _footprints[index];
        if (own._owner == node && (frameNumber + index) % framesBetweenTraces != 0) return;
        own._owner = node;
        own._count = own._pageBytes = 0;
        trace(own);
    }

    /// Fetches the next node's particles. The processor would stall if it were asked for everything at once.
    void goOn() const {
        if (_next < _footprints.size()) _footprints[_next].fetchPage();
    }

private:
    std::vector<Footprint> _footprints;
    std::size_t _next = 0;
    unsigned int _frameNumber = 0;
};

} // namespace osgParticleLesson
