#include "READMEHeaders.inc"

namespace {

/// It comes before all other headers, so that it compiles only if the README names those that it needs.
osg::ref_ptr<osgParticleLesson::EmitterConfig> runTheReadme(osg::Group* scene) {
#include "README1.inc"
#include "README2.inc"
#include "README3.inc"
    return flames;
}

} // namespace

#include "support/Effects.h"

#include <osgParticleLesson/Scene.h>

namespace tests {
namespace {

TEST(Readme, ItsCodeLoadsSteersAndSaves) {
    const TemporaryFolder folder;
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder / "");
    osgDB::Registry::instance()->getDataFilePathList().push_back(dataPath(""));
    const osg::ref_ptr scene = new osg::Group;
    const osg::ref_ptr<EmitterConfig> flames = runTheReadme(scene);
    std::filesystem::current_path(before);

    ASSERT_EQ(findParticleNodes(*scene).size(), 2U);
    EXPECT_EQ(findParticleNodes(*scene)[1]->getParameter("intensity"), 0.5);
    ASSERT_TRUE(flames);
    EXPECT_EQ(flames->getName(), "flames");
    EXPECT_EQ(flames->get("capacity").toNumber(), 200.0);
}

} // namespace
} // namespace tests
