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

class Readme : public testing::Test {
protected:
    Readme() {
        const std::filesystem::path before = std::filesystem::current_path();
        std::filesystem::current_path(folder / "");
        osgDB::Registry::instance()->getDataFilePathList().push_back(dataPath(""));
        flames = runTheReadme(scene);
        std::filesystem::current_path(before);
    }

    const TemporaryFolder folder;
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    osg::ref_ptr<EmitterConfig> flames;
};

TEST_F(Readme, LoadsTwoEffects) { ASSERT_EQ(findParticleNodes(*scene).size(), 2U); }

TEST_F(Readme, SteersTheSecondEffect) { EXPECT_EQ(findParticleNodes(*scene).at(1)->getParameter("intensity"), 0.5); }

TEST_F(Readme, SavesAnEditedEmitter) {
    ASSERT_TRUE(flames);
    EXPECT_EQ(flames->getName(), "flames");
    EXPECT_EQ(flames->get("capacity").toNumber(), 200.0);
}

} // namespace
} // namespace tests
