#include "pictures/Hosted.h"

namespace tests {
namespace {

TEST(Pbuffer, DrawsWhatEglDraws) {
    // GLX unloads the driver before the leak check, so the context lasts as long as the program.
    std::string error;
    static auto* const context = particleTools::createPbufferContext(100, 100, Profile::Compatibility, error).release();
    ASSERT_TRUE(context && context->realize()) << error;
    context->ref();
    const std::string emitter = still + "Size { width 4 }; Color { color 1 0.5 0 0.5 }";
    FlatView usual(nodeOf(emitter));
    FlatView other(nodeOf(emitter));
    other.viewer().getCamera()->setGraphicsContext(context);
    const osg::ref_ptr<osg::Image> picture = other.capture(0.0);
    EXPECT_EQ(Light(*picture).litPixels, 40 * 40);
    EXPECT_LE(largestDifference(*picture, *usual.capture(0.0)), 1);
}

TEST(Pbuffer, SaysWhyItHasNoCoreProfile) {
    if (particleTools::isOsgCore) GTEST_SKIP() << "this OSG draws in any profile";
    std::string error;
    EXPECT_FALSE(particleTools::createPbufferContext(100, 100, Profile::Core, error));
    EXPECT_THAT(error, HasSubstr("needs a build with EGL"));
}

} // namespace
} // namespace tests
