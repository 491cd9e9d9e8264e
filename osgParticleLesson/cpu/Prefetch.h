#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>

namespace osgParticleLesson {

inline constexpr std::size_t cacheLine = 64;

/// Asks the cache for memory that is about to be used. Many small effects spend most of their time waiting for it.
inline void prefetch(const void* start, std::size_t bytes) {
    for (std::size_t offset = 0; offset < bytes; offset += cacheLine) {
        hwy::Prefetch(static_cast<const char*>(start) + offset);
        // Without this, GCC sees a loop with no effect and removes it.
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }
}

} // namespace osgParticleLesson
