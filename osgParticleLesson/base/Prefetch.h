#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>

namespace osgParticleLesson {

inline constexpr std::size_t cacheLine = 64;

/// Prefetches memory that is about to be used. Scenes of many small effects spend most of their time on cache misses.
template <typename... Address> void prefetchLines(const Address*... addresses) {
    (hwy::Prefetch(addresses), ...);
    // Without this, GCC sees a loop with no effect and removes it.
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

} // namespace osgParticleLesson
