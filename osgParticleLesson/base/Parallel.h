#pragma once

#include <cstddef>
#include <functional>

/// All parallel work goes through here.
namespace osgParticleLesson::parallel {

using RangeFunction = std::function<void(std::size_t begin, std::size_t end)>;

void spread(std::size_t count, std::size_t grain, const RangeFunction& work);

/// Parallel for: calls `work(begin, end)` on ranges that together cover [0, count). It runs on the calling thread if
/// count < 2 * grain, or if it is nested in other parallel work. Workers run under a StandardFloatMode.
template <typename Work> void forRanges(std::size_t count, std::size_t grain, const Work& work) {
    if (count >= 2 * grain) spread(count, grain, std::cref(work));
    else if (count > 0) work(std::size_t{0}, count);
}

/// Calls `work`, which may use oneTBB itself. While this thread waits in there, it takes on no task from outside, so
/// the caller may hold a mutex.
void isolate(const std::function<void()>& work);

/// Sets the number of threads; 0 means one per core. No work may be running.
void setMaxThreads(unsigned int threads);

/// The most threads that may do parallel work at once, including the caller's.
std::size_t threadCount();

/// How many distinct threads have done parallel work since setMaxThreads() was last called.
unsigned int threadsSeen();

} // namespace osgParticleLesson::parallel
