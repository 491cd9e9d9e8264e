#include "collision/Scenery.h"
#include "support/Meshes.h"

#include <gtest/gtest.h>
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osg/Switch>

#include <random>

namespace tests {
namespace {

using namespace osgParticleLesson;

/// A random graph with wide groups, shared models, switches and large meshes, which is edited at random.
class RandomTown {
public:
    explicit RandomTown(unsigned int seed) : _random(seed) {
        _models = {new osg::ShapeDrawable(new osg::Box({}, 3.0F)),
                   terrain(24, 30.0F, [](float x, float y) { return std::sin(x) + std::cos(y); }), terrain(2, 8.0F)};
        for (int count = 0; count < 60; ++count) add();
    }

    osg::Vec3d anyPoint(double half) {
        std::uniform_real_distribution within(-half, half);
        return {within(_random), within(_random), within(_random) / 4.0};
    }

    void edit() {
        osg::Group& group = *_groups[_random() % _groups.size()];
        const unsigned int kind = _random() % 5;
        if (kind == 0) add();
        else if (kind == 1 && group.getNumChildren() > 0) group.removeChild(_random() % group.getNumChildren());
        else if (osg::Switch* const toggle = group.asSwitch(); toggle && group.getNumChildren() > 0)
            toggle->setValue(0, !toggle->getValue(0));
        else if (auto* const moved = dynamic_cast<osg::MatrixTransform*>(&group)) moved->setMatrix(anyPlacement());
        if (kind != 4) return;
        auto& vertices = *dynamic_cast<osg::Vec3Array*>(_models[1]->asGeometry()->getVertexArray());
        for (osg::Vec3& vertex : vertices) vertex.z() = -vertex.z();
        vertices.dirty();
        _models[1]->dirtyBound();
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;

private:
    osg::Matrixd anyPlacement() {
        return osg::Matrixd::rotate(anyPoint(3.0).x(), anyPoint(1.0)) * osg::Matrixd::translate(anyPoint(20.0));
    }

    void add() {
        osg::Group& parent = _random() % 3 == 0 ? *_groups[_random() % _groups.size()] : *root;
        const osg::ref_ptr placed = new osg::MatrixTransform(anyPlacement());
        placed->addChild(_models[_random() % _models.size()]);
        _groups.emplace_back(placed);
        if (_random() % 4 != 0) return void(parent.addChild(placed));
        _groups.emplace_back(new osg::Switch)->addChild(placed);
        parent.addChild(_groups.back());
    }

    std::mt19937 _random;
    std::vector<osg::ref_ptr<osg::Node>> _models;
    std::vector<osg::ref_ptr<osg::Group>> _groups{root};
};

TEST(SceneryIndex, MeetsWhatOneTreeOfAllTheTrianglesMeetsWhileTheGraphIsEdited) {
    int hits = 0;
    for (unsigned int seed = 1; seed <= 3; ++seed) {
        RandomTown town(seed);
        const std::shared_ptr<Scenery> scenery = Scenery::of(*town.root, false);
        EXPECT_EQ(scenery, Scenery::of(*town.root, false));
        const osg::ref_ptr stamp = new osg::FrameStamp;
        for (int round = 0; round < 8; ++round) {
            // Some rounds are far enough apart for the index to forget what it has read.
            for (int frame = 0; frame < (round % 3 == 0 ? 700 : 1); ++frame) {
                stamp->setFrameNumber(stamp->getFrameNumber() + 1);
                scenery->beginFrame(*stamp);
            }
            for (int edit = 0; edit < 6; ++edit) town.edit();
            const std::shared_ptr<const TriangleTree> whole = TriangleTree::of(*town.root);
            const std::shared_ptr<const TriangleTree> patch = scenery->patchAround({{}, 60.0});
            for (int ray = 0; ray < 100; ++ray) {
                const osg::Vec3d from = town.anyPoint(25.0);
                const osg::Vec3d travel = town.anyPoint(6.0);
                const Collidable::Contact expected = whole->sweep(from - whole->origin(), travel, 1e-4);
                hits += expected.share <= 1.0 ? 1 : 0;
                for (const Collidable::Contact& found :
                     {scenery->sweep(from, travel, 1e-4), patch->sweep(from - patch->origin(), travel, 1e-4)}) {
                    ASSERT_NEAR(found.share, expected.share, 1e-3) << "seed " << seed << ", round " << round;
                    ASSERT_LT((found.normal - expected.normal).length(), 1e-3);
                }
            }
        }
    }
    EXPECT_GT(hits, 400);
}

} // namespace
} // namespace tests
