#include <osgParticleLesson/internal/RealTime.h>

#include <atomic>
#include <chrono>

namespace osgParticleLesson::internal {
namespace {

std::atomic<double (*)()> realTimeSource{nullptr};

} // namespace

double realTime() {
    if (const auto source = realTimeSource.load(std::memory_order_relaxed)) return source();
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void setRealTimeSource(double (*source)()) { realTimeSource = source; }

} // namespace osgParticleLesson::internal
