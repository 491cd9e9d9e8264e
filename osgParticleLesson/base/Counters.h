#pragma once

#include <atomic>
#include <cstdint>

/// The counters behind internal::countWork(). While nothing counts, they are only read, so threads do not contend.
namespace osgParticleLesson::counters {

inline std::atomic<bool> areOn{false};
inline std::atomic<std::uint64_t> kernelLaunches{0};
inline std::atomic<std::uint64_t> bytesUploaded{0};

inline void add(std::atomic<std::uint64_t>& counter, std::uint64_t amount) {
    if (areOn.load(std::memory_order_relaxed)) counter.fetch_add(amount, std::memory_order_relaxed);
}

} // namespace osgParticleLesson::counters
