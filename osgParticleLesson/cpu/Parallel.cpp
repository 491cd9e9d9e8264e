#include "cpu/Parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <optional>

namespace osgParticleLesson::parallel {
namespace {

struct Workers {
    std::optional<tbb::global_control> raisedLimit;
    std::optional<tbb::task_arena> arena{std::in_place};
    bool alone = false;
    unsigned int epoch = 1;
    std::atomic<unsigned int> seen{0};
};

/// Never destroyed, because oneTBB may have shut down by then.
Workers& workers() {
    static auto* const instance = new Workers;
    return *instance;
}

void noteThisThread() {
    thread_local unsigned int epoch = 0;
    if (epoch == workers().epoch) return;
    epoch = workers().epoch;
    ++workers().seen;
}

} // namespace

void spread(std::size_t count, std::size_t grain, const RangeFunction& work) {
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        noteThisThread();
        work(range.begin(), range.end());
    };
    const tbb::blocked_range<std::size_t> all(0, count, grain);
    if (workers().alone) run(all);
    else workers().arena->execute([&] { tbb::parallel_for(all, run); });
}

void setMaxThreads(unsigned int threads) {
    constexpr unsigned int mostThreads = 256;
    const int wanted = static_cast<int>(std::min(threads, mostThreads));
    Workers& state = workers();
    state.arena.emplace(wanted == 0 ? static_cast<int>(tbb::task_arena::automatic) : wanted);
    state.raisedLimit.reset();
    // The limit is the whole process's, so it is only ever raised.
    if (wanted > tbb::info::default_concurrency())
        state.raisedLimit.emplace(tbb::global_control::max_allowed_parallelism, wanted);
    state.alone = wanted == 1;
    state.seen = 0;
    ++state.epoch;
}

unsigned int threadsSeen() { return workers().seen; }

} // namespace osgParticleLesson::parallel
