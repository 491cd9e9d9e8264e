#include "FrostedPane.h"
#include "pictures/Pictures.h"

namespace tests {
namespace {

TEST(Frost, GrowsIsWipedByDraggingGrowsBackAndIsUploadedOnlyThen) {
    const osg::ref_ptr pane = new FrostedPane;
    Offscreen view(200, 100);
    view.viewer().setSceneData(pane);
    view.viewer().getCamera()->setClearColor({0, 0, 0, 1});
    const auto frostAt = [&](double time, int x, int y) { return pixelAt(*view.capture(time), x, y).z(); };
    EXPECT_EQ(frostAt(0.0, 100, 50), 0.0);
    EXPECT_GT(frostAt(0.3 * FrostedPane::growthTime, 10, 50), frostAt(0.3 * FrostedPane::growthTime, 100, 50) + 0.1);
    const osg::ref_ptr<osg::Image> frosted = view.capture(20.0);
    EXPECT_GT(pixelAt(*frosted, 100, 70).z(), 0.35);

    osgGA::EventQueue& pointer = *view.viewer().getEventQueue();
    pointer.windowResize(0, 0, 200, 100, 0.0);
    pointer.mouseMotion(100, 80, 0.0);
    const unsigned int uploads = pane->image().getModifiedCount();
    view.capture(30.0);
    EXPECT_EQ(pane->image().getModifiedCount(), uploads);

    // The pointer's y runs downwards, and the picture's upwards.
    pointer.mouseButtonPress(40, 30, 1, 0.0);
    pointer.mouseMotion(160, 30, 0.0);
    pointer.mouseButtonRelease(160, 30, 1, 0.0);
    for (const int x : {40, 100, 159}) EXPECT_EQ(frostAt(30.0, x, 70), 0.0);
    EXPECT_EQ(frostAt(30.0, 100, 30), pixelAt(*frosted, 100, 30).z());
    EXPECT_LT(frostAt(32.0, 100, 70), 0.1);
    EXPECT_EQ(largestDifference(*view.capture(50.0), *frosted), 0);
}

} // namespace
} // namespace tests
