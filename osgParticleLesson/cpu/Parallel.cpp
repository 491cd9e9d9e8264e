#include "cpu/Parallel.h"

#include "cpu/Cores.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <optional>
#include <thread>
#include <vector>

namespace osgParticleLesson::parallel {
namespace {

struct Workers {
    Workers() { resize(0); }

    void resize(unsigned int threads) {
        constexpr unsigned int mostThreads = 256;
        const int wanted = threads == 0 ? cores::count() : static_cast<int>(std::min(threads, mostThreads));
        arena.emplace(wanted);
        raisedLimit.reset();
        // The limit is the whole process's, so it is only ever raised.
        if (wanted > tbb::info::default_concurrency())
            raisedLimit.emplace(tbb::global_control::max_allowed_parallelism, wanted);
        alone = wanted == 1;
        seen = 0;
        ++epoch;
    }

    /// Counts the calling thread, and frees it from an inherited core if it is one of oneTBB's.
    void noteThread(bool isWorker) {
        thread_local unsigned int notedIn = 0;
        if (notedIn == epoch) return;
        notedIn = epoch;
        ++seen;
        if (isWorker) cores::useAll();
    }

    std::optional<tbb::global_control> raisedLimit;
    std::optional<tbb::task_arena> arena;
    bool alone = false;
    unsigned int epoch = 0;
    std::atomic<unsigned int> seen{0};
};

/// Never destroyed, because oneTBB may have shut down by then.
Workers& workers() {
    static auto* const instance = new Workers;
    return *instance;
}

thread_local bool isCaller = false;
thread_local bool isWorking = false;

struct Working {
    Working() { isWorking = true; }
    Working(const Working&) = delete;
    Working& operator=(const Working&) = delete;
    ~Working() { isWorking = false; }
};

// ThreadSanitizer cannot see how a oneTBB built without it hands work over, and would report races that are none.
#ifdef OSGPARTICLELESSON_PLAIN_THREADS
constexpr bool watchesRaces = true;
#else
constexpr bool watchesRaces = false;
#endif

template <typename Run>
void runOnPlainThreads(const tbb::blocked_range<std::size_t>& all, std::size_t most, const Run& run) {
    const std::size_t parts = std::min(most, all.size());
    std::vector<std::thread> threads;
    for (std::size_t part = 0; part < parts; ++part)
        threads.emplace_back(
            run, tbb::blocked_range<std::size_t>(all.size() * part / parts, all.size() * (part + 1) / parts));
    for (std::thread& thread : threads) thread.join();
}

} // namespace

void spread(std::size_t count, std::size_t grain, const RangeFunction& work) {
    // A thread that waited for inner work would take up other outer work, in the middle of its own.
    if (isWorking) return work(0, count);
    Workers& state = workers();
    isCaller = true;
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        state.noteThread(!isCaller);
        const Working working;
        work(range.begin(), range.end());
    };
    const tbb::blocked_range<std::size_t> all(0, count, grain);
    if (state.alone) run(all);
    else if (watchesRaces) runOnPlainThreads(all, state.arena->max_concurrency(), run);
    else state.arena->execute([&] { tbb::parallel_for(all, run); });
}

void setMaxThreads(unsigned int threads) { workers().resize(threads); }

unsigned int threadsSeen() { return workers().seen; }

} // namespace osgParticleLesson::parallel
