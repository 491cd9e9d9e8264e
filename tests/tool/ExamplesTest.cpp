#include "support/Shell.h"

#include <osgDB/ReadFile>

#include <sstream>

namespace tests {

namespace {

TEST(Examples, TheOwnModuleSwingsAsASpring) {
    std::istringstream printed(runScript(TemporaryFolder(), "'" BUILD_DIR "/bin/ownmodule'").out);
    int lines = 0;
    for (double time = 0.0, x = 0.0; printed >> time >> x; ++lines) EXPECT_NEAR(x, std::sin(2.0 * time), 0.003);
    EXPECT_EQ(lines, 3);
}

TEST(Examples, TheAircraftLeavesAContrail) {
    const TemporaryFolder folder;
    ASSERT_EQ(runScript(folder, "env -u DISPLAY '" BUILD_DIR "/bin/aircraft' aircraft.png").status, 0);
    const osg::ref_ptr<osg::Image> picture = osgDB::readRefImageFile(folder / "aircraft.png");
    int white = 0;
    for (int y = 0; y < picture->t(); ++y)
        for (int x = 2 * picture->s() / 3; x < picture->s(); ++x) white += picture->getColor(x, y).r() > 0.85F ? 1 : 0;
    EXPECT_GT(white, 500);
}

} // namespace

} // namespace tests
