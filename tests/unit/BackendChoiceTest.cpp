#include "world/BackendChoice.h"
#include "cpu/CpuBackend.h"
#include "kernel/Compilation.h"
#include "sim/replay/Player.h"
#include "support/Effects.h"

namespace tests {
namespace {

/// Chooses for `auto`, and is told what a graphics card would say, since the tests' own driver is software.
struct Automatic {
    explicit Automatic(const std::string& emitter)
        : compiled(Compilation::of(parseEmitter(emitter, "parameter flow 1 range 0 9"))->compiled()),
          player(compiled, std::make_unique<CpuBackend>(*compiled)) {
        choice.request(ParticleNode::Backend::Auto);
        choice.choose(compiled, player.timeline());
    }

    bool isOnGpuAfter(const GpuReport::DriverSupport& support) {
        if (choice.reportAwaitingSupport()) choice.reportAwaitingSupport()->give(support);
        choice.readDriverSupport();
        choice.choose(compiled, player.timeline());
        return choice.isOnGpu();
    }

    std::shared_ptr<const CompiledEffect> compiled;
    Player player;
    BackendChoice choice;
};

const GpuReport::DriverSupport newCard{{}, false, true};
const GpuReport::DriverSupport oldCard{{}, false, false};
const std::string largeEmitter = "capacity 100000; Rate { perSecond 50000*flow }; ";
const std::string unsortedEmitter = largeEmitter + "sorted false";

TEST(BackendChoices, AutoTakesTheGpuOnlyForALargeEffect) {
    EXPECT_TRUE(Automatic(largeEmitter).isOnGpuAfter(newCard));
    EXPECT_FALSE(Automatic("capacity 100000; Rate { perSecond 500 }").isOnGpuAfter(newCard));
}

TEST(BackendChoices, AutoAvoidsASoftwareDriver) {
    EXPECT_FALSE(Automatic(largeEmitter).isOnGpuAfter({{}, true, true}));
}

TEST(BackendChoices, AutoAvoidsADriverThatRefusesTheEffect) {
    EXPECT_FALSE(Automatic(largeEmitter).isOnGpuAfter({"too large", false, true}));
}

TEST(BackendChoices, AutoTakesAnOldCardOnlyWithoutSorting) {
    EXPECT_FALSE(Automatic(largeEmitter).isOnGpuAfter(oldCard));
    Automatic unsorted(unsortedEmitter);
    EXPECT_TRUE(unsorted.isOnGpuAfter(oldCard));
}

TEST(BackendChoices, AutoLeavesAnOldCardWhenAParameterOutgrowsTheCapacity) {
    Automatic unsorted(unsortedEmitter);
    ASSERT_TRUE(unsorted.isOnGpuAfter(oldCard));
    unsorted.player.setParameter("flow", 3.0);
    EXPECT_FALSE(unsorted.isOnGpuAfter(oldCard));
}

} // namespace
} // namespace tests
