#pragma once

#include "base/Prefetch.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// The addresses of the small objects that one node's update uses. They point to one another, so their cache misses
/// would come one after another, and take most of the time in a scene of many nodes. With this list they are all
/// prefetched at once, while the node before is still being stepped.
class WorkingSet {
public:
    void clear() { _count = 0; }

    /// Adds a range of memory. Once the list is full, further ranges are ignored.
    void add(const void* start, std::size_t bytes) {
        if (bytes == 0 || _count == _ranges.size()) return;
        const auto address = reinterpret_cast<std::uintptr_t>(start);
        const std::size_t lines = (address % cacheLine + bytes + cacheLine - 1) / cacheLine;
        _ranges[_count++] = address - address % cacheLine + std::min(lines, cacheLine - 1);
    }
    template <typename Item> void add(const std::vector<Item>& items) {
        add(items.data(), items.size() * sizeof(Item));
    }
    template <typename Object> void addObject(const Object& object) { add(&object, sizeof object); }

    /// The memory may have been freed since it was added, which does no harm.
    void prefetch() const {
        for (std::size_t index = 0; index < _count; ++index) {
            const std::uintptr_t lines = _ranges[index] % cacheLine;
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it is never read through
            const auto* line = reinterpret_cast<const char*>(_ranges[index] - lines);
            for (const char* const end = line + lines * cacheLine; line != end; line += cacheLine) prefetchLines(line);
        }
    }

private:
    std::size_t _count = 0;
    std::array<std::uintptr_t, 47> _ranges{}; ///< Each is the address of a cache line, plus the number of lines.
};

} // namespace osgParticleLesson
