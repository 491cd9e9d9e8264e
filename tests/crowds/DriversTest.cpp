// What graphics cards do and Mesa's rasteriser hides. Each test watches Mesa's calls, or bends one as such a driver
// would.

#include "counters/GlSpy.h"
#include "gpu/GpuRun.h"
#include "pictures/Hosted.h"
#include "workloads/Workload.h"

#include <osg/CoordinateSystemNode>

#include <GL/glext.h>

#include <array>
#include <numeric>
#include <regex>
#include <set>

namespace tests {
namespace {

struct Drivers : testing::Test {
    void SetUp() override {
        if (!glCalls::areCounted()) GTEST_SKIP() << "GL calls are watched only on x86-64 Linux";
    }
};

/// Flattens each sum of a printed kernel, and puts what it subtracts last. A small term then meets an anchor before the
/// other anchor does.
std::string inWorstOrder(const std::string& source) {
    static const std::regex sum(R"(float (v\d+) = (v\d+) ([-+]) (v\d+);)");
    std::map<std::string, std::array<std::string, 2>> terms;
    const auto termsOf = [&](const std::string& name) {
        return terms.count(name) > 0 && terms[name][0].size() < 200 ? terms[name]
                                                                    : std::array<std::string, 2>{" @" + name, ""};
    };
    std::istringstream lines(source);
    std::string result;
    for (std::string line; std::getline(lines, line); result += line + "\n") {
        if (line.find(" v0 = ") != std::string::npos) terms.clear();
        std::smatch parts;
        if (line.rfind("float v", 0) != 0 || !std::regex_match(line, parts, sum)) continue;
        const auto [first, second] = std::pair(termsOf(parts[2]), termsOf(parts[4]));
        const std::size_t flips = parts[3] == "-" ? 1 : 0;
        auto [added, subtracted] = terms[parts[1]] = {first[0] + second.at(flips), first[1] + second.at(1 - flips)};
        std::replace(added.begin(), added.end(), '@', '+');
        std::replace(subtracted.begin(), subtracted.end(), '@', '-');
        line = "float " + parts[1].str() + " = " + added.append(subtracted) + ";";
    }
    return result;
}

TEST_F(Drivers, ParticlesKeepTheirPlacesOnAGlobeWhenSumsAreReordered) {
    osg::Matrixd ground;
    osg::ref_ptr(new osg::EllipsoidModel)->computeLocalToWorldTransformFromLatLongHeight(0.8, 0.7, 0.0, ground);
    const auto pictureOf = [&](const std::string& modules, Backend backend) {
        Hosted host(nodeOf("space world; capacity 60; sprite circle; blend additive; Rate { perSecond 30 }; Lifetime { "
                           "seconds 2 }\n"
                           "Size { width 0.3 }; ConeVelocity { angle 60; speed 3 }\n" +
                           modules),
                    backend);
        host.mover->setMatrix(ground);
        host.viewer().getCamera()->setViewMatrix(osg::Matrixd::inverse(ground) *
                                                 host.viewer().getCamera()->getViewMatrix());
        for (int frame = 0; frame < 10; ++frame) host.viewer().frame(frame / 10.0);
        return host.capture(1.0);
    };
    int changed = 0;
    for (const std::string modules :
         {"Acceleration { }; PlaneCollider { center 0 0 -0.3 }; Turbulence { strength 6; size 2 }; Vortex { }",
          "Wrap { size 9 }", "Resize { factor (1 + fract(distance)) }"}) {
        const osg::ref_ptr<osg::Image> exact = pictureOf(modules, Backend::Cpu);
        const glCalls::Spy<void(GLuint, GLsizei, const char* const*, const GLint*)> spy(
            "glShaderSource",
            [&](auto real, GLuint shader, GLsizei count, const char* const* strings, const GLint* /*lengths*/) {
                const std::string source = std::accumulate(strings, strings + count, std::string());
                const std::string reordered = inWorstOrder(source);
                changed += reordered.size() > source.size() + 1 ? 1 : 0;
                const char* const text = reordered.c_str();
                real(shader, 1, &text, nullptr);
            });
        EXPECT_LT(summedDifference(*pictureOf(modules, Backend::Gpu), *exact), 0.03 * Light(*exact).total) << modules;
    }
    EXPECT_GE(changed, 6);
}

TEST_F(Drivers, ShadersCanFetchFromAnUnmappedCopy) {
    const auto draw = [](const char* copies) {
        setenv("OSGPARTICLELESSON_STREAM_COPY", copies, 1);
        Hosted host(workloads::loadPreset("explosion"), Backend::Cpu);
        host.viewer().frame(0.0);
        host.viewer().frame(0.3);
        unsetenv("OSGPARTICLELESSON_STREAM_COPY");
        glCalls::take();
        const osg::ref_ptr<osg::Image> picture = host.capture(0.6);
        return std::pair(picture, glCalls::take().startingWith("glCopyBuffer"));
    };
    const auto [direct, none] = draw("0");
    const auto [copied, copies] = draw("1");
    EXPECT_GT(Light(*direct).litPixels, 1000);
    EXPECT_EQ(largestDifference(*direct, *copied), 0);
    EXPECT_EQ(none, 0U);
    EXPECT_THAT(copies, testing::AllOf(testing::Ge(1U), testing::Le(3U)));
}

TEST_F(Drivers, NoDrawWaitsForAFrameThatIsInFlight) {
    const osg::ref_ptr root = new osg::Group;
    for (int index = 0; index < 20; ++index)
        root->addChild(nodeOf(
            "blend additive; capacity 20000; Burst { count 20000 }; Lifetime { seconds 99 }; BoxShape { size 9 9 9 }\n"
            "Size { width random(0.01 0.02) }; Color { color random(0 1) random(0 1) random(0 1) 1 }"));
    setDetail(*root->getOrCreateStateSet(), INFINITY);
    FlatView view(root);
    int frame = 0;
    int waits = 0;
    std::map<GLsync, int> fencedIn;
    const glCalls::Spy<GLsync(GLenum, GLbitfield)> fences("glFenceSync",
                                                          [&](auto real, GLenum condition, GLbitfield flags) {
                                                              GLsync fence = real(condition, flags);
                                                              fencedIn[fence] = frame;
                                                              return fence;
                                                          });
    const glCalls::Spy<GLenum(GLsync, GLbitfield, GLuint64)> polls(
        "glClientWaitSync", [&](auto real, GLsync fence, GLbitfield flags, GLuint64 nanoseconds) -> GLenum {
            if (frame - fencedIn.at(fence) >= 2) return real(fence, flags, nanoseconds);
            waits += nanoseconds > 0 ? 1 : 0;
            return nanoseconds > 0 ? real(fence, flags, nanoseconds) : GL_TIMEOUT_EXPIRED;
        });
    for (; frame < 9; ++frame) {
        glCalls::take();
        view.viewer().frame(frame / 60.0);
    }
    EXPECT_EQ(waits, 0);
    EXPECT_EQ(glCalls::take().startingWith("glBufferStorage"), 0U);
}

TEST_F(Drivers, BarriersAndReadbacksDoNotGrowWithTheNumberOfGpuNodes) {
    const auto callsOf = [](int nodes) {
        const osg::ref_ptr root = new osg::Group;
        for (int index = 0; index < nodes; ++index) {
            const osg::ref_ptr<ParticleNode> node =
                nodeOf("sorted true; capacity 90; Rate { perSecond 600 }; ConeVelocity { }");
            node->setBackend(Backend::Gpu);
            root->addChild(node);
        }
        FlatView view(root);
        for (int frame = 0; frame < 6; ++frame) {
            if (frame == 4) glCalls::take();
            view.viewer().frame(frame / 60.0);
        }
        return glCalls::take();
    };
    const glCalls::Counts one = callsOf(1);
    const glCalls::Counts fifty = callsOf(50);
    EXPECT_EQ(fifty.startingWith("glDispatch"), 50 * one.startingWith("glDispatch"));
    for (const char* const name : {"glMemoryBarrier", "glFenceSync", "glClientWaitSync", "glGetBufferSubData"}) {
        EXPECT_GT(one.startingWith(name), 0U) << name;
        EXPECT_EQ(fifty.startingWith(name), one.startingWith(name)) << name;
    }
}

TEST_F(Drivers, HitsAreReadOnlyFromBuffersThatAreMadeForReading) {
    for (const Driver& driver : {withCompute, withFeedback}) {
        GpuRun run(
            nodeOf(
                "capacity 50; Rate { perSecond 50 }; BoxVelocity { velocity 0 0 -9 }; PlaneCollider { center 0 0 -1 }"),
            driver);
        std::size_t hits = 0;
        run.node->setKeepsHits(true);
        std::set<GLint> usages;
        const glCalls::Spy<void(GLenum, GLintptr, GLsizeiptr, void*)> reads(
            "glGetBufferSubData", [&](auto real, GLenum target, GLintptr offset, GLsizeiptr bytes, void* data) {
                GLint usage = 0;
                run.context().getState()->get<osg::GLExtensions>()->glGetBufferParameteriv(target, GL_BUFFER_USAGE,
                                                                                           &usage);
                usages.insert(usage);
                real(target, offset, bytes, data);
            });
        for (int frame = 1; frame < 30; ++frame) {
            run.viewer().frame(frame / 60.0);
            hits += run.node->getSimulation().getHits().size();
        }
        EXPECT_GT(hits, 10U) << driver;
        EXPECT_THAT(usages, testing::ElementsAre(GL_STREAM_READ)) << driver;
    }
}

TEST_F(Drivers, ABufferThatIsSaidToBeLinearAndEncodesAnywayShowsAuthoredColours) {
    const glCalls::Spy<void(GLenum, GLenum, GLenum, GLint*)> lie(
        "glGetFramebufferAttachmentParameteriv",
        [](auto real, GLenum target, GLenum attachment, GLenum property, GLint* value) {
            real(target, attachment, property, value);
            if (property == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) *value = GL_LINEAR;
        });
    for (const GLenum format : {GL_SRGB8_ALPHA8, GL_RGBA8}) {
        Hosted host(nodeOf(still + "Size { width 4 }; Color { color 0.5 0.2 0.02 1 }; PointShape { center 2.5 0 0 }"),
                    Backend::Cpu);
        const osg::ref_ptr<osg::Image> image = drawToObject(host, format);
        host.viewer().getCamera()->setClearColor({0.1F, 0.3F, 0.6F, 1.0F});
        host.root->getOrCreateStateSet()->setMode(GL_FRAMEBUFFER_SRGB, osg::StateAttribute::ON);
        host.viewer().frame(0.0);
        EXPECT_TRUE(isNear(pixelAt(*image, 70, 50), {0.5, 0.2, 0.02}, 1.5 / 255.0));
        EXPECT_EQ(pixelAt(*image, 50, 50), pixelAt(*image, 10, 10)) << "the probed pixel";
    }
}

TEST_F(Drivers, HazeResolvesSamplesIntoTheirOwnFormat) {
    for (const GLenum format : {GL_RGB8, GL_RGB10_A2, GL_R11F_G11F_B10F, GL_RGB16F, GL_SRGB8_ALPHA8}) {
        Hosted host(nodeOf(still + "Size { width 8 }; blend haze; distortion 0.1"), Backend::Cpu);
        host.root->addChild(wallAt(5.0F, {0.2F, 0.5F, 0.8F, 1.0F}));
        const osg::ref_ptr<osg::Image> image = drawToObject(host, format, 4);
        host.viewer().getCamera()->attach(osg::Camera::COLOR_BUFFER, format);
        int resolves = 0;
        const glCalls::Spy<void(GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield, GLenum)> blits(
            "glBlitFramebuffer", [&](auto real, auto... arguments) {
                real(arguments...);
                GLint texture = 0;
                if (std::get<8>(std::tuple(arguments...)) != GL_COLOR_BUFFER_BIT) return;
                reinterpret_cast<PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC>(
                    osg::getGLExtensionFuncPtr("glGetFramebufferAttachmentParameteriv"))(
                    GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &texture);
                GLint own = 0;
                reinterpret_cast<PFNGLGETTEXTURELEVELPARAMETERIVPROC>(osg::getGLExtensionFuncPtr(
                    "glGetTextureLevelParameteriv"))(texture, 0, GL_TEXTURE_INTERNAL_FORMAT, &own);
                if (resolves++ == 0) EXPECT_EQ(own, format);
            });
        host.viewer().frame(0.0);
        EXPECT_GE(resolves, 1);
        EXPECT_TRUE(isNear(pixelAt(*image, 50, 50), pixelAt(*image, 2, 2), 0.01)) << format;
    }
}

} // namespace
} // namespace tests
