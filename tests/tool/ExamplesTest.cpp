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

TEST(Examples, TheVolcanoHasAPlumeOfAshAmongColouredStreaks) {
    const TemporaryFolder folder;
    EXPECT_EQ(runScript(folder, "env -u DISPLAY '" BUILD_DIR "/bin/volcano' --picture volcano.png").error, "");
    const osg::ref_ptr<osg::Image> picture = osgDB::readRefImageFile(folder / "volcano.png");
    int ash = 0;
    int green = 0;
    for (int y = 0; y < picture->t(); ++y)
        for (int x = 0; x < picture->s(); ++x) {
            const osg::Vec4 color = picture->getColor(x, y);
            ash += color.b() > 0.3F && color.r() > color.g() && color.g() > color.b() ? 1 : 0;
            green += color.g() > color.r() + 0.2F ? 1 : 0;
        }
    EXPECT_GT(ash, 2000);
    EXPECT_GT(green, 2000);
}

TEST(Examples, TheRangeShowsAFireballOnlyAfterTheStrike) {
    const TemporaryFolder folder;
    const auto flamePixelsAt = [&](const std::string& time) {
        const Outcome outcome = runScript(folder, "env -u DISPLAY '" BUILD_DIR "/bin/range' range.png " + time);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.error, "");
        const osg::ref_ptr<osg::Image> picture = osgDB::readRefImageFile(folder / "range.png");
        int count = 0;
        for (int y = 60; y < picture->t(); ++y)
            for (int x = 0; x < picture->s(); ++x)
                count += picture->getColor(x, y).r() > 0.9F && picture->getColor(x, y).b() < 0.5F ? 1 : 0;
        return count;
    };
    EXPECT_LT(flamePixelsAt("0.5"), 100);
    EXPECT_GT(flamePixelsAt("9.4"), 2000);
}

} // namespace

} // namespace tests
