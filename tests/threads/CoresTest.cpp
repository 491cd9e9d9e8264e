#include "base/Cores.h"
#include "base/Parallel.h"
#include "support/Effects.h"

#ifdef __linux__
#include <OpenThreads/Thread>

#include <atomic>
#include <thread>

namespace tests {
namespace {

cpu_set_t ownCores() {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return set;
}

void pinToOneCore() {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
}

TEST(Cores, WorkersStayOnTheOneThatAProcessWasStartedWith) {
#ifdef EMULATED
    GTEST_SKIP() << "qemu cannot start a second process for another processor";
#endif
    testing::FLAGS_gtest_death_test_style = "threadsafe";
    const auto spreadWork = [] {
        const int coresFound = cores::count();
        std::atomic<int> widest{0};
        Simulation::setMaxThreads(3);
        for (int run = 0; run < 2000 && parallel::threadsSeen() < 2; ++run)
            parallel::forRanges(100, 1, [&](std::size_t, std::size_t) {
                const cpu_set_t own = ownCores();
                if (CPU_COUNT(&own) > 1) widest = CPU_COUNT(&own);
                std::this_thread::yield();
            });
        std::_Exit(coresFound == 1 && widest == 0 && parallel::threadsSeen() > 1 ? 0 : 1);
    };
    // The test is run again in a new process, which inherits this thread's cores, as under taskset.
    const cpu_set_t all = ownCores();
    pinToOneCore();
    EXPECT_EXIT(spreadWork(), testing::ExitedWithCode(0), "");
    sched_setaffinity(0, sizeof all, &all);
}

TEST(Cores, AViewerThatPinsItsThreadDoesNotPinTheWorkers) {
    if (cores::count() < 2) GTEST_SKIP() << "there is only one core";
    std::atomic<int> workersCores{0};
    std::thread([&] {
        OpenThreads::SetProcessorAffinityOfCurrentThread(OpenThreads::Affinity(sched_getcpu()));
        Simulation::setMaxThreads(0);
        const std::thread::id viewer = std::this_thread::get_id();
        // On a busy machine a worker may still be run on the viewer's core, so the test asks where it is allowed.
        for (int run = 0; run < 2000 && workersCores == 0; ++run)
            parallel::forRanges(100, 1, [&](std::size_t, std::size_t) {
                const cpu_set_t own = ownCores();
                if (std::this_thread::get_id() != viewer) workersCores = CPU_COUNT(&own);
                std::this_thread::yield();
            });
    }).join();
    EXPECT_EQ(workersCores, cores::count());
}

TEST(Cores, AThreadThatIsLentTheProcesssGetsItsOwnBack) {
    if (cores::count() < 2) GTEST_SKIP() << "there is only one core";
    std::thread([] {
        pinToOneCore();
        const cpu_set_t before = ownCores();
        {
            const cores::ScopedAffinity affinity;
            const cpu_set_t meanwhile = ownCores();
            EXPECT_EQ(CPU_COUNT(&meanwhile), cores::count());
        }
        parallel::forRanges(100, 1, [](std::size_t, std::size_t) {});
        const cpu_set_t after = ownCores();
        EXPECT_TRUE(CPU_EQUAL(&before, &after));
    }).join();
}

} // namespace
} // namespace tests
#endif
