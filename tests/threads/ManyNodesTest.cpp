#include "base/Parallel.h"
#include "support/Effects.h"

#include <osgParticleLesson/ParticleNode.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/CoordinateSystemNode>
#include <osg/MatrixTransform>
#include <osg/PositionAttitudeTransform>
#include <osg/Switch>
#include <osgUtil/UpdateVisitor>

#include <random>
#include <thread>

namespace tests {
namespace {

/// Asks each node for a result as soon as it has been updated, so that each is stepped by itself.
struct OneByOne : osgUtil::UpdateVisitor {
    void apply(osg::Group& group) override {
        osgUtil::UpdateVisitor::apply(group);
        if (const auto* node = dynamic_cast<ParticleNode*>(&group)) node->getSimulation().getTime();
    }
    using osgUtil::UpdateVisitor::apply;
};

/// Runs the host's code in the middle of the update.
struct HostCallback : osg::Callback {
    explicit HostCallback(std::function<void(double)> work) : action(std::move(work)) {}
    bool run(osg::Object* object, osg::Object* data) override {
        action(data->asNodeVisitor()->getFrameStamp()->getSimulationTime());
        return traverse(object, data);
    }

    std::function<void(double)> action;
};

struct OwnTransform : osg::Transform {
    bool computeLocalToWorldMatrix(osg::Matrix& matrix, osg::NodeVisitor* /*visitor*/) const override {
        EXPECT_EQ(std::this_thread::get_id(), maker);
        matrix.preMultTranslate(osg::Vec3d(1, 2, 3));
        return true;
    }

    std::thread::id maker = std::this_thread::get_id();
};

/// A random graph of small nodes, among transforms, callbacks and classes of the host's.
class Crowd {
public:
    explicit Crowd(unsigned int seed) : _random(seed) {
        _root->addChild(_world);
        while (_nodes.size() < 300) grow(*_world, 0);
    }

    /// What the host saw during the update, and can see after it.
    std::vector<double> update(osg::NodeVisitor& visitor, unsigned int frame) {
        const osg::ref_ptr stamp = new osg::FrameStamp;
        stamp->setFrameNumber(frame);
        stamp->setSimulationTime(frame * 0.021);
        for (const auto& mover : _movers) mover->postMult(osg::Matrix::rotate(0.1, osg::X_AXIS));
        for (std::size_t index = 0; frame == 15 && index < _nodes.size(); index += 3) _nodes[index]->setStartTime(0.3);
        visitor.setFrameStamp(stamp);
        _root->accept(visitor);
        for (const auto& node : _nodes)
            _seen.insert(_seen.end(),
                         {static_cast<double>(node->getSimulation().getHash() >> 12U), node->getSimulation().getTime(),
                          node->getBound().radius(), static_cast<double>(node->getNumParents())});
        _seen.push_back(_root->getBound().radius());
        return std::exchange(_seen, {});
    }

private:
    bool oneIn(unsigned int times) { return _random() % times == 0; }

    void grow(osg::Group& parent, int depth) {
        const osg::ref_ptr<osg::Node> child = depth < 3 && oneIn(3) ? makeGroup(depth) : makeNode();
        parent.addChild(child);
        if (oneIn(150)) _world->addChild(child);
        if (oneIn(40)) child->setNodeMask(0);
        if (oneIn(20)) setWind(*child, {0, 1.0 + depth, 0});
        if (oneIn(20)) setQuality(*child, 0.5);
        if (oneIn(150))
            child->addUpdateCallback(new HostCallback([this](double time) {
                for (const auto& node : _nodes) _seen.push_back(node->getSimulation().getTime());
                setWind(*_world, {time, 0, 0});
            }));
    }

    osg::ref_ptr<osg::Node> makeGroup(int depth) {
        osg::ref_ptr<osg::Group> group;
        if (oneIn(30)) group = new OwnTransform;
        else if (oneIn(30)) {
            const osg::ref_ptr globe = new osg::CoordinateSystemNode;
            globe->setEllipsoidModel(new osg::EllipsoidModel);
            group = globe;
        } else if (oneIn(4)) group = new osg::Switch;
        else if (oneIn(4)) group = new osg::PositionAttitudeTransform;
        else group = _movers.emplace_back(new osg::MatrixTransform(osg::Matrix::translate(1, depth, 0)));
        do grow(*group, depth + 1);
        while (!oneIn(3));
        return group;
    }

    osg::ref_ptr<osg::Node> makeNode() {
        static const std::vector<osg::ref_ptr<Effect>> effects{
            parseEmitter("Rate { perSecond 40 }; RadialVelocity { }; Acceleration { }; Drag { linear 1 }"),
            parseEmitter("space world; Rate { perSecond 90 }; Lifetime { seconds random(0.1 0.4) }; Drag { linear 2 }"),
            parseEmitter("Burst { count 9 }; Lifetime { seconds 0.2 }; RadialVelocity { }")};
        ParticleNode* const node = _nodes.emplace_back(new ParticleNode(effects[_random() % effects.size()]));
        node->setSeed(_random());
        node->setRemovesItself(oneIn(2));
        if (oneIn(3))
            node->setFinishedCallback(
                [this, number = _nodes.size()](ParticleNode&) { _seen.push_back(-static_cast<double>(number)); });
        if (oneIn(30)) node->setPaused(true);
        return node;
    }

    std::minstd_rand _random;
    osg::ref_ptr<osg::Group> _root = new OwnTransform;
    osg::ref_ptr<osg::Group> _world = new osg::Group;
    std::vector<osg::ref_ptr<ParticleNode>> _nodes;
    std::vector<osg::ref_ptr<osg::MatrixTransform>> _movers;
    std::vector<double> _seen;
};

TEST(Workers, NoHostCanTellThatNodesAreSteppedTogether) {
    Simulation::setMaxThreads(4);
    for (unsigned int seed = 1; seed <= 6 || (seed <= 200 && parallel::threadsSeen() < 2); ++seed) {
        Crowd together(seed);
        Crowd apart(seed);
        osgUtil::UpdateVisitor stock;
        OneByOne own;
        for (unsigned int frame = 0; frame < 20; ++frame)
            ASSERT_TRUE(together.update(stock, frame) == apart.update(own, frame))
                << "seed " << seed << ", frame " << frame;
    }
    // No pool here is large enough to be spread by itself, so only nodes that are stepped together reach a worker.
    EXPECT_GT(parallel::threadsSeen(), 1U);
    Simulation::setMaxThreads(0);
}

TEST(Workers, CallbacksOfTheHostsBetweenNodesDoNotKeepThemApart) {
    const osg::ref_ptr root = new osg::Group;
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate { perSecond 100 }; Turbulence { }");
    for (int index = 0; index < 300; ++index) {
        const osg::ref_ptr vehicle = new OwnTransform;
        const osg::ref_ptr node = new ParticleNode(effect);
        vehicle->addChild(node);
        vehicle->addUpdateCallback(new HostCallback([node = node.get()](double time) { node->setSpeed(1.0 + time); }));
        root->addChild(vehicle);
    }
    const auto threadsUsedBy = [&](osg::NodeVisitor& visitor, unsigned int firstFrame) {
        Simulation::setMaxThreads(4);
        for (unsigned int frame = firstFrame; frame < firstFrame + 100 && parallel::threadsSeen() < 2; ++frame) {
            const osg::ref_ptr stamp = new osg::FrameStamp;
            stamp->setFrameNumber(frame);
            stamp->setSimulationTime(frame / 300.0);
            visitor.setFrameStamp(stamp);
            root->accept(visitor);
            root->getBound();
        }
        return parallel::threadsSeen();
    };
    OneByOne own;
    osgUtil::UpdateVisitor stock;
    EXPECT_EQ(threadsUsedBy(own, 0), 0U);
    EXPECT_GT(threadsUsedBy(stock, 100), 1U);
    Simulation::setMaxThreads(0);
}

TEST(Workers, ANodeMayBeDestroyedInAnyThreadWhileItsStepsAreDue) {
    const osg::ref_ptr root = new osg::Group;
    const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 5 }");
    for (int index = 0; index < 200; ++index) root->addChild(new ParticleNode(effect));
    osgUtil::UpdateVisitor visitor;
    visitor.setFrameStamp(new osg::FrameStamp);
    root->accept(visitor);
    std::vector<osg::ref_ptr<osg::Node>> expired;
    for (unsigned int index = 0; index < 150; ++index) expired.emplace_back(root->getChild(index));
    root->removeChildren(0, 150);
    expired.resize(100);
    std::thread pager([&] { expired.clear(); });
    for (unsigned int index = 0; index < 50; ++index)
        EXPECT_EQ(static_cast<ParticleNode*>(root->getChild(index))->getSimulation().getCount(), 5U);
    pager.join();
}

} // namespace
} // namespace tests
