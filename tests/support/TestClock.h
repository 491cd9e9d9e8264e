#pragma once

#include <osgParticleLesson/internal/RealTime.h>

#include <atomic>
#include <cstdint>

namespace tests {

/// The real time of the library and the editor in every test program. It stands still unless a test moves it, so no
/// result depends on the machine's speed.
class TestClock {
public:
    static void pass(double seconds) { nanoseconds += inNanoseconds(seconds); }

    /// While one lives, each reading of the clock takes that many seconds, as on a machine of a chosen slowness.
    struct Ticking {
        explicit Ticking(double seconds) { nanosecondsPerReading = inNanoseconds(seconds); }
        ~Ticking() { nanosecondsPerReading = 0; }
    };

private:
    static std::int64_t inNanoseconds(double seconds) { return static_cast<std::int64_t>(seconds * 1e9); }
    static double read() { return 1e-9 * static_cast<double>(nanoseconds += nanosecondsPerReading); }

    static inline std::atomic<std::int64_t> nanoseconds{1'000'000'000};
    static inline std::atomic<std::int64_t> nanosecondsPerReading{0};
    static inline const bool isInstalled = (osgParticleLesson::internal::setRealTimeSource(read), true);
};

} // namespace tests
