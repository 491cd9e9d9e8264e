#pragma once

#include <cstddef>
#include <functional>

/// All parallel work goes through here.
namespace osgParticleLesson::parallel {

using RangeFunction = std::function<void(std::size_t begin, std::size_t end)>;

void spread(std::size_t count, std::size_t grain, const RangeFunction& work);

/// Calls `work` on ranges that together cover 0 to `count`. Fewer than two grains run on the calling thread, as
/// does a call from within spread work. Other threads have the StandardFloatMode meanwhile.
template <typename Work> void forRanges(std::size_t count, std::size_t grain, const Work& work) {
    if (count >= 2 * grain) spread(count, grain, std::cref(work));
    else if (count > 0) work(std::size_t{0}, count);
}

/// Sets the number of threads; 0 means one per core. No work may be running.
void setMaxThreads(unsigned int threads);

/// How many threads may do spread work at once, the caller's included.
std::size_t threadCount();

/// How many threads have done spread work since setMaxThreads() was last called.
unsigned int threadsSeen();

} // namespace osgParticleLesson::parallel
