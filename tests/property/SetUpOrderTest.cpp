#include "support/Effects.h"

#include <osgUtil/UpdateVisitor>

#include <numeric>
#include <random>

namespace tests {
namespace {

/// Calls that a host may make before the first frame, in any order. They give 4 spawns of 3 particles each.
template <typename Player> std::vector<std::function<void(Player&)>> setUpCalls() {
    return {[](Player& player) { player.setHistoryLength(60.0); },
            [](Player& player) { player.setSpawnsOnly(true); },
            [](Player& player) { player.setSeed(7); },
            [](Player& player) { player.setParameter("pace", 2.0); },
            [](Player& player) { player.setParameterAt(0.3, "pace", 3.0); },
            [](Player& player) {
                player.setPlacementFunction([](double time) { return osg::Matrixd::translate(time, 0.0, 0.0); });
            },
            [](Player& player) {
                player.spawn({{1.0, 0.0, 0.0}});
            },
            [](Player& player) {
                player.spawnAt(0.1, {{2.0, 0.0, 0.0}});
            },
            [](Player& player) {
                player.spawnAt(0.2, {{3.0, 0.0, 0.0}});
            },
            [](Player& player) {
                player.spawnAt(0.8, {{4.0, 0.0, 0.0}});
            },
            [](Player& player) { player.stopAt(0.4); },
            [](Player& player) { player.resumeAt(0.6); }};
}

/// `play` makes a player, gives it to its argument to be set up, and returns its particles' count and hash at 1 s.
template <typename Player, typename Play> void expectTheSameInEveryOrder(const Play& play) {
    const std::vector<std::function<void(Player&)>> calls = setUpCalls<Player>();
    std::vector<std::size_t> order(calls.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto setUp = [&](Player& player) {
        for (const std::size_t index : order) calls[index](player);
    };
    const std::pair<std::size_t, std::uint64_t> first = play(setUp);
    EXPECT_EQ(first.first, 12U);
    for (unsigned int seed = 0; seed < 60; ++seed) {
        std::shuffle(order.begin(), order.end(), std::mt19937(seed));
        ASSERT_EQ(play(setUp), first) << testing::PrintToString(order);
    }
}

osg::ref_ptr<Effect> spray() {
    return parseEmitter("space world; Burst { count 3 }; Lifetime { seconds 9 }; ConeVelocity { speed pace }",
                        "parameter pace 1 range 0 5");
}

TEST(SetUpOrder, DoesNotMatterToASimulation) {
    const osg::ref_ptr<Effect> effect = spray();
    expectTheSameInEveryOrder<Simulation>([&](const auto& setUp) {
        Simulation simulation(effect);
        setUp(simulation);
        simulation.advanceTo(1.0);
        return std::pair(simulation.getCount(), simulation.getHash());
    });
}

TEST(SetUpOrder, DoesNotMatterToANode) {
    const osg::ref_ptr<Effect> effect = spray();
    expectTheSameInEveryOrder<ParticleNode>([&](const auto& setUp) {
        const osg::ref_ptr node = new ParticleNode(effect);
        setUp(*node);
        osgUtil::UpdateVisitor visitor;
        const osg::ref_ptr stamp = new osg::FrameStamp;
        visitor.setFrameStamp(stamp);
        for (unsigned int frame = 0; frame <= 10; ++frame) {
            stamp->setFrameNumber(frame);
            stamp->setSimulationTime(frame / 10.0);
            visitor.setTraversalNumber(frame);
            node->accept(visitor);
            node->getBound();
        }
        return std::pair(node->getSimulation().getCount(), node->getSimulation().getHash());
    });
}

} // namespace
} // namespace tests
