#include "pictures/Pictures.h"

#include <osgParticleLesson/ParticleEventHandler.h>

#include <osgDB/ReadFile>
#include <osgGA/TrackballManipulator>

namespace tests {
namespace {

using Key = osgGA::GUIEventAdapter;

class Keys : public testing::Test {
protected:
    Keys() {
        view.show(node);
        view.viewer().frame(0.0);
    }

    void press(int key, int times = 1) {
        for (int count = 0; count < times; ++count) {
            view.viewer().getEventQueue()->keyPress(key, 0.0);
            view.viewer().getEventQueue()->keyRelease(key, 0.0);
        }
        view.viewer().frame(time += 0.01);
    }

    double value(const char* name) const { return node->getParameter(name).value_or(999.0); }

    osg::ref_ptr<ParticleNode> node =
        dynamic_cast<ParticleNode*>(osgDB::readRefNodeFile(dataPath("effects/lesson19.osgt")).get());
    Offscreen view{160, 120};
    double time = 0.0;
};

TEST_F(Keys, EachStepsItsParameterAndStopsAtItsLimit) {
    struct Row {
        std::vector<int> keys;
        const char* parameter;
        double step;
        double limit;
    };
    const std::vector<Row> rows{{{'6', Key::KEY_KP_6, Key::KEY_KP_Right}, "gravity_x", 0.01, 1.5},
                                {{'4', Key::KEY_KP_4, Key::KEY_KP_Left}, "gravity_x", -0.01, -1.5},
                                {{'8', Key::KEY_KP_8, Key::KEY_KP_Up}, "gravity_y", 0.01, 1.5},
                                {{'2', Key::KEY_KP_2, Key::KEY_KP_Down}, "gravity_y", -0.01, -1.5},
                                {{Key::KEY_Right}, "speed_x", 1, 200},
                                {{Key::KEY_Left}, "speed_x", -1, -200},
                                {{Key::KEY_Up}, "speed_y", 1, 200},
                                {{Key::KEY_Down}, "speed_y", -1, -200},
                                {{'+', Key::KEY_KP_Add}, "slowdown", -0.01, 1},
                                {{'-', Key::KEY_KP_Subtract}, "slowdown", 0.01, 4},
                                {{Key::KEY_Page_Up, Key::KEY_KP_Page_Up}, "zoom", 0.1, -1},
                                {{Key::KEY_Page_Down, Key::KEY_KP_Page_Down}, "zoom", -0.1, -100}};
    for (const Row& row : rows) {
        for (const int key : row.keys) {
            const double before = value(row.parameter);
            press(key);
            EXPECT_NEAR(value(row.parameter), before + row.step, 1e-9) << key;
        }
        press(row.keys[0], 1000);
        EXPECT_EQ(value(row.parameter), row.limit);
    }
}

TEST_F(Keys, EnterTogglesTheRainbowAndSpaceTakesTheNextColor) {
    press(Key::KEY_Return);
    EXPECT_EQ(value("rainbow"), 0.0);
    press(Key::KEY_KP_Enter);
    EXPECT_EQ(value("rainbow"), 1.0);
    press(Key::KEY_Space, 11);
    EXPECT_EQ(value("rainbow"), 0.0);
    EXPECT_EQ(value("color"), 11.0);
    press(Key::KEY_Space);
    EXPECT_EQ(value("color"), 0.0);
}

TEST_F(Keys, TabBurstsAndEscapeQuits) {
    view.viewer().frame(time = 2.0);
    EXPECT_GT(momentsOf(node->getSimulation().getParticles()).spread.z(), 1.0);
    press(Key::KEY_Tab);
    EXPECT_LT(momentsOf(node->getSimulation().getParticles()).spread.z(), 0.1);
    press(Key::KEY_Escape);
    EXPECT_TRUE(view.viewer().done());
}

TEST_F(Keys, ZoomMovesThePictureAndTheBoundButNotTheParticles) {
    node->seek(0.08);
    node->setPaused(true);
    const int litBefore = Light(*view.capture(0.0)).litPixels;
    const double centerBefore = node->getBound().center().y();
    const std::uint64_t hash = node->getSimulation().getHash();
    press(Key::KEY_Page_Up, 200);
    EXPECT_NEAR(static_cast<double>(Light(*view.capture(time)).litPixels) / litBefore, 4.0, 0.6);
    EXPECT_NEAR(node->getBound().center().y(), centerBefore - 20.0, 0.01);
    EXPECT_EQ(node->getSimulation().getHash(), hash);
}

TEST_F(Keys, SpaceDoesNotAlsoSendTheCameraHome) {
    const osg::ref_ptr manipulator = new osgGA::TrackballManipulator;
    view.viewer().setCameraManipulator(manipulator);
    manipulator->setDistance(123.0);
    press(Key::KEY_Space);
    EXPECT_EQ(manipulator->getDistance(), 123.0);
}

TEST_F(Keys, ANodeWithTwoParentsHearsOnceAndItsCloneHearsToo) {
    const osg::ref_ptr clone = osg::clone(node.get());
    const osg::ref_ptr scene = new osg::Group;
    for (osg::Node* child : {node.get(), clone.get(), node.get()}) scene->addChild(child);
    view.viewer().setSceneData(scene);
    press(Key::KEY_Right, 2);
    EXPECT_EQ(value("speed_x"), 2.0);
    EXPECT_EQ(clone->getParameter("speed_x"), 2.0);
}

TEST_F(Keys, AHandlerOnTheViewSteersItsTargetAndLeavesShortcutsAlone) {
    node->setEventCallback(nullptr);
    view.viewer().addEventHandler(new ParticleEventHandler(node));
    press(Key::KEY_Up);
    view.viewer().getEventQueue()->keyPress(Key::KEY_Control_L, 0.0, Key::KEY_Control_L);
    press(Key::KEY_Up);
    EXPECT_EQ(value("speed_y"), 1.0);
}

} // namespace
} // namespace tests
