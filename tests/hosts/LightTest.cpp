#include "pictures/Hosted.h"

#include <osg/Depth>
#include <osgDB/ReadFile>

#include <algorithm>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Air);

const std::string puff = still + "Size { width 4 }\n";

TEST_P(Air, ACoreContextGivesTheSamePicture) {
    const auto picture = [&](Profile profile) {
        Hosted host(nodeOf("capacity 300; lighting 1; softness 1; sprite flake; Burst { count 300 }; SphereShape { "
                           "radius 4 }; Size { width 1 }; Color { color random(0 1) 1 0.5 0.7 }"),
                    GetParam(), profile);
        const osg::ref_ptr fog = new osg::Fog;
        fog->setDensity(0.01F);
        setFog(*host.root->getOrCreateStateSet(), fog);
        return host.capture(0.0);
    };
    const osg::ref_ptr<osg::Image> core = picture(Profile::Core);
    EXPECT_GT(Light(*core).total, 500.0);
    EXPECT_LE(largestDifference(*core, *picture(Profile::Compatibility)), 2);
}

TEST_P(Air, FogTakesSmokeToItsColourAndLightToNothing) {
    for (const osg::Fog::Mode mode : {osg::Fog::LINEAR, osg::Fog::EXP, osg::Fog::EXP2}) {
        for (const std::string blend : {"translucent", "additive", "opaque", "factors; destinationFactor one"}) {
            Hosted host(nodeOf(puff + "Color { color 1 0 0 1 }; blend " + blend), GetParam());
            const osg::ref_ptr fog = new osg::Fog;
            fog->setMode(mode);
            fog->setColor({0.4F, 0.6F, 0.8F, 1.0F});
            host.root->getOrCreateStateSet()->setAttributeAndModes(fog);
            const bool covers = blend == "translucent" || blend == "opaque";
            const osg::Vec3d haze = covers ? osg::Vec3d(0.4, 0.6, 0.8) : osg::Vec3d();

            fog->setEnd(40.0F);
            fog->setDensity(0.2F);
            EXPECT_TRUE(isNear(host.middle(), haze, 2.0 / 255.0)) << blend;

            fog->setEnd(100.0F);
            fog->setDensity((mode == osg::Fog::EXP ? std::log(2.0F) : std::sqrt(std::log(2.0F))) / 50.0F);
            EXPECT_TRUE(isNear(host.middle(), (haze + osg::Vec3d(1, 0, 0)) / 2.0, 2.0 / 255.0)) << blend;

            setFog(*host.mover->getOrCreateStateSet(), nullptr);
            EXPECT_TRUE(isNear(host.middle(), {1, 0, 0}, 1.0 / 255.0));
        }
    }
}

TEST_P(Air, LitSmokeDimsWithTheScenesLightAndFlamesDoNot) {
    for (const int lighting : {0, 1}) {
        Hosted host(nodeOf(puff + "lighting " + std::to_string(lighting)), GetParam());
        osg::Light& sun = *host.viewer().getLight();
        sun.setAmbient({0, 0, 0, 1});
        sun.setDiffuse({1, 1, 1, 1});
        EXPECT_NEAR(host.middle().x(), 1.0, 0.01);
        sun.setDiffuse({0.1F, 0.1F, 0.1F, 1});
        EXPECT_NEAR(host.middle().x(), lighting == 1 ? 0.1 : 1.0, 0.01);
        setLight(*host.root->getOrCreateStateSet(), {0.5F, 0.25F, 0.0F});
        EXPECT_TRUE(isNear(host.middle(), lighting == 1 ? osg::Vec3d(0.5, 0.25, 0) : osg::Vec3d(1, 1, 1), 0.01));
        host.root->setStateSet(nullptr);
        EXPECT_NEAR(host.middle().x(), lighting == 1 ? 0.1 : 1.0, 0.01);
    }
}

/// As a globe's own shaders would write it.
void drawWithLogarithmicDepth(osg::Node& node) {
    const osg::ref_ptr program = new osg::Program;
    program->addShader(new osg::Shader(
        osg::Shader::VERTEX,
        "varying float w; void main() { gl_Position = ftransform(); w = gl_Position.w; gl_Position.z = 0.0; }"));
    program->addShader(new osg::Shader(
        osg::Shader::FRAGMENT,
        "varying float w; void main() { gl_FragColor = vec4(0.0); gl_FragDepth = log(1.0 + w) / log(1.0 + 1e8); }"));
    node.getOrCreateStateSet()->setAttribute(program);
}

TEST_P(Air, WithLogarithmicDepthAWallOneMetreInFrontHidesEveryPixel) {
    for (const std::string shape : {"Billboards { }", "Points { }", "Meshes { align fixed }"}) {
        Hosted host(nodeOf(still + "Size { width 1.5 }; " + shape), GetParam());
        const osg::ref_ptr<osg::Geometry> wall = wallAt(-1.0F, {0, 0, 0, 1});
        drawWithLogarithmicDepth(*wall);
        host.root->addChild(wall);
        setShaderHook(*host.root->getOrCreateStateSet(), logarithmicDepth(1e8));
        host.viewer().getCamera()->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        for (const double distance : {10.0, 20000.0}) {
            host.viewer().getCamera()->setProjectionMatrixAsFrustum(-0.2 / distance, 0.2 / distance, -0.2 / distance,
                                                                    0.2 / distance, 0.1, 1e8);
            host.lookAt({}, distance);
            host.moveTo({});
            EXPECT_EQ(Light(*host.capture(0.0)).litPixels, 0) << shape << distance;
            host.moveTo({0, -2, 0});
            EXPECT_GT(Light(*host.capture(0.0)).litPixels, 1000) << shape << distance;
        }
    }
}

TEST_P(Air, AHookOfTheHostsOwnHasItsUniformsAndReachesOnlyItsSubgraph) {
    Hosted host(nodeOf(puff), GetParam());
    const osg::ref_ptr beside = new osg::MatrixTransform(osg::Matrixd::translate(4.5, 0, 0));
    beside->addChild(host.node);
    host.root->addChild(beside);
    host.mover->getOrCreateStateSet()->addUniform(new osg::Uniform("tint", osg::Vec3(0, 1, 0)));
    setShaderHook(
        *host.mover->getStateSet(),
        {"", "uniform vec3 tint; // The host's.\nvoid hookFragment(inout vec4 color) {\n color.rgb *= tint;\n}", ""});
    const osg::ref_ptr<osg::Image> image = host.capture(0.0);
    EXPECT_EQ(pixelAt(*image, 50, 50), osg::Vec3d(0, 1, 0));
    EXPECT_EQ(pixelAt(*image, 90, 50), osg::Vec3d(1, 1, 1));
}

TEST_P(Air, SoftParticlesFadeIntoAWall) {
    for (const std::string source : {"copied", "given", "perspective", "logarithmic"}) {
        Hosted host(nodeOf(puff + "softness 1"), GetParam());
        osg::Camera& camera = *host.viewer().getCamera();
        camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        if (source != "copied") camera.setProjectionMatrixAsPerspective(20.0, 1.0, 1.0, 200.0);
        const osg::ref_ptr<osg::Geometry> wall = wallAt(0.0F, {0, 0, 0, 1});
        host.root->addChild(wall);
        osg::StateSet& stateSet = *host.mover->getOrCreateStateSet();
        host.moveTo({0, -0.5, 0});
        EXPECT_NEAR(host.middle().x(), 0.5, 0.01);
        if (source == "logarithmic") {
            drawWithLogarithmicDepth(*wall);
            setShaderHook(stateSet, logarithmicDepth(1e8));
        } else if (source == "given") {
            const osg::ref_ptr depth = new osg::Texture2D;
            depth->setInternalFormat(GL_DEPTH_COMPONENT24);
            depth->setSourceFormat(GL_DEPTH_COMPONENT);
            depth->setTextureSize(64, 64);
            depth->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
            const osg::ref_ptr pass = new osg::Camera;
            pass->setRenderOrder(osg::Camera::PRE_RENDER);
            pass->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
            pass->setViewport(0, 0, 64, 64);
            pass->attach(osg::Camera::DEPTH_BUFFER, depth);
            pass->addChild(wall);
            host.root->replaceChild(wall, pass);
            EXPECT_FALSE(setSceneDepth(stateSet, depth, 1));
            EXPECT_TRUE(setSceneDepth(stateSet, depth));
        }
        for (const double gap : {0.0, 0.5, 1.0, 3.0}) {
            host.moveTo({0, -gap, 0});
            EXPECT_NEAR(host.middle().x(), std::min(gap, 1.0), 0.02) << source;
        }
    }
}

TEST_P(Air, ACloudThatATrailRunsThroughHalvesOnlyWhatIsBehindIt) {
    for (const std::string blend : {"translucent", "additive"}) {
        for (const float cloudAt : {-10.0F, 10.0F}) {
            Hosted host(nodeOf("capacity 2; sprite square; Burst { count 1 }; Burst { count 1; time 1 }; Lifetime { "
                               "seconds 9 }; Size { width 2 }\n"
                               "PointShape { center curve(time 0: -2  1: 2) curve(time 0: 20  1: -20) 0 }; blend " +
                               blend),
                        GetParam());
            host.root->addChild(wallAt(cloudAt, {0, 0, 0, 0.5F}));
            host.viewer().frame(0.0);
            const osg::ref_ptr<osg::Image> image = host.capture(1.5);
            EXPECT_NEAR(pixelAt(*image, 30, 50).x(), 0.5, 0.01) << blend << cloudAt;
            EXPECT_NEAR(pixelAt(*image, 70, 50).x(), 1.0, 0.01) << blend << cloudAt;
        }
    }
}

TEST(Sorting, IsBackToFrontInEachViewWithinAndAcrossEmitters) {
    for (const std::string count : {"20", "3000"}) {
        const auto emitter = [&](const std::string& fields, const std::string& color) {
            return "emitter { " + fields + "; Burst { count " + count +
                   " }; LineShape { from 0 -4 0; to 0 4 0 }; Size { width 5 }; Color { color " + color + " } }\n";
        };
        Hosted host(new ParticleNode(parseEffect(emitter("sprite square", "1 random(0 1) 0 0.4") +
                                                 emitter("sprite circle; space world", "0 random(0 1) 1 0.4") +
                                                 emitter("sprite square; blend additive", "0.2 0 0 0.4"))),
                    Backend::Cpu);
        EXPECT_EQ(host.node->getNumChildren(), 1U);
        for (const double side : {50.0, -50.0}) {
            host.lookAt({}, side);
            const osg::Vec3d seen = host.middle();
            std::vector<Particle> particles = host.particles();
            std::sort(particles.begin(), particles.end(), [&](const Particle& left, const Particle& right) {
                return left.position.y() * side > right.position.y() * side;
            });
            osg::Vec3d expected;
            for (const Particle& each : particles) {
                expected = expected * (each.emitter == 2 ? 1.0 : 0.6) +
                           osg::Vec3d(each.color.r(), each.color.g(), each.color.b()) * 0.4;
                expected.x() = std::min(expected.x(), 1.0);
            }
            EXPECT_TRUE(isNear(seen, expected, 4.0 / 255.0)) << count << " from " << side;
        }
    }
}

TEST(Sorting, AGpuWithoutComputeShadersSaysThatItDoesNotSort) {
    const auto diagnose = [](const std::string& fields, bool hasCompute) {
        Hosted host(nodeOf(puff + fields), Backend::Gpu);
        if (!hasCompute) withoutCompute(host);
        host.viewer().frame(0.0);
        return toString(host.node->getDiagnostics());
    };
    EXPECT_THAT(diagnose("", false), HasSubstr("the GPU draws translucent particles unsorted"));
    EXPECT_EQ(diagnose("sorted false", false), "");
    EXPECT_EQ(diagnose("", true), "");
}

TEST_P(Air, SoftParticlesAreHardOnceDepthIsNotCopied) {
    Hosted host(nodeOf(puff + "softness 1"), GetParam());
    host.root->addChild(wallAt(0.0F, {0, 0, 0, 1}));
    host.moveTo({0, -0.5, 0});
    EXPECT_LT(host.middle().x(), 0.9);
    setCopiesSceneDepth(*host.mover->getOrCreateStateSet(), false);
    EXPECT_EQ(host.middle().x(), 1.0);
}

} // namespace

} // namespace tests
