#include "pictures/Hosted.h"
#include "support/Notices.h"

#include <osgDB/ReadFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Hooks);

TEST_P(Hooks, ReadTheSurfaceAndTheProjectionAndFillAGBuffer) {
    const ShaderHook hook{"", R"(#extension GL_ARB_explicit_attrib_location : enable
        // Write to host@example.org /* is no comment.
        #define TARGET(number) layout(location = number) out vec4
        TARGET(1) normalAndDepth;
        TARGET(2) motion;
        void hookFragment(inout vec4 color) {
        #if __VERSION__ >= 330
            color = vec4(opl_surface.albedo, 1.0);
            normalAndDepth = vec4(opl_surface.normal.z, opl_surface.position.z, opl_projection[0][0], 1.0);
            motion = vec4(opl_surface.velocity, 1.0);
        #endif
        })",
                          ""};
    for (const osg::ref_ptr<Effect>& effect : everyPrimitive("lighting 1; Color { color 0.5 0.25 1 1 }")) {
        if (effect->getEmitters()[0]->get("blend").text == "additive") continue;
        Hosted host(new ParticleNode(effect), GetParam());
        setShaderHook(*host.root->getOrCreateStateSet(), hook);
        setLight(*host.root->getStateSet(), {});
        osg::Camera& camera = *host.viewer().getCamera();
        camera.setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
        std::vector<osg::ref_ptr<osg::Image>> targets;
        for (int index = 0; index < 3; ++index) {
            targets.emplace_back(new osg::Image)->allocateImage(100, 100, 1, GL_RGBA, GL_FLOAT);
            targets.back()->setInternalTextureFormat(GL_RGBA32F_ARB);
            camera.attach(static_cast<osg::Camera::BufferComponent>(osg::Camera::COLOR_BUFFER0 + index),
                          targets.back());
        }
        host.viewer().frame(0.0);
        host.moveTo({0, 0, 0.1});
        host.viewer().frame(0.1);
        const auto at = [&](int target) {
            return osg::Vec3d(*reinterpret_cast<const osg::Vec3f*>(targets[target]->data(50, 51)));
        };
        ASSERT_FALSE(hasErrors(host.node->getDiagnostics())) << toString(host.node->getDiagnostics());
        EXPECT_TRUE(isNear(at(0), {0.5, 0.25, 1}, 0.01));
        EXPECT_NEAR(at(1).x(), 1.0, 0.01);
        EXPECT_NEAR(at(1).y(), -50.0, 0.51);
        EXPECT_NEAR(at(1).z(), 0.2, 1e-4);
        EXPECT_TRUE(isNear(at(2), {4, 1, 0}, 0.01));
    }
}

TEST_P(Hooks, KeepTheirOwnNamesAndTheHostsTextureOnAnyUnit) {
    for (const osg::ref_ptr<Effect>& effect : everyPrimitive("softness 1; lighting 1")) {
        Hosted host(new ParticleNode(effect), GetParam());
        osg::StateSet& state = *host.root->getOrCreateStateSet();
        const osg::ref_ptr green = new osg::Image;
        green->allocateImage(1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        green->setColor({0, 1, 0, 1}, 0);
        state.setTextureAttribute(0, new osg::Texture2D(green));
        state.setTextureAttribute(1, new osg::Texture2D(green));
        state.addUniform(new osg::Uniform("surface", 1));
        setShaderHook(
            state,
            {"out float nodeScale, light; void hookVertex(vec4 inView, inout vec4 clip) { nodeScale = light = 1.0; }",
             "in float nodeScale, light; uniform sampler2D picture, surface; void hookFragment(inout vec4 shade) {"
             "shade = texture(picture, vec2(0.5)) * texture(surface, vec2(0.5)) * nodeScale * light; }",
             ""});
        EXPECT_EQ(host.middle(), osg::Vec3d(0, 1, 0)) << toString(host.node->getDiagnostics());
    }
}

TEST_P(Hooks, ThatDoNotCompileAreInTheDiagnosticsUntilTheyAreMended) {
    const Notices quiet;
    for (const osg::ref_ptr<Effect>& effect : everyPrimitive()) {
        Hosted host(new ParticleNode(effect), GetParam());
        setShaderHook(*host.root->getOrCreateStateSet(),
                      {"", "void hookFragment(inout vec4 color) {\n color = tnit;\n}", ""});
        EXPECT_EQ(host.middle(), osg::Vec3d());
        EXPECT_THAT(toString(host.node->getDiagnostics()),
                    testing::AllOf(HasSubstr("error: the shader hook does not compile: in the fragment shader, 0:2("),
                                   HasSubstr("tnit")));
        setShaderHook(*host.root->getStateSet(), {});
        for (int frame = 0; frame < 3; ++frame) EXPECT_GT(host.middle().x(), 0.5);
        EXPECT_FALSE(hasErrors(host.node->getDiagnostics()));
    }
}

TEST(SavedHooks, KeepTheirLinesAndConventionsInTextAndBinary) {
    const TemporaryFolder folder;
    const osg::ref_ptr<ParticleNode> node = nodeOf(still + "Size { width 4 }; Color { color 0.5 0.5 0.5 1 }");
    setShaderHook(
        *node->getOrCreateStateSet(),
        {"", "#define KEPT vec4(0, 1, 0, 1) // \"Green\" {\r\nvoid hookFragment(inout vec4 c) {\r\nc *= KEPT; }", ""});
    Conventions conventions;
    conventions.linearColor = true;
    setConventions(*node->getStateSet(), conventions);
    setGlobe(*node, nullptr);
    for (const std::string name : {"a.osgt", "a.osgb"}) {
        ASSERT_EQ(toString(saveFile(*node, folder / name)), "");
        const LoadResult loaded = loadFile(folder / name);
        ASSERT_EQ(toString(loaded.diagnostics), "");
        Hosted host(dynamic_cast<ParticleNode*>(loaded.object.get()), Backend::Cpu);
        EXPECT_TRUE(isNear(host.middle(), {0, 0.214, 0}, 0.005)) << name;
    }
}

} // namespace
} // namespace tests
