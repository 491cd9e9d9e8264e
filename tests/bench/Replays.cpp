// What moves of the clock and late commands cost.

#include "Rows.h"
#include "Stage.h"
#include "counters/Heap.h"
#include "workloads/Staging.h"

#include <cstdio>
#include <numeric>

namespace bench {
namespace {

using namespace osgParticleLesson;

/// The battle from the cockpit, with a clock that can be moved. Costs leave out the scene without particles.
class Debrief {
public:
    Debrief() {
        Stage empty(workloads::makeBattle(workloads::BattleView::Cockpit, false));
        std::vector<double> times;
        for (const FrameTime& time : timeTurn(empty)) times.push_back(time.all);
        _emptyCost = meanOf(times);
    }

    /// The next frame is that many frames after the last one.
    double costOfFrame(int frames) {
        _stage.moveClock(frames - 1);
        doOtherWork();
        return _stage.frameWithoutPixels().all - _emptyCost;
    }

    std::vector<double> play(int count, int framesEach) {
        std::vector<double> costs(count);
        for (double& cost : costs) cost = costOfFrame(framesEach);
        return costs;
    }

    /// Moves the clock, and plays forwards until every effect is exact.
    std::vector<double> jump(int frames) {
        std::vector<double> costs{costOfFrame(frames)};
        while (!std::all_of(_nodes.begin(), _nodes.end(),
                            [](const auto& node) { return node->getSimulation().isExact(); })) {
            if (costs.size() > 1000) throw std::runtime_error("the battle stays inexact after a jump");
            costs.push_back(costOfFrame(1));
        }
        return costs;
    }

private:
    Stage _stage{workloads::makeBattle(workloads::BattleView::Cockpit)};
    std::vector<osg::ref_ptr<ParticleNode>> _nodes = findParticleNodes(_stage.root());
    double _emptyCost = 0.0;
};

void measureStepsBack(Debrief& battle) {
    for (const int frames : {1, 6}) {
        std::vector<double> ordinary;
        std::vector<double> costs;
        for (int turn = 0; turn < 9; ++turn) {
            ordinary.push_back(meanOf(battle.play(20, 1)));
            const std::vector<double> after = battle.jump(-frames);
            const double added = std::accumulate(after.begin() + 1, after.end(), 0.0) -
                                 ordinary.back() * static_cast<double>(after.size() - 1);
            costs.push_back(after[0] + std::max(added, 0.0));
        }
        printCost("the battle, " + std::to_string((frames * 1000 + 30) / 60) + " ms back, with what later frames add",
                  "an ordinary frame", {quantileOf(costs, 0.5), meanOf(ordinary)}, "2× at most");
    }
}

void measureJumps(Debrief& battle, double yardstick) {
    double slowest = 0.0;
    std::size_t longest = 0;
    for (const int seconds : {-1, -10, 5, -20, 15}) {
        const std::vector<double> costs = battle.jump(60 * seconds);
        slowest = std::max(slowest, quantileOf(costs, 1.0));
        longest = std::max(longest, costs.size());
        battle.play(10, 1);
    }
    printCost("the battle's slowest frame after five jumps of 1 to 20 s", "the yardstick", {slowest, yardstick},
              "2× at most");
    std::printf("| frames until all of it is exact, at worst | %zu | | | 120 at most |\n", longest);
}

void measureBackwards(Debrief& battle) {
    const double forwards = meanOf(battle.play(60, 1));
    const std::int64_t bytesBefore = heap::bytesInUse();
    const double backwards = meanOf(battle.play(600, -1));
    printCost("the battle, played backwards for 10 s", "forwards", {backwards, forwards}, "4× at most");
    std::printf("| memory that its checkpoints and rebuilds have added by then | %.0f MB | | | |\n",
                1e-6 * static_cast<double>(heap::bytesInUse() - bytesBefore));
}

/// Gives its node a command in each frame, with the effect's time.
struct Commander : osg::NodeCallback {
    using Give = std::function<void(ParticleNode& node, double time, workloads::Dice& dice)>;

    explicit Commander(Give given) : give(std::move(given)) {}

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        give(static_cast<ParticleNode&>(*node), visitor->getFrameStamp()->getSimulationTime(), dice);
        traverse(node, visitor);
    }

    Give give;
    workloads::Dice dice;
};

void measureLateCommands() {
    const auto compare = [](const std::string& title, const std::string& preset, int copies,
                            const std::function<Commander::Give(double delay)>& commandsWith) {
        const auto yardWith = [&](double delay) {
            const auto make = [&] {
                const osg::ref_ptr<ParticleNode> node = loadPreset(preset);
                node->setSpawnsOnly(preset == "impactearth");
                node->addUpdateCallback(new Commander(commandsWith(delay)));
                return node;
            };
            return workloads::makeYard(make, {copies, 15.0});
        };
        Stage late(yardWith(0.1));
        Stage punctual(yardWith(0.0));
        Stage empty(workloads::makeYard([] { return new osg::Group; }, {copies}));
        printCost(title + ", 0.1 s late", "on time", costsOf({&late, &punctual, &empty}, 12), "3× at most");
    };
    compare("three spawns of `impactearth` a frame", "impactearth", 1, [](double delay) {
        return [delay](ParticleNode& node, double time, workloads::Dice& dice) {
            for (int shot = 0; shot < 3; ++shot) {
                const SpawnPoint point{{dice.onSquare(16.0), 0.0}};
                if (delay > 0.0) node.spawnAt(time - delay, point);
                else node.spawn(point);
            }
        };
    });
    compare("a parameter for each of 100 `smoke` in each frame", "smoke", 100, [](double delay) {
        return [delay](ParticleNode& node, double time, workloads::Dice& dice) {
            if (delay > 0.0) node.setParameterAt(time - delay, "intensity", dice.between(0.9, 1.1));
            else node.setParameter("intensity", dice.between(0.9, 1.1));
        };
    });
}

void measureManyCommands() {
    const osg::ref_ptr<Effect> effect = loadPreset("impactearth")->getEffect();
    const auto supply = [&](int count) {
        Simulation simulation(effect);
        simulation.setSpawnsOnly(true);
        workloads::Dice dice;
        for (int index = 0; index < count; ++index)
            simulation.spawnAt(dice.between(10.0, 3600.0), {{dice.onSquare(3000.0), 0.0}});
        simulation.advanceTo(0.1);
    };
    printCost("supplying 50,000 spawns out of order", "5,000",
              race({[&] { supply(50000); }, [&] { supply(5000); }}, 5, 1), "about 10×");

    const auto repeat = [&](int count) {
        Simulation simulation(effect);
        simulation.setSpawnsOnly(true);
        simulation.setParameter("intensity", 0.0);
        for (const int stride : {1, 7919}) {
            simulation.advanceTo(0.5);
            for (int turn = 0; turn < count; ++turn) simulation.spawn({{3.0 * (turn * stride % count), 0.0, 0.0}});
            simulation.advanceTo(0.52);
        }
    };
    printCost("20,000 spawns in a frame, and again in a replay in another order", "2,000",
              race({[&] { repeat(20000); }, [&] { repeat(2000); }}, 5, 1), "about 10×");
}

} // namespace

void measureReplays() {
    Stage peer(osgParticleFountain, 100, 1000);
    Stage empty(noFountain, 0, 1000);
    const double yardstick = costsOf({&peer, &empty}, 4)[0];
    {
        Debrief battle;
        measureStepsBack(battle);
        measureJumps(battle, yardstick);
        measureBackwards(battle);
    }
    measureLateCommands();
    measureManyCommands();
}

} // namespace bench
