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
    /// Gives the next `count` nodes of the frame their places, and returns the first.
    std::size_t claim(unsigned int frameNumber, std::size_t count) {
        if (frameNumber != _frameNumber) _next = 0;
        _frameNumber = frameNumber;
        _next += count;
        _footprints.resize(std::max(size(), std::min(_next, mostNodes)));
        return _next - count;
    }

    std::size_t size() const { return _footprints.size(); }

    /// Does a node's `work`, and meanwhile fetches for the next. From time to time it has the node trace() its
    /// footprint anew. Threads may call it at once, each for the places up to its own `end`.
    template <typename Node, typename Work>
    void visit(std::size_t place, std::size_t end, const Node& node, const Work& work) {
        end = std::min(end, size());
        if (place + 1 < end) _footprints[place + 1].fetch();
        if (place + 2 < end) prefetch(&_footprints[place + 2], sizeof(Footprint));
        work();
        // The processor would stall if it were asked for everything at once.
        if (place + 1 < end) _footprints[place + 1].fetchPage();
        if (place >= end || (_footprints[place]._owner == &node && (_frameNumber + place) % framesBetweenTraces != 0))
            return;
        Footprint& own = _footprints[place];
        own._owner = &node;
        own._count = own._pageBytes = 0;
        node.trace(own);
    }

private:
    static constexpr std::size_t mostNodes = 20000;
    static constexpr unsigned int framesBetweenTraces = 32;

    std::vector<Footprint> _footprints;
    std::size_t _next = 0;
    unsigned int _frameNumber = 0;
};

} // namespace osgParticleLesson
