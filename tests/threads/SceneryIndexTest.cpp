#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <numeric>

namespace tests {
namespace {

/// A level square of 10 m that counts how often its triangles are read.
class CountedTile : public osg::Drawable {
public:
    osg::BoundingBox computeBoundingBox() const override { return {-5, -5, 0, 5, 5, 0}; }

    using osg::Drawable::accept;
    void accept(osg::PrimitiveFunctor& functor) const override {
        ++reads;
        const std::array<osg::Vec3, 4> corners{{{-5, -5, 0}, {5, -5, 0}, {5, 5, 0}, {-5, 5, 0}}};
        functor.setVertexArray(4, corners.data());
        functor.drawArrays(GL_TRIANGLE_FAN, 0, 4);
    }

    mutable std::atomic<int> reads{0};
};

/// 100 by 100 tiles in one group, and nodes that drop stones on them.
class TiledGround : public testing::Test, public UpdatedScene {
protected:
    void layTiles(bool sharesOne) {
        for (int index = 0; index < 10000; ++index) {
            const int row = index / 100;
            const osg::ref_ptr place =
                new osg::MatrixTransform(osg::Matrixd::translate(10.0 * (index % 100), 10.0 * row, 0.0));
            place->addChild(sharesOne && index > 0 ? tiles[0] : tiles.emplace_back(new CountedTile));
            ground->addChild(place);
        }
        root->addChild(ground);
    }

    osg::ref_ptr<ParticleNode> addDropper() {
        osg::ref_ptr node = new ParticleNode(stones);
        node->setSpawnsOnly(true);
        setScenery(*add(node), ground);
        return node;
    }

    int reads() const {
        return std::accumulate(tiles.begin(), tiles.end(), 0,
                               [](int sum, const auto& tile) { return sum + tile->reads; });
    }

    static void expectAllAt(ParticleNode& node, double height, std::size_t count) {
        const std::vector<Particle> particles = node.getSimulation().getParticles();
        EXPECT_EQ(particles.size(), count);
        for (const Particle& each : particles) ASSERT_NEAR(each.position.z(), height, 0.01);
    }

    osg::ref_ptr<Effect> stones =
        parseEmitter("space world; capacity 200; Burst { count 200 }; SphereShape { radius 0.5 }\n"
                     "Lifetime { seconds 20 }; Acceleration; GroundCollider { level -50; bounce 0 }");
    osg::ref_ptr<osg::Group> ground = new osg::Group;
    std::vector<osg::ref_ptr<CountedTile>> tiles;
};

TEST_F(TiledGround, IsReadOnlyBelowParticlesAndOnlyOnceForAllNodes) {
    layTiles(false);
    std::vector<osg::ref_ptr<ParticleNode>> nodes(12);
    for (osg::ref_ptr<ParticleNode>& node : nodes) node = addDropper();
    play(0.2);
    EXPECT_EQ(reads(), 0);
    for (const osg::ref_ptr<ParticleNode>& node : nodes)
        for (const double along : {0.0, 990.0}) node->spawn({{along, along, 2.0}});
    play(1.0);
    for (const osg::ref_ptr<ParticleNode>& node : nodes) expectAllAt(*node, 0.0, 400);
    EXPECT_EQ(reads(), 2);

    ground->getChild(0)->asTransform()->asMatrixTransform()->setMatrix(osg::Matrixd::translate(0.0, 0.0, -1.0));
    ground->getChild(9999)->asTransform()->asMatrixTransform()->setMatrix(osg::Matrixd::translate(990.0, 990.0, -1.0));
    play(1.0);
    expectAllAt(*nodes[7], -1.0, 400);
    EXPECT_EQ(reads(), 2);
}

TEST_F(TiledGround, ReadsASharedGeometryOnce) {
    layTiles(true);
    const osg::ref_ptr<ParticleNode> node = addDropper();
    for (int index = 0; index < 20; ++index) node->spawn({{50.0 * index, 30.0 * index, 2.0}});
    play(1.0);
    expectAllAt(*node, 0.0, 4000);
    EXPECT_EQ(reads(), 1);
}

TEST_F(TiledGround, MayHoldTheEffectsThemselves) {
    layTiles(true);
    const osg::ref_ptr node = new ParticleNode(stones);
    osg::MatrixTransform* const vehicle = add(node, {300.0, 300.0, 3.0});
    vehicle->addChild(new CountedTile);
    const osg::ref_ptr above = new ParticleNode(stones);
    add(above, {300.0, 300.0, 5.0});
    setScenery(*root, root);
    play(1.5, [&](double time) { moveTo(*vehicle, {300.0 + time, 300.0, 3.0}); });
    expectAllAt(*above, 3.0, 200);
}

TEST_F(TiledGround, IsMetInAReplayWhereverTheParticlesWere) {
    layTiles(false);
    const osg::ref_ptr<ParticleNode> node = addDropper();
    node->setHistoryLength(100.0);
    play(0.1);
    node->spawn({{900.0, 20.0, 2.0}});
    play(2.0);
    const std::uint64_t hash = node->getSimulation().getHash();
    const double then = node->getSimulation().getTime();
    play(25.0, {}, 30.0);
    node->spawn({{0.0, 500.0, 2.0}});
    play(1.0);
    node->seek(then);
    expectAllAt(*node, 0.0, 200);
    EXPECT_EQ(node->getSimulation().getHash(), hash);
    EXPECT_TRUE(node->getSimulation().isExact());
}

} // namespace
} // namespace tests
