#include "pictures/Hosted.h"
#include "support/Notices.h"

#include <osg/ClipControl>
#include <osg/Depth>
#include <osg/FrameBufferObject>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Depths);

/// Leaves the left half of the view open, hides the lower right quarter, and stands just behind the upper right one.
struct WalledScene : Hosted {
    explicit WalledScene(Backend backend) : Hosted(nodeOf(still + "Size { width 1 }"), backend) {
        for (const osg::Vec3& corner : {osg::Vec3(0, -2, -5), osg::Vec3(0, 0.75, 0)}) {
            const osg::ref_ptr placed =
                new osg::MatrixTransform(osg::Matrixd::translate(corner + osg::Vec3(2.5, 0, 2.5)));
            placed->addChild(wallAt(0.0F, {0, 0, 0, 1}, 2.5F));
            walls->addChild(placed);
        }
        root->addChild(walls);
        camera.setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
        camera.setProjectionMatrixAsPerspective(10.0, 1.0, 1.0, 200.0);
    }

    std::vector<osg::ref_ptr<osg::Image>> pictures() {
        std::vector<osg::ref_ptr<osg::Image>> all;
        for (const osg::ref_ptr<Effect>& effect : everyPrimitive("softness 3")) {
            node->setEffect(effect);
            all.push_back(capture(0.0));
        }
        return all;
    }

    void expectPictures(const std::vector<osg::ref_ptr<osg::Image>>& expected, const std::string& label) {
        const auto actual = pictures();
        for (std::size_t index = 0; index < actual.size(); ++index) {
            EXPECT_GT(pixelAt(*expected[index], 40, 47).x(), 0.3) << index;
            EXPECT_EQ(pixelAt(*expected[index], 60, 47).x(), 0.0) << index;
            EXPECT_GT(pixelAt(*expected[index], 60, 53).x(), 0.1) << index;
            EXPECT_LE(largestDifference(*actual[index], *expected[index]), 2) << label << ", primitive " << index;
        }
    }

    osg::ref_ptr<osg::Group> walls = new osg::Group;
    osg::Camera& camera = *viewer().getCamera();
};

const osg::Matrixd flipDepth = osg::Matrixd::scale(1, 1, -1);
const osg::Matrixd flipToUnit = flipDepth * osg::Matrixd::translate(0, 0, 1) * osg::Matrixd::scale(1, 1, 0.5);

osg::ref_ptr<osg::Shader> vertexShader(const std::string& name, const std::string& body) {
    osg::ref_ptr shader = new osg::Shader(
        osg::Shader::VERTEX,
        "#version 120\nuniform mat4 real; varying float depth; varying vec4 paint;\nvoid main() { " + body + " }");
    shader->setName(name);
    return shader;
}

TEST_P(Depths, ReversedDepthOccludesAndSoftensAsOrdinaryDepthDoes) {
    const auto ordinary = WalledScene(GetParam()).pictures();
    for (const std::string way : {"matrix", "range", "clip control", "override", "uniform"}) {
        WalledScene host(GetParam());
        osg::StateSet& state = *host.root->getOrCreateStateSet();
        const osg::Matrixd projection = host.camera.getProjectionMatrix();
        host.camera.setClearDepth(0.0);
        state.setAttribute(way == "range" ? new osg::Depth(osg::Depth::GREATER, 1.0, 0.0)
                                          : new osg::Depth(osg::Depth::GEQUAL),
                           way == "override" ? osg::StateAttribute::OVERRIDE : osg::StateAttribute::ON);
        if (way == "matrix" || way == "override") host.camera.setProjectionMatrix(projection * flipDepth);
        if (way == "clip control") host.camera.setProjectionMatrix(projection * flipToUnit);
        if (way == "clip control" || way == "uniform")
            state.setAttribute(new osg::ClipControl(osg::ClipControl::LOWER_LEFT, osg::ClipControl::ZERO_TO_ONE));
        if (way == "uniform") {
            const osg::ref_ptr program = new osg::Program;
            program->addShader(
                vertexShader("", "gl_Position = real * gl_ModelViewMatrix * gl_Vertex; gl_FrontColor = gl_Color;"));
            state.setAttribute(program);
            Conventions conventions;
            conventions.projectionUniform = "real";
            ASSERT_TRUE(setConventions(state, conventions));
            host.capture(0.0);
            EXPECT_THAT(toString(host.node->getDiagnostics()), HasSubstr("no mat4 uniform 'real'"));
            state.addUniform(new osg::Uniform("real", osg::Matrixf(projection * flipToUnit)));
        }
        host.expectPictures(ordinary, way);
    }
}

/// As osgEarth's LogarithmicDepthBuffer leaves its camera's program, with the same formula and names.
void installLogarithm(osg::Program& program, bool isPrecise) {
    while (program.getNumShaders() > 0) program.removeShader(program.getShader(0));
    program.addShader(
        vertexShader("oe_logDepth_vert", std::string("const float scale = ") + (isPrecise ? "0.001;" : "1.0;") + R"(
        gl_Position = ftransform();
        gl_FrontColor = paint = gl_Color;
        float far = gl_ProjectionMatrix[3][2] / (gl_ProjectionMatrix[2][2] + 1.0);
        depth = log(1.0 + scale * gl_Position.w) / log(1.0 + scale * far);
        gl_Position.z = (2.0 * depth - 1.0) * gl_Position.w;)"));
    if (!isPrecise) return;
    const osg::ref_ptr fragment = new osg::Shader(
        osg::Shader::FRAGMENT,
        "varying float depth; varying vec4 paint; void main() { gl_FragColor = paint; gl_FragDepth = depth; }");
    fragment->setName("oe_logDepth_frag");
    program.addShader(fragment);
}

TEST_P(Depths, OsgEarthsLogarithmIsFollowedInBothModesAsItsFarPlaneMovesAndUntilItIsUninstalled) {
    WalledScene host(GetParam());
    const auto ordinary = host.pictures();
    const osg::ref_ptr program = new osg::Program;
    program->setName("Log Depth Buffer");
    host.camera.getOrCreateStateSet()->setAttribute(program);
    for (const bool isPrecise : {false, true}) {
        installLogarithm(*program, isPrecise);
        for (const double farthest : {661.0, 363881.0}) {
            host.camera.setProjectionMatrixAsPerspective(10.0, 1.0, 20.0, farthest);
            host.expectPictures(ordinary, std::to_string(farthest) + (isPrecise ? " precise" : ""));
        }
    }
    while (program->getNumShaders() > 0) program->removeShader(program->getShader(0));
    host.camera.getStateSet()->setAttribute(osg::clone(program.get()));
    host.expectPictures(ordinary, "uninstalled");
}

TEST_P(Depths, ACurveThatNothingAnnouncesCanBeStated) {
    WalledScene host(GetParam());
    const auto ordinary = host.pictures();
    const osg::ref_ptr program = new osg::Program;
    installLogarithm(*program, true);
    host.walls->getOrCreateStateSet()->setAttribute(program);
    EXPECT_GT(largestDifference(*host.pictures()[0], *ordinary[0]), 50);

    Conventions conventions;
    conventions.logarithmicScale = -1.0;
    EXPECT_FALSE(setConventions(*host.root->getOrCreateStateSet(), conventions));
    conventions.logarithmicScale = 0.001;
    conventions.logarithmicPerFragment = true;
    EXPECT_TRUE(setConventions(*host.root->getOrCreateStateSet(), conventions));
    host.expectPictures(ordinary, "stated");
}

TEST_P(Depths, SoftParticlesFadeInAMultisampledObjectOfAnyDepthFormat) {
    const std::vector<std::pair<osg::Camera::BufferComponent, GLenum>> formats{
        {osg::Camera::DEPTH_BUFFER, GL_DEPTH_COMPONENT24},
        {osg::Camera::DEPTH_BUFFER, 0x8CAC},
        {osg::Camera::PACKED_DEPTH_STENCIL_BUFFER, GL_DEPTH_STENCIL_EXT}};
    for (const auto& [component, format] : formats) {
        for (const unsigned int samples : {0, 4}) {
            const Notices notices;
            WalledScene host(GetParam());
            host.node->setEffect(parseEmitter(still + "Size { width 4 }; softness 1.5"));
            host.camera.attach(component, format);
            const osg::ref_ptr<osg::Image> image = drawToObject(host, GL_RGBA8, samples);
            host.viewer().frame(0.0);
            host.viewer().frame(0.0);
            EXPECT_NEAR(pixelAt(*image, 60, 60).x(), 0.5, 0.01) << format << " " << samples;
            EXPECT_EQ(pixelAt(*image, 40, 60).x(), 1.0);
            EXPECT_EQ(notices.text(), "");
        }
    }
}

TEST(DepthsInOneBin, NodesBelowDifferentDirectionsShareNoDrawCall) {
    Hosted host(nodeOf(still + "Size { width 2 }"), Backend::Cpu);
    const osg::ref_ptr beside = new osg::MatrixTransform(osg::Matrixd::translate(3, 0, 0));
    beside->addChild(nodeOf(still + "Size { width 2 }"));
    beside->getOrCreateStateSet()->setAttribute(new osg::Depth(osg::Depth::GREATER));
    host.root->addChild(beside);
    host.root->addChild(wallAt(-2.0F, {0, 0, 0, 1}));
    const osg::ref_ptr<osg::Image> image = host.capture(0.0);
    EXPECT_EQ(pixelAt(*image, 50, 50).x(), 0.0);
    EXPECT_EQ(pixelAt(*image, 80, 50).x(), 1.0);
}

} // namespace
} // namespace tests
