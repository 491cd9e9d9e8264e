#include "pictures/Hosted.h"

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Erosion);

/// The mean and the standard deviation of the opacity of a white square that fills the picture.
osg::Vec2d opacityOf(Backend backend, double alpha, const std::string& fields) {
    Hosted host(
        nodeOf(still + "Size { width 11 }; Color { color 1 1 1 " + std::to_string(alpha) + " }; lighting 1; " + fields),
        backend);
    setLight(*host.root->getOrCreateStateSet(), {1.0F, 1.0F, 1.0F});
    const osg::ref_ptr<osg::Image> picture = host.capture(0.0);
    osg::Vec2d sums;
    for (int pixel = 0; pixel < 100 * 100; ++pixel) {
        const double opacity = pixelAt(*picture, pixel % 100, pixel / 100).x();
        sums += osg::Vec2d(opacity, opacity * opacity) / 1e4;
    }
    return {sums.x(), std::sqrt(std::max(sums.y() - sums.x() * sums.x(), 0.0))};
}

TEST_P(Erosion, TearsAFadingParticleIntoShredsAndKeepsItsMeanOpacity) {
    for (const double alpha : {0.15, 0.5, 0.85}) {
        const osg::Vec2d eroded = opacityOf(GetParam(), alpha, "erosion 1; grain 10");
        EXPECT_NEAR(eroded.x(), alpha, 0.05);
        EXPECT_GT(eroded.y(), 0.15) << alpha;
        EXPECT_LT(opacityOf(GetParam(), alpha, "erosion 0.3; grain 10").y(), 0.6 * eroded.y()) << alpha;
    }
    EXPECT_EQ(opacityOf(GetParam(), 0.0, "erosion 1").x(), 0.0);
}

TEST_P(Erosion, LeavesOutWhatPixelsCannotResolve) {
    const osg::Vec2d fine = opacityOf(GetParam(), 0.4, "erosion 1; grain 100");
    EXPECT_NEAR(fine.x(), 0.4, 0.005);
    EXPECT_LT(fine.y(), 0.001);
}

} // namespace
} // namespace tests
