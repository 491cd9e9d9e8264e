#include "base/Parallel.h"

#include "base/Cores.h"
#include "base/FloatMode.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace osgParticleLesson::parallel {
namespace {

// ThreadSanitizer cannot see the synchronisation in an uninstrumented oneTBB, and would report false races.
#ifdef OSGPARTICLELESSON_PLAIN_THREADS
constexpr bool watchesRaces = true;
#else
constexpr bool watchesRaces = false;
#endif

/// On first use, oneTBB takes the main thread's affinity mask as the process's, and gives it to every worker. A worker
/// pinned to the viewer's one core must wait for that core at every wake-up. So oneTBB is initialised here, at library
/// load, with the mask widened.
const int coresKnownToTbb = [] {
    const cores::ScopedAffinity affinity(cores::ScopedAffinity::Thread::Main);
    return tbb::info::default_concurrency();
}();

/// oneTBB's workers are shared by the whole process, and are pinned anyway if the host initialised oneTBB first. This
/// widens a worker's affinity while it is in our arena, and restores it when the worker leaves.
class CoreLender : public tbb::task_scheduler_observer {
public:
    explicit CoreLender(tbb::task_arena& arena) : tbb::task_scheduler_observer(arena) { observe(true); }
    CoreLender(const CoreLender&) = delete;
    CoreLender& operator=(const CoreLender&) = delete;
    ~CoreLender() override { observe(false); }

    void on_scheduler_entry(bool isWorker) override {
        if (isWorker && !affinity()) affinity().emplace();
    }
    void on_scheduler_exit(bool /*isWorker*/) override { affinity().reset(); }

private:
    static std::optional<cores::ScopedAffinity>& affinity() {
        thread_local std::optional<cores::ScopedAffinity> own;
        return own;
    }
};

/// An arena for some number of threads. It is never destroyed, because its observer restores the affinity of a worker
/// on exit from the arena, which may happen long after the work has ended.
struct Arena {
    explicit Arena(int threads) : tasks(threads), lender(tasks) {}

    tbb::task_arena tasks;
    CoreLender lender;
};

struct Workers {
    Workers() { resize(0); }

    void resize(unsigned int threads) {
        constexpr unsigned int mostThreads = 256;
        count = threads == 0 ? cores::count() : static_cast<int>(std::min(threads, mostThreads));
        seen = 0;
        ++epoch;
        raisedLimit.reset();
        if (count == 1) return;

        // The limit is the whole process's, so it is only ever raised.
        if (count > coresKnownToTbb) raisedLimit.emplace(tbb::global_control::max_allowed_parallelism, count);
        arena = &arenas.try_emplace(count, count).first->second.tasks;
    }

    void countThisThread() {
        thread_local unsigned int countedIn = 0;
        if (std::exchange(countedIn, epoch) != epoch) ++seen;
    }

    int count = 1;
    std::optional<tbb::global_control> raisedLimit;
    std::map<int, Arena> arenas;
    tbb::task_arena* arena = nullptr;
    unsigned int epoch = 0; ///< How often it has been resized.
    std::atomic<unsigned int> seen{0};
};

/// Never destroyed, because oneTBB may have shut down before static destructors run.
Workers& workers() {
    static auto* const instance = new Workers;
    return *instance;
}

thread_local bool isWorking = false;

struct Working {
    Working() { isWorking = true; }
    Working(const Working&) = delete;
    Working& operator=(const Working&) = delete;
    ~Working() { isWorking = false; }
};

template <typename Run>
void runOnPlainThreads(const tbb::blocked_range<std::size_t>& all, std::size_t most, const Run& run) {
    const std::size_t parts = std::min(most, all.size());
    std::vector<std::thread> threads;
    for (std::size_t part = 0; part < parts; ++part)
        threads.emplace_back([&, part] {
            const cores::ScopedAffinity affinity;
            run(tbb::blocked_range<std::size_t>(all.size() * part / parts, all.size() * (part + 1) / parts));
        });
    for (std::thread& thread : threads) thread.join();
}

} // namespace

void spread(std::size_t count, std::size_t grain, const RangeFunction& work) {
    // Nested calls run serially: a thread waiting for inner tasks would steal an outer task in the middle of its own.
    if (isWorking) return work(0, count);
    Workers& state = workers();
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        state.countThisThread();
        const StandardFloatMode mode;
        const Working working;
        work(range.begin(), range.end());
    };
    const tbb::blocked_range<std::size_t> all(0, count, grain);
    if (state.count == 1) run(all);
    else if (watchesRaces) runOnPlainThreads(all, state.count, run);
    else state.arena->execute([&] { tbb::parallel_for(all, run); });
}

void isolate(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

void setMaxThreads(unsigned int threads) { workers().resize(threads); }

std::size_t threadCount() { return workers().count; }

unsigned int threadsSeen() { return workers().seen; }

} // namespace osgParticleLesson::parallel
