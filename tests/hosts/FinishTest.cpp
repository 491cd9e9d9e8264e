#include "pictures/Hosted.h"

#include <osg/LOD>
#include <osg/Switch>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgUtil/SceneView>
#include <osgUtil/UpdateVisitor>

namespace tests {
namespace {

enum class HostKind { Viewer, SceneView, BareVisitor };

class Finish : public testing::TestWithParam<HostKind> {
protected:
    Finish() {
        if (GetParam() == HostKind::Viewer) _view.emplace(root);
        _sceneView->setDefaults();
        if (GetParam() == HostKind::SceneView) _sceneView->setSceneData(root);
    }

    void update() {
        const osg::ref_ptr stamp = new osg::FrameStamp;
        stamp->setFrameNumber(++_frame);
        stamp->setSimulationTime(0.1 * _frame);
        if (GetParam() == HostKind::Viewer) return _view->viewer().frame(stamp->getSimulationTime());
        _sceneView->setFrameStamp(stamp);
        if (GetParam() == HostKind::SceneView) return _sceneView->update();
        osgUtil::UpdateVisitor visitor;
        visitor.setFrameStamp(stamp);
        root->accept(visitor);
    }

    osg::ref_ptr<ParticleNode> oneShot() const {
        osg::ref_ptr node = new ParticleNode(_effect);
        node->setRemovesItself(true);
        return node;
    }

    osg::ref_ptr<osg::Group> root = new osg::Group;

private:
    osg::ref_ptr<Effect> _effect = parseEmitter("capacity 1; Burst { count 1 }; Lifetime { seconds 0.15 }");
    std::optional<FlatView> _view;
    osg::ref_ptr<osgUtil::SceneView> _sceneView = new osgUtil::SceneView;
    unsigned int _frame = 0;
};

INSTANTIATE_TEST_SUITE_P(, Finish, testing::Values(HostKind::Viewer, HostKind::SceneView, HostKind::BareVisitor));

TEST_P(Finish, IsNotLostWhenTheHostReplacesItsRootsCallbackOrState) {
    const osg::ref_ptr<ParticleNode> node = oneShot();
    int finishes = 0;
    node->setFinishedCallback([&](ParticleNode&) { ++finishes; });
    root->addChild(node);
    for (int frame = 0; frame < 6; ++frame) {
        const osg::ref_ptr own = new osg::NodeCallback;
        root->setUpdateCallback(own);
        if (frame == 3) root->setStateSet(nullptr);
        update();
        EXPECT_EQ(root->getUpdateCallback(), own);
        EXPECT_EQ(own->getNestedCallback(), nullptr);
    }
    EXPECT_EQ(finishes, 1);
    EXPECT_EQ(root->getNumChildren(), 0U);
    EXPECT_EQ(root->getStateSet(), nullptr);
}

TEST_P(Finish, LeavesNoCallbackInASceneThatIsSavedAtAnyMoment) {
    const TemporaryFolder folder;
    root->addChild(oneShot());
    for (int frame = 0; frame < 5; ++frame) {
        update();
        for (const char* name : {"scene.osgt", "scene.osgb", "scene.osgx"}) {
            ASSERT_TRUE(osgDB::writeNodeFile(*root, folder / name));
            const LoadResult loaded = loadFile(folder / name);
            ASSERT_EQ(toString(loaded.diagnostics), "");
            const osg::Node& copy = *loaded.object->asNode();
            EXPECT_EQ(copy.asGroup()->getNumChildren(), root->getNumChildren());
            EXPECT_FALSE(copy.getUpdateCallback() || (copy.getStateSet() && copy.getStateSet()->getUpdateCallback()));
        }
        EXPECT_TRUE(!root->getStateSet() || GetParam() == HostKind::BareVisitor);
    }
    EXPECT_EQ(root->getNumChildren(), 0U);
}

TEST_P(Finish, ACallbackMayChangeTheGraphOrStartItsNodeAgain) {
    const osg::ref_ptr<ParticleNode> node = oneShot();
    int finishes = 0;
    node->setFinishedCallback([&](ParticleNode& own) {
        for (int count = 0; count < 50; ++count) root->insertChild(0, new osg::Group);
        if (++finishes < 3) own.seek(0.0);
    });
    root->addChild(node);
    for (int frame = 0; frame < 14; ++frame) update();
    EXPECT_EQ(finishes, 3);
    EXPECT_EQ(root->getNumChildren(), 150U);
}

/// Each call moves all the children after it, so one call for each node would take quadratic time.
struct CountingGroup : osg::Group {
    void childRemoved(unsigned int /*position*/, unsigned int /*count*/) override { ++removals; }
    int removals = 0;
};

TEST_P(Finish, ThousandsLeaveTogetherAndTheRestKeepTheirPlaces) {
    const osg::ref_ptr counting = new CountingGroup;
    const osg::ref_ptr plain = new osg::Group;
    const osg::ref_ptr toggle = new osg::Switch;
    const osg::ref_ptr lod = new osg::LOD;
    std::vector<osg::ref_ptr<osg::Node>> staying;
    for (int index = 0; index < 2000; ++index) {
        const osg::ref_ptr<osg::Node> child =
            index % 3 == 1 ? staying.emplace_back(new osg::Group) : osg::ref_ptr<osg::Node>(oneShot());
        plain->addChild(child);
        toggle->addChild(child, index % 2 == 0);
        lod->addChild(child, 0.0F, static_cast<float>(index));
        if (index % 3 != 1) counting->addChild(child);
    }
    for (osg::Group* group : std::initializer_list<osg::Group*>{counting, plain, toggle, lod}) root->addChild(group);
    for (int frame = 0; frame < 4; ++frame) update();
    EXPECT_EQ(counting->getNumChildren(), 0U);
    EXPECT_EQ(counting->removals, 1);
    for (osg::Group* group : std::initializer_list<osg::Group*>{plain, toggle, lod}) {
        ASSERT_EQ(group->getNumChildren(), staying.size());
        for (unsigned int index = 0; index < staying.size(); ++index) {
            ASSERT_EQ(group->getChild(index), staying[index]);
            ASSERT_EQ(staying[index]->getNumParents(), 3U);
            ASSERT_EQ(toggle->getValue(index), (3 * index + 1) % 2 == 0);
            ASSERT_EQ(lod->getMaxRange(index), 3 * index + 1);
        }
    }
    EXPECT_EQ(root->getNumChildrenRequiringUpdateTraversal(), 0U);
}

} // namespace
} // namespace tests
