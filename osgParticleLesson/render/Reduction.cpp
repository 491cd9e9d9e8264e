#include "render/Reduction.h"

#include "RenderShaders.h"
#include "host/BufferCopy.h"
#include "render/DrawBindings.h"

#include <osg/FrameBufferObject>

namespace osgParticleLesson {
namespace {

/// Two frame buffers with one depth buffer. The first takes the depths as a colour too, since a buffer that is being
/// tested against may not be read.
struct ReducedBuffers : gl::ContextObjects {
    struct Set {
        std::array<GLuint, 2> frameBuffers{};
        std::array<GLuint, 2> colors{};
        GLuint depth = 0;
    };

    explicit ReducedBuffers(osg::State& /*state*/) {}

    const Set& find(osg::State& state, const osg::Vec2i& size, bool isFloat) {
        const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
        constexpr std::size_t mostSets = 8;
        const std::tuple key(size.x(), size.y(), isFloat);
        if (sets.size() == mostSets && sets.count(key) == 0) destroy(api, true);
        Set& set = sets[key];
        if (set.depth != 0) return set;

        BorrowedUnits units(state);
        units.take(GL_TEXTURE_2D);
        const auto allocate = [&](GLuint& texture, GLint format, GLenum parts) {
            glGenTextures(1, &texture);
            glBindTexture(GL_TEXTURE_2D, texture);
            glTexImage2D(GL_TEXTURE_2D, 0, format, size.x(), size.y(), 0, parts, GL_FLOAT, nullptr);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        };
        allocate(set.depth, gl::floatDepth, GL_DEPTH_COMPONENT);
        allocate(set.colors[0], GL_R32F, GL_RED);
        allocate(set.colors[1], isFloat ? GL_RGBA16F_ARB : GL_RGBA8, GL_RGBA);
        api.glGenFramebuffers(2, set.frameBuffers.data());
        for (std::size_t index = 0; index < 2; ++index) {
            api.glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, set.frameBuffers.at(index));
            api.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER_EXT, GL_COLOR_ATTACHMENT0_EXT, GL_TEXTURE_2D,
                                       set.colors.at(index), 0);
            api.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER_EXT, GL_DEPTH_ATTACHMENT_EXT, GL_TEXTURE_2D, set.depth, 0);
        }
        return set;
    }

    void destroy(const osg::GLExtensions& api, bool isOwnContext) override {
        for (const auto& [key, set] : sets) {
            glDeleteTextures(2, set.colors.data());
            glDeleteTextures(1, &set.depth);
            if (isOwnContext) api.glDeleteFramebuffers(2, set.frameBuffers.data());
        }
        sets.clear();
    }

    std::map<std::tuple<int, int, bool>, Set> sets;
};

const osg::Program& programOf(bool blendsIn, ShaderVariant host) {
    const auto make = [](const std::string& define) {
        return ShaderFamily::of(
            {shaders::screenVertex,
             "#define SOFT\n" + define + shaders::hostVariant + "layout(location = 0) out vec4 fragment;\n",
             std::string(shaders::sceneDistance) + shaders::reduction});
    };
    static const auto* const both = new std::array{make(""), make("#define BLENDS_IN\n")};
    host.hooks[0] = host.hooks[1] = {};
    host.features &=
        ~(ShaderVariant::ShadowMaps | ShaderVariant::ShadowLayers | (blendsIn ? 0U : ShaderVariant::Multisampled));
    return both->at(blendsIn ? 1 : 0)->program(host);
}

/// Sets a mode without telling osg::State. With no value, it restores the mode that osg::State last applied.
void forceMode(const osg::State& state, GLenum mode, std::optional<bool> isOn = {}) {
    (isOn.value_or(state.getLastAppliedMode(mode)) ? glEnable : glDisable)(mode);
}

} // namespace

bool Reduction::pays(const osg::State& state, const Footprint& footprint) {
    constexpr double fewestLayers = 4.0;
    return footprint.largePixels > fewestLayers * windowOf(state)[2] * windowOf(state)[3];
}

void Reduction::prepare(osg::State& state, const ShaderVariant& host) {
    for (const bool blendsIn : {false, true}) programOf(blendsIn, host).compileGLObjects(state);
}

Reduction::Reduction(osg::RenderInfo& renderInfo, const Footprint& footprint, int divisor) : _renderInfo(renderInfo) {
    osg::State& state = *renderInfo.getState();
    if (divisor <= 1 || !pays(state, footprint)) return;

    // A hook's further outputs have no place there, and a shadow map has no colour.
    const host::Description host(renderInfo);
    const DrawTarget& drawn = host.target;
    if (drawn.depthFormat == 0 || host.variant.hooks[1].find("location") != std::string_view::npos ||
        (host.variant.features & ShaderVariant::DepthOnly) != 0)
        return;
    {
        BorrowedUnits units(state);
        units.take(GL_TEXTURE_2D);
        if (!gl::objectsOf<DepthCopy>(state).bind(renderInfo)) return;
    }

    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    const osg::Vec4d window = windowOf(state);
    const osg::Vec2i size(static_cast<int>(std::ceil(window[2] / divisor)),
                          static_cast<int>(std::ceil(window[3] / divisor)));
    _hostFrameBuffer = gl::integer(GL_DRAW_FRAMEBUFFER_BINDING_EXT);
    const ReducedBuffers::Set& set = gl::objectsOf<ReducedBuffers>(state).find(
        state, size, drawn.hasFloatColor || (host.variant.features & ShaderVariant::LinearColor) != 0);
    _target = {osg::Vec4d(0.0, 0.0, size.x(), size.y()), set.colors[0]};
    _color = set.colors[1];

    api.glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, set.frameBuffers[0]);
    glViewport(0, 0, size.x(), size.y());
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthFunc(GL_ALWAYS);
    glDepthMask(GL_TRUE);
    runPass(false);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_FALSE);
    forceMode(state, GL_BLEND);

    api.glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, set.frameBuffers[1]);
    gl::clearColor({});
}

void Reduction::runPass(bool blendsIn) const {
    static const UniformName fullDepth("opl_fullDepth");
    static const UniformName reducedDepth("opl_reducedDepth");
    static const UniformName reducedColor("opl_reducedColor");
    static const UniformName reducedSize("opl_reducedSize");
    osg::State& state = *_renderInfo.getState();
    host::Description host(_renderInfo);
    const bool partsSamples = blendsIn && host.target.isMultisampled;
    if (useProgram(state, programOf(blendsIn, host.variant), !host.variant.hooks[2].empty())) return;

    const Uniforms uniforms(state);
    BorrowedUnits units(state, static_cast<unsigned int>(host.firstTextureUnit));
    setHostUniforms(uniforms, host, windowOf(state));
    uniforms.set(reducedSize,
                 osg::Vec2f(static_cast<float>(_target->window[2]), static_cast<float>(_target->window[3])));
    uniforms.set(fullDepth, units.take(GL_TEXTURE_2D));
    gl::objectsOf<DepthCopy>(state).bind(_renderInfo);
    for (const auto& [name, texture] : {std::pair(&reducedDepth, _target->depth), std::pair(&reducedColor, _color)}) {
        if (!blendsIn) break;
        uniforms.set(*name, units.take(GL_TEXTURE_2D));
        glBindTexture(GL_TEXTURE_2D, texture);
    }
    const StreamBuffer::Binding binding(state);
    if (!partsSamples) return glDrawArrays(GL_TRIANGLES, 0, 3);
    static const UniformName takesGreater("opl_takesGreater");
    glEnable(GL_DEPTH_TEST);
    for (const GLint greater : {0, 1}) {
        uniforms.set(takesGreater, greater);
        glDepthFunc(greater != 0 ? GL_LESS : GL_GEQUAL);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    state.haveAppliedAttribute(osg::StateAttribute::DEPTH);
    glDepthFunc(GL_LEQUAL);
}

Reduction::~Reduction() {
    if (!_target) return;
    osg::State& state = *_renderInfo.getState();
    state.get<osg::GLExtensions>()->glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, _hostFrameBuffer);
    state.getCurrentViewport()->apply(state);
    forceMode(state, GL_SCISSOR_TEST);
    if (const osg::StateAttribute* const mask = state.getLastAppliedAttribute(osg::StateAttribute::COLORMASK))
        mask->apply(state);
    glDisable(GL_DEPTH_TEST);
    runPass(true);
    forceMode(state, GL_DEPTH_TEST);
}

} // namespace osgParticleLesson
