#include "pictures/Hosted.h"

#include <osgDB/WriteFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(ColorSpaces);

constexpr GLenum encodesSrgb = 0x8DB9;
constexpr GLenum srgbWithAlpha = 0x8C43;

TEST_P(ColorSpaces, AnSrgbBufferShowsAuthoredColoursAndBlendsLight) {
    for (const bool encodes : {true, false}) {
        Hosted host(nodeOf(still + "Size { width 4 }; Color { color 0.5 0.2 0.02 1 }"), GetParam());
        const osg::ref_ptr<osg::Image> image = drawToObject(host, encodes ? srgbWithAlpha : GL_RGBA8);
        host.root->getOrCreateStateSet()->setMode(encodesSrgb, osg::StateAttribute::ON);
        host.viewer().frame(0.0);
        EXPECT_TRUE(isNear(pixelAt(*image, 50, 50), {0.5, 0.2, 0.02}, 1.5 / 255.0));
        host.node->setEffect(parseEmitter(still + "Size { width 4 }; Color { color 1 1 1 0.5 }"));
        host.viewer().frame(0.0);
        EXPECT_NEAR(pixelAt(*image, 50, 50).x(), encodes ? 0.7354 : 0.5, 1.5 / 255.0);
    }
}

TEST_P(ColorSpaces, AFloatBufferKeepsLightAboveOneFromTheSunTheEffectAndItsImage) {
    const TemporaryFolder folder;
    const osg::ref_ptr bright = new osg::Image;
    bright->allocateImage(2, 2, 1, GL_RGB, GL_FLOAT);
    std::fill_n(reinterpret_cast<osg::Vec3f*>(bright->data()), 4, osg::Vec3f(3, 1, 1));
    bright->setInternalTextureFormat(GL_RGB32F_ARB);
    ASSERT_TRUE(osgDB::writeImageFile(*bright, folder / "bright.hdr"));

    Hosted host(nodeOf(still + "Size { width 4 }; lighting 1; Color { color 1 2 0.5 1 }; texture \"" +
                       folder / "bright.hdr" + "\""),
                GetParam());
    const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA32F_ARB);
    host.viewer().getLight()->setAmbient({0, 0, 0, 1});
    host.viewer().getLight()->setDiffuse({4, 4, 4, 1});
    const auto shown = [&] {
        host.viewer().frame(0.0);
        return osg::Vec3d(*reinterpret_cast<const osg::Vec3f*>(image->data(50, 50)));
    };
    EXPECT_TRUE(isNear(shown(), {12, 8, 2}, 0.1));

    Conventions conventions;
    conventions.linearColor = true;
    setConventions(*host.root->getOrCreateStateSet(), conventions);
    EXPECT_NEAR(shown().z(), 4 * 0.214, 0.002);
}

} // namespace
} // namespace tests
