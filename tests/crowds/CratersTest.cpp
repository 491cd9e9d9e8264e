#include "counters/GlCalls.h"
#include "counters/Heap.h"
#include "pictures/Pictures.h"
#include "workloads/Workload.h"

#include <osgParticleLesson/internal/WorkCounts.h>

namespace tests {
namespace {

TEST(Craters, TenThousandTakeNoStepsAndOneDrawCall) {
    if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are not counted here";
    const auto costOf = [](int count) {
        const workloads::Workload craters = workloads::makeCraters(count, false);
        Offscreen view(320, 180);
        view.viewer().setSceneData(craters.root);
        view.setView(craters.viewAt(0.0));
        const TestClock::Ticking machine(0.0);
        for (const double time : {0.0, 20.0, 20.1, 20.2, 20.3}) view.viewer().frame(time);
        EXPECT_EQ(getMarks(*craters.root, 20.3).size(), static_cast<std::size_t>(count));
        glCalls::take();
        const std::uint64_t allocations = heap::allocations();
        const std::uint64_t launches = internal::countWork([&] { view.viewer().frame(20.4); }).kernelLaunches;
        const std::uint64_t allocated = heap::allocations() - allocations;
        return std::tuple(glCalls::take().draws(), allocated, launches);
    };
    const auto [bareDraws, bareAllocations, bareLaunches] = costOf(0);
    const auto [draws, allocations, launches] = costOf(10'000);
    EXPECT_EQ(draws - bareDraws, 1U);
    EXPECT_LE(allocations, bareAllocations + 12) << "OSG makes the marks' render bins anew";
    EXPECT_LE(launches - bareLaunches, 10'000U / 256 + 1) << "only the kernel that draws them runs";
}

} // namespace
} // namespace tests
