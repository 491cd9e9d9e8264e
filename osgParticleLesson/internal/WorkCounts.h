#pragma once

#include <osgParticleLesson/Export.h>

#include <cstdint>
#include <functional>

namespace osgParticleLesson::internal {

/// Work that cannot be seen from outside the library.
struct WorkCounts {
    std::uint64_t kernelLaunches = 0; ///< Runs of one kernel over up to 256 particles, on the CPU.
    std::uint64_t bytesUploaded = 0;  ///< Bytes of the stream buffers that were handed out to be written.
};

/// Counts what the library does in all threads while `work` runs. Counting slows it, so do not time that. Only one
/// thread may count at a time.
OSGPARTICLELESSON_EXPORT WorkCounts countWork(const std::function<void()>& work);

} // namespace osgParticleLesson::internal
