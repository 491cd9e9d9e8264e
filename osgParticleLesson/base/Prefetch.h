#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace osgParticleLesson {

inline constexpr std::size_t cacheLine = 64;

/// Prefetches memory that is about to be used. Scenes of many small effects spend most of their time on cache misses.
template <typename... Address> void prefetchLines(const Address*... addresses) {
    (hwy::Prefetch(addresses), ...);
    // Without this, GCC sees a loop with no effect and removes it.
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

inline void prefetch(const void* start, std::size_t bytes) {
    const std::size_t before = reinterpret_cast<std::uintptr_t>(start) % cacheLine;
    const auto* line = static_cast<const char*>(start);
    bytes += before;
    for (; bytes >= 4 * cacheLine; bytes -= 4 * cacheLine, line += 4 * cacheLine)
        prefetchLines(line, line + cacheLine, line + 2 * cacheLine, line + 3 * cacheLine);
    for (std::size_t offset = 0; offset < bytes; offset += cacheLine) prefetchLines(line + offset);
}

} // namespace osgParticleLesson
