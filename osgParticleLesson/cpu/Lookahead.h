#pragma once

#include "cpu/Prefetch.h"

#include <algorithm>
#include <array>
#include <vector>

namespace osgParticleLesson {

/// The memory that one node's update uses, as far as a few ranges can say.
class Footprint {
public:
    void add(const void* start, std::size_t bytes) {
        if (_count < _ranges.size()) _ranges[_count++] = {start, bytes};
    }
    template <typename Item> void add(const std::vector<Item>& items) {
        add(items.data(), std::min<std::size_t>(items.size(), 4) * sizeof(Item));
    }
    void clear() { _count = 0; }

    /// The memory may have been freed since, which does no harm.
    void fetch() const {
        for (std::size_t index = 0; index < _count; ++index) prefetch(_ranges[index].first, _ranges[index].second);
    }

private:
    std::size_t _count = 0;
    std::array<std::pair<const void*, std::size_t>, 20> _ranges{};
};

/// Nodes are updated in much the same order in every frame. So each asks the cache for what its successor used in the
/// last one, which cannot be found from here in any other way.
class Lookahead {
public:
    static Lookahead& ofThisThread() {
        thread_local Lookahead instance;
        return instance;
    }

    /// Fetches for the next node, and returns the footprint that this one should fill in.
    Footprint& enter(unsigned int frameNumber) {
        constexpr std::size_t mostNodes = 20000;
        if (frameNumber != _frameNumber || _next == mostNodes) _next = 0;
        _frameNumber = frameNumber;
        if (_next == _footprints.size()) _footprints.emplace_back();
        if (_next + 1 < _footprints.size()) _footprints[_next + 1].fetch();
        if (_next + 2 < _footprints.size()) prefetch(&_footprints[_next + 2], sizeof(Footprint));
        _footprints[_next].clear();
        return _footprints[_next++];
    }

private:
    std::vector<Footprint> _footprints;
    std::size_t _next = 0;
    unsigned int _frameNumber = 0;
};

} // namespace osgParticleLesson
