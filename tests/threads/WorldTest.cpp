#include "support/EffectMaker.h"
#include "support/UpdatedScene.h"

#include <osgParticleLesson/internal/WorkCounts.h>

#include <numeric>
#include <random>

namespace tests {
namespace {

/// The kernel launches of one frame, in which so many moving nodes share 64,000 particles.
double launchesOf(int nodes) {
    const std::string each = std::to_string(64000 / nodes);
    const osg::ref_ptr<Effect> effect = parseEmitter("space world; capacity " + each + "; Rate { perSecond " + each +
                                                     " }; Lifetime { seconds 0.99 }; Turbulence { }");
    UpdatedScene scene;
    std::vector<osg::MatrixTransform*> movers(nodes);
    for (osg::MatrixTransform*& mover : movers) mover = scene.add(new ParticleNode(effect));
    const auto drive = [&](double time) {
        for (osg::MatrixTransform* const mover : movers) moveTo(*mover, {time, 0, 0});
    };
    scene.play(1.1, drive);
    return static_cast<double>(internal::countWork([&] { scene.play(0.1, drive); }).kernelLaunches) / 6.0;
}

TEST(Worlds, LaunchKernelsByTheParticlesAndNotByTheNodes) {
    const double ofOne = launchesOf(1);
    EXPECT_GT(ofOne, 0.0);
    EXPECT_LT(launchesOf(1000), 2.0 * ofOne);
    EXPECT_LT(launchesOf(250), 1.5 * ofOne);
}

/// One node's life in a scene, which follows from its seed alone.
class Actor {
public:
    Actor(unsigned int seed, const std::vector<osg::ref_ptr<Effect>>& effects) : _random(seed), _effects(effects) {}

    /// Does what its host does before that frame.
    void act(UpdatedScene& scene, double time) {
        if (!_node || oneIn(60)) return replaceNode(scene);
        if (_isMoving)
            _mover->setMatrix(osg::Matrixd::rotate(time, osg::X_AXIS) * osg::Matrixd::translate(5 * time, 0, 0));
        if (oneIn(20)) _isMoving = !_isMoving;
        if (oneIn(25)) _node->setPaused(!_node->isPaused());
        if (oneIn(30)) _node->seek(between(0.0, 2.0));
        if (oneIn(40)) _node->setEffect(anyEffect());
        if (oneIn(15)) _node->setParameter("gain", between(0.5, 1.0));
        if (oneIn(15)) _node->trigger("go");
        if (oneIn(40)) _node->spawn({{between(-1.0, 1.0), 0, 0}});
        if (oneIn(40)) _node->isStopped() ? _node->resume() : _node->stop();
        if (oneIn(30)) _mover->setNodeMask(~_mover->getNodeMask());
    }

    /// Adds the node's state to those that it has had.
    void note() {
        if (_node) states.push_back(_node->getSimulation().getHash() + _node->getSimulation().getBornCount());
        if (_node) particles += _node->getSimulation().getCount();
    }

    std::vector<std::uint64_t> states;
    std::size_t particles = 0;

private:
    bool oneIn(unsigned int times) { return _random() % times == 0; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(_random() % 1000) / 1000;
    }
    Effect* anyEffect() { return _effects[_random() % _effects.size()]; }

    void replaceNode(UpdatedScene& scene) {
        scene.root->removeChild(_mover);
        _mover = nullptr;
        _node = oneIn(4) ? new ParticleNode(anyEffect()) : nullptr;
        if (!_node) return;
        _node->setSeed(_random());
        _mover = scene.add(_node);
    }

    std::mt19937 _random;
    const std::vector<osg::ref_ptr<Effect>>& _effects;
    osg::ref_ptr<ParticleNode> _node;
    osg::ref_ptr<osg::MatrixTransform> _mover;
    bool _isMoving = true;
};

/// Plays the actors with those seeds in one scene, in that order. One effect is edited half-way.
std::vector<Actor> playTogether(unsigned int round, const std::vector<unsigned int>& seeds, unsigned int threads) {
    const std::vector<osg::ref_ptr<Effect>> effects{
        EffectMaker(2 * round).make(), EffectMaker(2 * round + 1).make(),
        parseEmitter(
            "space world; step 0.05; Rate { perSecond 90 }; Lifetime { seconds random(0.1 0.6) }; Turbulence { }"),
        parseEmitter("space world; Burst { action go; count 20 }; Lifetime { seconds 0.1 }; RadialVelocity { }")};
    Simulation::setMaxThreads(threads);
    UpdatedScene scene;
    std::vector<Actor> actors;
    actors.reserve(seeds.size());
    for (const unsigned int seed : seeds) actors.emplace_back(seed, effects);
    for (int frame = 0; frame < 70; ++frame) {
        if (frame == 35) effects[2]->getEmitters()[0]->addModule("Drag", {{"linear", 2.0}});
        for (Actor& actor : actors) actor.act(scene, frame * 0.021);
        scene.update(frame * 0.021);
        for (Actor& actor : actors) actor.note();
    }
    Simulation::setMaxThreads(0);
    return actors;
}

TEST(Worlds, GiveAnInstanceTheSameBitsAloneAndInAnyCrowdOnAnyThreads) {
    for (unsigned int round = 0; round < 3; ++round) {
        std::vector<unsigned int> seeds(48);
        std::iota(seeds.begin(), seeds.end(), 100 * round);
        const std::vector<Actor> crowd = playTogether(round, seeds, 4);
        const std::vector<Actor> reversed = playTogether(round, {seeds.rbegin(), seeds.rend()}, 1);
        std::size_t particles = 0;
        for (std::size_t index = 0; index < seeds.size(); ++index) {
            SCOPED_TRACE("seed " + std::to_string(seeds[index]));
            ASSERT_TRUE(crowd[index].states == reversed[seeds.size() - 1 - index].states);
            ASSERT_TRUE(crowd[index].states == playTogether(round, {seeds[index]}, 1)[0].states);
            particles += crowd[index].particles;
        }
        EXPECT_GT(particles, 10000U);
    }
}

TEST(Worlds, ANodeThatIdlesGivesWhatASimulationThatNeverDoesGives) {
    const osg::ref_ptr<Effect> effect =
        parseEmitter("space world; Burst { action go; count 5 }; Lifetime { seconds 0.5 }; Inherit { }");
    const auto placeAt = [](double time) { return osg::Matrixd::translate(30 * std::sin(time), 30 * time, 0); };
    UpdatedScene scene;
    const osg::ref_ptr node = new ParticleNode(effect);
    osg::MatrixTransform* const mover = scene.add(node);
    Simulation plain(effect);
    const auto fly = [&](double time) {
        mover->setMatrix(placeAt(time));
        plain.setPlacement(placeAt(time));
        plain.advanceTo(time);
    };
    scene.update(0.0);
    plain.advanceTo(0.0);
    for (const double delay : {0.0, 0.2}) {
        scene.play(1.0, fly);
        EXPECT_EQ(internal::countWork([&] { scene.update(scene.time()); }).kernelLaunches, 0U);
        delay == 0.0 ? node->trigger("go") : node->triggerAt(scene.time() - delay, "go");
        delay == 0.0 ? plain.trigger("go") : plain.triggerAt(scene.time() - delay, "go");
        scene.play(0.1, fly);
        ASSERT_EQ(plain.getCount(), 5U);
        EXPECT_EQ(node->getSimulation().getHash(), plain.getHash()) << delay;
    }
}

} // namespace
} // namespace tests
