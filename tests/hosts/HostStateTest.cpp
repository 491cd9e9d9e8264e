#include "pictures/Hosted.h"
#include "support/Notices.h"

#include <osg/ClipNode>
#include <osg/Depth>
#include <osg/LightSource>
#include <osgDB/WriteFile>
#include <osgShadow/LightSpacePerspectiveShadowMap>
#include <osgShadow/ParallelSplitShadowMap>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowTexture>
#include <osgShadow/ShadowedScene>
#include <osgShadow/SoftShadowMap>
#include <osgShadow/ViewDependentShadowMap>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(HostState);

/// Expects each primitive to look the same after the change as before it.
void expectNoChange(Backend backend, const std::function<void(Hosted&)>& change, const std::string& fields = {}) {
    const std::vector<osg::ref_ptr<Effect>> effects = everyPrimitive(fields);
    Hosted plain(nodeOf(still), backend);
    Hosted changed(new ParticleNode, backend);
    changed.viewer().frame(0.0);
    for (std::size_t index = 0; index < effects.size(); ++index) {
        plain.node->setEffect(effects[index]);
        const osg::ref_ptr<osg::Image> expected = plain.capture(0.0);
        changed.node->setEffect(osg::clone(effects[index].get(), osg::CopyOp::DEEP_COPY_ALL));
        change(changed);
        EXPECT_GT(Light(*expected).litPixels, 200);
        EXPECT_LE(largestDifference(*changed.capture(0.0), *expected), 1) << "primitive " << index;
    }
}

osg::ref_ptr<osg::Program> redProgram() {
    osg::ref_ptr program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, "void main() { gl_FragColor = vec4(1, 0, 0, 1); }"));
    return program;
}

TEST_P(HostState, OverridesOfTexturesProgramsAndDepthChangeNothing) {
    expectNoChange(
        GetParam(),
        [](Hosted& host) {
            const osg::ref_ptr image = new osg::Image;
            image->allocateImage(1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
            image->setColor({0, 1, 0, 1}, 0);
            osg::StateSet& state = *host.root->getOrCreateStateSet();
            for (unsigned int unit = 0; unit < 8; ++unit)
                state.setTextureAttribute(unit, new osg::Texture2D(image), osg::StateAttribute::OVERRIDE);
            state.setAttribute(redProgram(), osg::StateAttribute::OVERRIDE);
            state.setAttribute(new osg::Depth(osg::Depth::LESS), osg::StateAttribute::OVERRIDE);
        },
        "Color { color 1 0.5 1 0.6 }");
}

TEST_P(HostState, AProgramThatAVisitorPutsOnOurDrawablesChangesNothing) {
    expectNoChange(GetParam(), [](Hosted& host) {
        for (unsigned int child = 0; child < host.node->getNumChildren(); ++child) {
            osg::Node& drawable = *host.node->getChild(child);
            drawable.setStateSet(new osg::StateSet(*drawable.getOrCreateStateSet()));
            drawable.getStateSet()->setAttribute(redProgram());
        }
    });
}

TEST_P(HostState, ALowLimitOnTextureSizeCorruptsNothing) {
    const TemporaryFolder folder;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(300, 200, 1, GL_RGB, GL_UNSIGNED_BYTE);
    for (int index = 0; index < 300 * 200; ++index) image->setColor({1.0F, 0.2F, 0.6F, 1}, index % 300, index / 300);
    ASSERT_TRUE(osgDB::writeImageFile(*image, folder / "wide.png"));
    for (const std::string& picture : {std::string(), "texture \"" + folder / "wide.png" + "\""})
        expectNoChange(
            GetParam(),
            [](Hosted& host) {
                // This is all that OSG_MAX_TEXTURE_SIZE does.
                host.viewer().getCamera()->getGraphicsContext()->getState()->get<osg::GLExtensions>()->maxTextureSize =
                    32;
            },
            picture);
}

TEST_P(HostState, EveryStockShadowTechniqueLeavesThePictureAsItIs) {
    using namespace osgShadow;
    const Notices quiet;
    const std::vector<osg::ref_ptr<ShadowTechnique>> techniques{new ShadowMap,
                                                                new SoftShadowMap,
                                                                new ParallelSplitShadowMap,
                                                                new ShadowTexture,
                                                                new StandardShadowMap,
                                                                new MinimalShadowMap,
                                                                new LightSpacePerspectiveShadowMapCB,
                                                                new LightSpacePerspectiveShadowMapDB,
                                                                new LightSpacePerspectiveShadowMapVB,
                                                                new ViewDependentShadowMap};
    for (const osg::ref_ptr<ShadowTechnique>& technique : techniques) {
        const ShadowTechnique& used = *technique;
        SCOPED_TRACE(typeid(used).name());
        const osg::ref_ptr shadowed = new ShadowedScene(technique);
        expectNoChange(GetParam(), [&](Hosted& host) {
            if (shadowed->getNumChildren() > 0) return;
            const osg::ref_ptr sun = new osg::LightSource;
            sun->getLight()->setPosition({0.2F, -0.3F, 1.0F, 0.0F});
            shadowed->getShadowSettings()->setTextureSize({128, 128});
            shadowed->addChild(sun);
            shadowed->addChild(host.mover);
            host.root->replaceChild(host.mover, shadowed);
            host.viewer().frame(0.0);
        });
    }
}

TEST_P(HostState, SmokeThatWritesDepthCoversItsShareOfAShadowMap) {
    Hosted host(nodeOf(still + "Size { width 20 }; depthWrite true; Color { color 1 1 1 0.3 }"), GetParam());
    const osg::ref_ptr depths = new osg::Image;
    depths->allocateImage(100, 100, 1, GL_DEPTH_COMPONENT, GL_FLOAT);
    host.viewer().getCamera()->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    host.viewer().getCamera()->attach(osg::Camera::DEPTH_BUFFER, depths);
    host.viewer().frame(0.0);
    const auto* const first = reinterpret_cast<const float*>(depths->data());
    EXPECT_NEAR(std::count(first, first + 10000, 1.0F), 7000, 100);
}

TEST_P(HostState, ClipNodesCutEveryPrimitiveInBothProfiles) {
    for (const Profile profile : {Profile::Compatibility, Profile::Core}) {
        const osg::ref_ptr clip = new osg::ClipNode;
        clip->addClipPlane(new osg::ClipPlane(3, -1, 0, 0, 0));
        const osg::ref_ptr shifted = new osg::MatrixTransform(osg::Matrixd::translate(1, 0, 0));
        shifted->addChild(clip);
        Hosted host(nodeOf(still), GetParam(), profile);
        host.root->addChild(shifted);
        clip->setStateSetModes(*host.mover->getOrCreateStateSet(), osg::StateAttribute::ON);
        host.moveTo({0.5, 0, 0});
        const std::vector<osg::ref_ptr<Effect>> effects = everyPrimitive();
        for (std::size_t index = 0; index < effects.size(); ++index) {
            host.node->setEffect(effects[index]);
            const osg::BoundingBox lit = litBox(*host.capture(0.0));
            EXPECT_LT(lit.xMin(), -0.9) << index;

            // OpenGL keeps or drops a point whole.
            EXPECT_NEAR(lit.xMax(), 1.0, index == 3 ? 0.55 : 0.01) << index;
        }
    }
}

TEST_P(HostState, AMirrorCamerasClipPlaneCutsTheReflection) {
    Hosted host(nodeOf(still + "Size { width 4 }"), GetParam());
    const osg::ref_ptr clip = new osg::ClipNode;
    clip->addClipPlane(new osg::ClipPlane(0, 0, 0, 1, -1));
    const osg::ref_ptr mirror = new osg::Camera;
    mirror->setRenderOrder(osg::Camera::POST_RENDER);
    mirror->setTransformOrder(osg::Camera::PRE_MULTIPLY);
    mirror->setViewMatrix(osg::Matrixd::scale(1, 1, -1));
    mirror->addChild(clip);
    clip->addChild(host.mover);
    host.root->replaceChild(host.mover, mirror);
    const osg::BoundingBox lit = litBox(*host.capture(0.0));
    EXPECT_NEAR(lit.yMin(), -2.0, 0.01);
    EXPECT_NEAR(lit.yMax(), -1.0, 0.01);
}

TEST(VertexArrays, HaveAttributeZeroEnabled) {
    Hosted host(nodeOf(still), Backend::Gpu);
    withoutCompute(host);
    host.viewer().frame(0.0);
    osg::GraphicsContext& context = *host.viewer().getCamera()->getGraphicsContext();
    context.makeCurrent();
    const osg::GLExtensions& api = *context.getState()->get<osg::GLExtensions>();
    int arrays = 0;
    for (GLuint name = 1; name < 20; ++name) {
        if (api.glIsVertexArray(name) == GL_FALSE) continue;
        api.glBindVertexArray(name);
        GLint isEnabled = 0;
        api.glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &isEnabled);
        arrays += isEnabled;
    }
    api.glBindVertexArray(0);
    context.releaseContext();
    EXPECT_EQ(arrays, 2) << "one for steps and one for drawing, beside any of OSG's own";
}

} // namespace
} // namespace tests
