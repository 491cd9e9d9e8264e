// The state that osgEarth 3.8 puts above an effect, with its names and its default values.

#include "pictures/Hosted.h"

#include <osg/LightSource>
#include <osg/Texture2DArray>

#include <cstring>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(OsgEarths);

/// An effect 500 m over the north pole, seen from `distance` along -Y, in a light from the given elevation.
struct BelowOsgEarth : Hosted {
    static constexpr double polarRadius = 6356752.3;

    BelowOsgEarth(const std::string& fields, Backend backend)
        : Hosted(nodeOf(still + "Size { width 4 }\n" + fields), backend) {
        moveTo(place);
        lookAt(place);
        state.setDefine("OE_IS_GEOCENTRIC");
        sun->getLight()->setDiffuse({1, 1, 1, 1});
        sun->getLight()->setAmbient({0.03F, 0.03F, 0.03F, 1});
        root->addChild(sun);
        setElevation(90.0);
    }

    void addSky() {
        state.setDefine("OE_LIGHTING");
        state.addUniform(exposure);
        state.addUniform(new osg::Uniform("oe_sky_maxAmbientIntensity", 0.75F));
        state.addUniform(new osg::Uniform("atmos_fInnerRadius", static_cast<float>(polarRadius)));
        state.addUniform(new osg::Uniform("atmos_fOuterRadius", static_cast<float>(polarRadius * 1.025)));
        state.addUniform(towardsSun);
    }

    void setElevation(double degrees) const {
        const osg::Vec3f way = osg::Quat(osg::DegreesToRadians(-degrees), osg::X_AXIS) * -osg::Y_AXIS;
        towardsSun->set(way);
        sun->getLight()->setPosition({way, 0.0F});
    }

    const osg::Vec3d place{0.0, 0.0, polarRadius + 500.0};
    osg::StateSet& state = *root->getOrCreateStateSet();
    osg::ref_ptr<osg::LightSource> sun = new osg::LightSource;
    osg::ref_ptr<osg::Uniform> exposure = new osg::Uniform("oe_sky_exposure", 3.3F);
    osg::ref_ptr<osg::Uniform> towardsSun = new osg::Uniform("atmos_v3LightDir", osg::Vec3f());
};

/// What osgEarth shows of a surface of that colour in that linear light: Reinhard's curve, the exposure, and a gamma
/// of 2.2.
double shownByOsgEarth(double color, double light, double exposure) {
    const double radiance = std::pow(color, 2.2) * light;
    return std::pow(1.0 - std::exp(-exposure * radiance / (1.0 + radiance)), 1.0 / 2.2);
}

TEST_P(OsgEarths, ShowAPaleParticleAsTheSkyShowsPaleGround) {
    BelowOsgEarth host("lighting 1; Color { color 0.85 0.85 0.85 1 }", GetParam());
    host.addSky();
    for (const float exposure : {0.5F, 1.0F, 2.0F}) {
        host.exposure->set(exposure);
        host.setElevation(90.0);
        EXPECT_NEAR(host.middle().y(), shownByOsgEarth(0.85, 0.03 + 0.75 + 1.0 / osg::PI, exposure), 0.015) << exposure;
        host.setElevation(-20.0);
        EXPECT_NEAR(host.middle().y(), shownByOsgEarth(0.85, 0.03, exposure), 0.015) << exposure << " at night";
    }
}

TEST_P(OsgEarths, KeepTheColourOfDustInAnAmbientLightOfOne) {
    BelowOsgEarth host("lighting 1; shading volume; Color { color 0.7 0.55 0.4 1 }", GetParam());
    host.addSky();
    host.sun->getLight()->setAmbient({1, 1, 1, 1});
    host.setElevation(30.0);
    const osg::Vec3d dust = host.middle();
    EXPECT_GT(dust.x(), 0.45);
    EXPECT_LT(dust.x(), 0.99) << "it must not clip";
    EXPECT_GT(dust.x(), 1.4 * dust.z());
}

TEST_P(OsgEarths, TurnFarSootBlueAndOnlyDimFarFlame) {
    const auto seenFrom = [](const std::string& fields, double distance, bool isLit = true) {
        BelowOsgEarth host(fields, GetParam());
        host.addSky();
        if (!isLit) host.state.setDefine("OE_LIGHTING", osg::StateAttribute::OFF);
        host.viewer().getCamera()->setProjectionMatrixAsOrtho(-5, 5, -5, 5, 1, 2 * distance);
        host.lookAt(host.place, distance);
        return host.middle();
    };
    const std::string soot = "Color { color 0 0 0 1 }";
    EXPECT_LT(seenFrom(soot, 100.0).z(), 0.01);
    const osg::Vec3d far = seenFrom(soot, 60e3);
    EXPECT_GT(far.z(), 0.15);
    EXPECT_GT(far.z(), 1.5 * far.x());
    EXPECT_GT(seenFrom(soot, 120e3).z(), 1.5 * far.z());
    EXPECT_LT(seenFrom(soot, 120e3, false).z(), 0.01);

    const osg::Vec3d flame = seenFrom("blend additive; Color { color 1 0 0 1 }", 120e3);
    EXPECT_GT(flame.x(), 0.8);
    EXPECT_LT(flame.z(), 0.01);
}

TEST_P(OsgEarths, LeaveOutALightThatItsOwnSwitchHasTurnedOff) {
    BelowOsgEarth host("lighting 1", GetParam());
    const osg::ref_ptr isOn = new osg::Uniform("osg_LightSource[0].enabled", true);
    host.state.addUniform(isOn);
    EXPECT_GT(host.middle().x(), 0.9);
    isOn->set(false);
    EXPECT_LT(host.middle().x(), 0.21);
}

TEST_P(OsgEarths, DarkenSmokeThatAnyLayerOfTheShadowMapHides) {
    const auto brightnessWith = [](float nearDepth, float farDepth) {
        BelowOsgEarth host("lighting 1; shading volume", GetParam());
        host.setElevation(30.0);
        const osg::ref_ptr layers = new osg::Texture2DArray;
        layers->setTextureSize(1, 1, 2);
        const osg::ref_ptr matrices = new osg::Uniform(osg::Uniform::FLOAT_MAT4, "oe_shadow_matrix", 2);
        for (const unsigned int layer : {0U, 1U}) {
            const osg::ref_ptr depth = new osg::Image;
            depth->allocateImage(1, 1, 1, GL_RED, GL_FLOAT);
            depth->setInternalTextureFormat(GL_R32F);
            std::memcpy(depth->data(), layer == 0 ? &nearDepth : &farDepth, sizeof(float));
            layers->setImage(layer, depth);
            matrices->setElement(layer,
                                 osg::Matrixf::scale(1e-4F, 1e-4F, 1e-4F) * osg::Matrixf::translate(0.5F, 0.5F, 0.5F));
        }
        layers->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
        host.state.setTextureAttribute(3, layers);
        host.state.addUniform(new osg::Uniform("oe_shadow_map", 3));
        host.state.addUniform(matrices);
        return host.middle().x();
    };
    const double lit = brightnessWith(1.0F, 0.7F);
    EXPECT_GT(lit, 0.5);
    EXPECT_LT(brightnessWith(0.3F, 1.0F), 0.4 * lit);
    EXPECT_LT(brightnessWith(1.0F, 0.3F), 0.4 * lit);
}

} // namespace
} // namespace tests
