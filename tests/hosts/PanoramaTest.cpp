#include "pictures/Hosted.h"

#include <osg/TextureCubeMap>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Panoramas);

TEST_P(Panoramas, CubeMapFacesAgreeAtTheirEdge) {
    const std::string row = "capacity 1; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 5 }; PointShape { "
                            "center 4 5 1 }; BoxVelocity { velocity 1 -1 1 }\n";
    for (const std::string form : {"sprite glow", "sprite glow; Billboards { align velocity; stretch 1 }",
                                   "Meshes { mesh sphere; align fixed }; blend opaque; sprite square"}) {
        const auto face = [&](const osg::Vec3d& ahead) {
            Hosted host(nodeOf(row + form), GetParam());
            const osg::ref_ptr fog = new osg::Fog;
            fog->setDensity(0.15F);
            setFog(*host.root->getOrCreateStateSet(), fog);
            const osg::ref_ptr cube = new osg::TextureCubeMap;
            cube->setTextureSize(100, 100);
            cube->setInternalFormat(GL_RGBA);
            osg::Camera& camera = *host.viewer().getCamera();
            osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA8);
            camera.attach(osg::Camera::COLOR_BUFFER, cube, 0, osg::TextureCubeMap::POSITIVE_X);
            camera.setViewMatrixAsLookAt({}, ahead, osg::Z_AXIS);
            camera.setProjectionMatrixAsPerspective(90.0, 1.0, 0.1, 100.0);
            camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
            host.viewer().frame(0.0);
            return image;
        };
        const osg::ref_ptr<osg::Image> left = face(osg::Y_AXIS);
        const osg::ref_ptr<osg::Image> right = face(osg::X_AXIS);
        double light = 0.0;
        double difference = 0.0;
        for (int y = 0; y < 100; ++y) {
            light += pixelAt(*left, 99, y).x();
            // The edge is half a pixel beyond each last column.
            const auto atEdge = [&](const osg::Image& image, int last, int before) {
                return 1.5 * pixelAt(image, last, y).x() - 0.5 * pixelAt(image, before, y).x();
            };
            difference += std::abs(atEdge(*left, 99, 98) - atEdge(*right, 0, 1));
        }
        EXPECT_GT(light, 3.0) << form;
        EXPECT_LT(difference, 0.05 * light) << form;
    }
}

TEST_P(Panoramas, EachEyeOfAStereoPairSeesWhatACameraThereWould) {
    const std::string cloud =
        "capacity 50; sprite smoke; softness 2; Burst { count 50 }; SphereShape { radius 3 }; Size { width 2 }";
    const auto picture = [&](std::optional<osg::DisplaySettings::StereoMode> mode, bool isLeft) {
        Hosted host(nodeOf(cloud), GetParam());
        host.root->addChild(wallAt(1.0F, {0, 0, 0.5F, 1}, 2.0F));
        osg::Camera& camera = *host.viewer().getCamera();
        camera.setProjectionMatrixAsPerspective(40.0, 1.0, 1.0, 100.0);
        host.lookAt({}, 12.0);
        const osg::ref_ptr settings = new osg::DisplaySettings;
        settings->setStereo(true);
        settings->setUseSceneViewForStereoHint(true);
        settings->setEyeSeparation(0.1F);
        settings->setStereoMode(
            mode.value_or(isLeft ? osg::DisplaySettings::LEFT_EYE : osg::DisplaySettings::RIGHT_EYE));
        camera.setDisplaySettings(settings);
        return host.capture(0.0);
    };
    const osg::ref_ptr<osg::Image> both = picture(osg::DisplaySettings::ANAGLYPHIC, false);
    const osg::ref_ptr<osg::Image> left = picture({}, true);
    const osg::ref_ptr<osg::Image> right = picture({}, false);
    EXPECT_GT(largestDifference(*left, *right), 30);
    for (int index = 0; index < 10000; ++index) {
        const auto at = [&](const osg::Image& image) { return pixelAt(image, index % 100, index / 100); };
        ASSERT_TRUE(isNear(at(*both), {at(*left).x(), at(*right).y(), at(*right).z()}, 2.0 / 255.0)) << index;
    }
}

} // namespace
} // namespace tests
