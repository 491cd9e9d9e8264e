#include "support/Effects.h"

#include <osgParticleLesson/ParticleNode.h>
#include <osgParticleLesson/Surroundings.h>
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

void update(osg::Node& node, unsigned int frame, double time) {
    const osg::ref_ptr stamp = new osg::FrameStamp;
    stamp->setFrameNumber(frame);
    stamp->setSimulationTime(time);
    osgUtil::UpdateVisitor visitor;
    visitor.setFrameStamp(stamp);
    visitor.setTraversalNumber(frame);
    node.accept(visitor);
    node.getBound();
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

    // With a wind, the first frame has to seek.
    for (const double wind : {0.0, 3.0})
        expectTheSameInEveryOrder<ParticleNode>([&](const auto& setUp) {
            const osg::ref_ptr node = new ParticleNode(effect);
            setWind(*node, {wind, 0.0, 0.0});
            setUp(*node);
            for (unsigned int frame = 0; frame <= 10; ++frame) update(*node, frame, frame / 10.0);
            return std::pair(node->getSimulation().getCount(), node->getSimulation().getHash());
        });
}

TEST(SetUpOrder, AnActionOrASpawnSurvivesARestartBeforeItsStep) {
    const osg::ref_ptr<Effect> onAction = parseEmitter("Burst { count 3; action go }; Lifetime { seconds 9 }");
    const std::vector<std::function<void(ParticleNode&)>> restarts{
        [](ParticleNode& node) {
            setWind(node, {3.0, 0.0, 0.0});
        },
        [](ParticleNode& node) { node.setSeed(7); }, [](ParticleNode& node) { node.seek(0.0); },
        [](ParticleNode& node) { node.setEffect(osg::clone(node.getEffect(), osg::CopyOp::DEEP_COPY_ALL)); },
        [](ParticleNode& node) { node.setPlacementFunction([](double) { return osg::Matrixd(); }); }};
    for (std::size_t restart = 0; restart < restarts.size(); ++restart) {
        for (unsigned int choices = 0; choices < 8; ++choices) {
            SCOPED_TRACE(testing::Message() << "restart " << restart << ", choices " << choices);
            const bool spawns = choices & 1U;
            const osg::ref_ptr node = new ParticleNode(spawns ? spray() : onAction);
            node->setSpawnsOnly(spawns);
            if (choices & 2U) node->setHistoryLength(60.0);
            const unsigned int given = choices & 4U ? 3 : 0;
            for (unsigned int frame = 0; frame <= 10; ++frame) {
                if (frame == given) {
                    if (spawns) node->spawn({});
                    else node->trigger("go");
                    restarts[restart](*node);
                }
                update(*node, frame, frame / 10.0);
            }
            EXPECT_EQ(node->getSimulation().getCount(), 3U);

            // It is in the record too.
            update(*node, 11, 0.9);
            EXPECT_EQ(node->getSimulation().getCount(), 3U);
        }
    }
}

} // namespace
} // namespace tests
