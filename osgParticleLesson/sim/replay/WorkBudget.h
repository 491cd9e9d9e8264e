#pragma once

#include <osgParticleLesson/internal/RealTime.h>

#include <atomic>
#include <cstdint>

namespace osgParticleLesson {

/// The time that the instances of one frame may spend, between them, on catching up with a clock that has jumped. Any
/// number of threads may use it at once.
class WorkBudget {
public:
    void renew() { _start = _particleSteps = _deferredNanoseconds = 0; }

    /// Charges one step of some particles, each of which costs as much as `weight` plain ones. `deferredSeconds` is
    /// what the step will cost later in the frame, as on the GPU.
    void charge(std::size_t particles, double weight, double deferredSeconds) {
        // It is the same on both back ends, so that they agree on which effects are small.
        constexpr double stepOverhead = 500.0;
        if (_particleSteps.load(std::memory_order_relaxed) < fewestParticleSteps)
            _particleSteps += static_cast<std::int64_t>((static_cast<double>(particles) + stepOverhead) * weight);
        if (deferredSeconds > 0.0) _deferredNanoseconds += static_cast<std::int64_t>(deferredSeconds * 1e9);
    }

    /// Whether the frame has spent that many seconds. The first call after renew() starts the clock.
    bool hasSpent(double seconds) {
        const auto now = static_cast<std::int64_t>(internal::realTime() * 1e9);
        if (std::int64_t unset = 0; _start == 0) _start.compare_exchange_strong(unset, now);
        return _particleSteps >= fewestParticleSteps &&
               static_cast<double>(now - _start + _deferredNanoseconds) >= seconds * 1e9;
    }

private:
    /// A small effect is always caught up at once, however busy the machine is.
    static constexpr std::int64_t fewestParticleSteps = 1'000'000;

    std::atomic<std::int64_t> _start{0};
    std::atomic<std::int64_t> _particleSteps{0};
    std::atomic<std::int64_t> _deferredNanoseconds{0};
};

} // namespace osgParticleLesson
