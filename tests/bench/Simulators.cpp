#include "Rows.h"
#include "Stage.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/MatrixTransform>

#include <cstdio>
#include <random>

namespace bench {

using namespace osgParticleLesson;

void measureLinesOfSight() {
    Stage stage(ourFountainWith([](EmitterConfig& emitter) { emitter.set("blend", "translucent"); }), 100000);
    ParticleNode& node = *findParticleNodes(stage.root()).at(0);
    double seen = 0.0;
    const auto step = [&] { node.advance(1.0 / 60.0); };
    const auto stepAndAsk = [&] {
        step();
        seen = 0.0;
        for (int row = 0; row < 25; ++row)
            for (int column = 0; column < 40; ++column)
                seen +=
                    findTransmittance(stage.root(), {0, -30, 3}, {0.5 * column - 10.0, 30.0, 0.6 * row - 4.0}) / 1000.0;
    };
    stage.frameWithoutPixels();
    std::vector<double> times = race({stepAndAsk, step, [&] { stage.frameWithoutPixels(); }}, 6, 5, doOtherWork);
    if (seen < 0.02 || seen > 0.98) throw std::runtime_error("the lines of sight miss the fountain");
    times[0] -= times[1];
    printCost("1,000 lines of sight among 100,000 particles", "one step of them", times, "a few");
    printCost("the same", "one frame of them", {times[0], times[2]}, "");
}

void measureImpacts() {
    struct Gunfire : osg::NodeCallback {
        void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
            std::uniform_real_distribution across(-8.0, 8.0);
            for (; shots < 200.0 * visitor->getFrameStamp()->getSimulationTime(); ++shots)
                static_cast<ParticleNode*>(node)->spawn({{across(random), across(random), 0.0}});
            traverse(node, visitor);
        }

        std::mt19937 random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): every run is the same
        int shots = 0;
    };
    const auto impacts = [](int) {
        const osg::ref_ptr<ParticleNode> node = loadPreset("impactearth");
        node->setSpawnsOnly(true);
        node->addUpdateCallback(new Gunfire);
        return Fountain{node, positionsOf(node)};
    };
    Stage stage(impacts, 0);
    Stage empty(noFountain, 0);
    const double cost = costsOf({&stage, &empty}, 6)[0];
    std::printf("| 200 impacts a second from one node, %zu particles | %.3g ms, %zu draw | | | one draw |\n",
                stage.positions().size(), cost, static_cast<std::size_t>(stage.countGlCalls().draws()));
}

void measureReducedResolution() {
    const auto thickSmoke = [](int) {
        const osg::ref_ptr<ParticleNode> node = loadPreset("smoke");
        node->setParameter("intensity", 2.0);
        node->seek(14.0);
        const osg::ref_ptr roundTheEye = new osg::MatrixTransform(osg::Matrixd::translate(0, -14, -10));
        roundTheEye->addChild(node);
        return Fountain{roundTheEye, positionsOf(node)};
    };
    for (const unsigned int divisor : {2, 4}) {
        Stage reduced(thickSmoke, 0, 1, 0.1);
        Stage full(thickSmoke, 0, 1, 0.1);
        setResolutionDivisor(*reduced.root().getOrCreateStateSet(), divisor);
        printRatio("whole frame in thick smoke, at 1/" + std::to_string(divisor) + " resolution", "ours at full",
                   race({[&] { reduced.wholeFrame(); }, [&] { full.wholeFrame(); }}, 5, 4), "2×");
        if (std::abs(reduced.light() / full.light() - 1.0) > 0.03)
            throw std::runtime_error("the reduced picture differs");
    }
}

void measureLighting() {
    const auto playing = [](const osg::ref_ptr<Effect>& effect) {
        return [effect](int) {
            const osg::ref_ptr node = new ParticleNode(effect);
            return Fountain{node, positionsOf(node)};
        };
    };
    const osg::ref_ptr<Effect> fire = loadPreset("fire")->getEffect();
    Stage lit(playing(fire), 0, 1000, 6.0);
    Stage flat(playing(withoutLighting(*fire)), 0, 1000, 6.0);
    Stage empty(noFountain, 0, 1000);
    printCost("the yard of `fire`, lit and giving light", "with flat light", costsOf({&lit, &flat, &empty}, 8),
              "1.33× at most");
}

} // namespace bench
