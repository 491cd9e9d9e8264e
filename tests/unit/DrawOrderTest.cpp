#include "render/order/DrawOrder.h"
#include "support/Effects.h"

#include <numeric>
#include <random>

namespace tests {
namespace {

struct Ordered {
    std::vector<float> distances;
    std::vector<std::uint32_t> parts;
    std::vector<std::uint32_t> groups;
    std::vector<std::uint32_t> entries;
    std::vector<DrawOrder::Call> calls;
};

/// Each particle's entry is its number.
Ordered orderAtRandom(std::minstd_rand& random, std::uint32_t count, const std::function<float()>& distance,
                      std::uint32_t parts, std::uint32_t groups) {
    static DrawOrder order;
    Ordered result;
    std::vector<std::uint32_t> groupEnds(groups);
    for (std::uint32_t& end : groupEnds) end = random() % (count + 1);
    groupEnds.back() = count;
    std::sort(groupEnds.begin(), groupEnds.end());
    order.start(groupEnds, parts, count);
    for (std::uint32_t index = 0; index < count; ++index) {
        result.distances.push_back(distance());
        result.parts.push_back(random() % parts);
        result.groups.push_back(std::upper_bound(groupEnds.begin(), groupEnds.end(), index) - groupEnds.begin());
        order.set(index, 1, &result.distances.back(), index, &result.parts.back());
    }
    result.entries.resize(count);
    order.finish(result.entries.data(), result.calls);
    return result;
}

TEST(DrawOrder, IsAStableSortFromFarToNearOverAnyRange) {
    std::minstd_rand random(1);
    const auto uniform = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
    const std::vector<std::function<float()>> spreads{
        [&] { return uniform(50.0F, 51.0F); }, [&] { return uniform(-9.0F, 9.0F); },
        [&] { return std::exp(uniform(-20.0F, 20.0F)); }, [&] { return std::floor(uniform(1.0F, 5.0F)); },
        [] { return 3.0F; }};
    Simulation::setMaxThreads(3);
    for (const std::uint32_t count : {1U, 150U, 3000U, 60000U}) {
        for (const std::function<float()>& spread : spreads) {
            const Ordered ordered = orderAtRandom(random, count, spread, 1, 1);
            EXPECT_EQ(std::set(ordered.entries.begin(), ordered.entries.end()).size(), count);
            for (std::uint32_t place = 1; place < count; ++place) {
                const float before = ordered.distances[ordered.entries[place - 1]];
                const float after = ordered.distances[ordered.entries[place]];
                ASSERT_LE(after, before + 1e-5F * std::abs(before));
                ASSERT_TRUE(after != before || ordered.entries[place - 1] < ordered.entries[place]);
            }
        }
    }
    Simulation::setMaxThreads(0);
}

void forEachMixedOrder(
    const std::function<void(const Ordered&, std::uint32_t count, std::uint32_t parts, std::uint32_t groups)>& check) {
    std::minstd_rand random(2);
    for (int round = 0; round < 60; ++round) {
        const std::uint32_t count = 1 + random() % (round % 2 == 0 ? 20 : 5000);
        const std::uint32_t parts = 1 + random() % 5;
        const std::uint32_t groups = 1 + random() % (round % 3 == 0 ? 300 : 4);
        const Ordered ordered = orderAtRandom(
            random, count, [&] { return static_cast<float>(random() % 9999); }, parts, groups);
        ASSERT_NO_FATAL_FAILURE(check(ordered, count, parts, groups));
    }
}

TEST(DrawOrder, CallsAreFew) {
    forEachMixedOrder([](const Ordered& ordered, std::uint32_t, std::uint32_t parts, std::uint32_t groups) {
        EXPECT_LE(ordered.calls.size(), std::max(DrawOrder::callBudget(parts, groups), std::size_t{parts} * groups));
    });
}

TEST(DrawOrder, EachParticleIsInOneCallOfItsPartAndGroup) {
    forEachMixedOrder([](const Ordered& ordered, std::uint32_t count, std::uint32_t, std::uint32_t) {
        EXPECT_EQ(std::set(ordered.entries.begin(), ordered.entries.end()).size(), count);
        std::vector<int> draws(count);
        for (const DrawOrder::Call& call : ordered.calls)
            for (const std::uint32_t entry : Span(&ordered.entries[call.first], call.count)) {
                ++draws[entry];
                ASSERT_EQ(std::pair(ordered.parts[entry], ordered.groups[entry]), std::pair(call.part, call.group));
            }
        EXPECT_THAT(draws, testing::Each(1));
    });
}

TEST(DrawOrder, CallsGoFromFarToNearWithinEachPartInTurn) {
    forEachMixedOrder([](const Ordered& ordered, std::uint32_t count, std::uint32_t parts, std::uint32_t groups) {
        std::optional<std::uint32_t> before;
        for (const DrawOrder::Call& call : ordered.calls)
            for (std::uint32_t place = call.first; place < call.first + call.count; before = ordered.entries[place++]) {
                const std::uint32_t entry = ordered.entries[place];
                if (!before) continue;
                ASSERT_LE(ordered.parts[*before], ordered.parts[entry]);

                // The order is exact within a call, and everywhere while the calls are few enough.
                if (ordered.parts[*before] == ordered.parts[entry] &&
                    (place > call.first || count <= DrawOrder::callBudget(parts, groups))) {
                    ASSERT_GE(ordered.distances[*before], ordered.distances[entry]);
                }
            }
    });
}

} // namespace
} // namespace tests
