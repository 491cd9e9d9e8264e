#include "host/DrawTarget.h"

#include "gl/Gl.h"

#include <osg/FrameBufferObject>
#include <osg/GraphicsContext>
#include <osg/Vec4ub>

#include <algorithm>
#include <tuple>

namespace osgParticleLesson {
namespace {

GLint describeAttachment(GLenum attachment, GLenum property) {
    static const auto describe = reinterpret_cast<void(GL_APIENTRY*)(GLenum, GLenum, GLenum, GLint*)>(
        osg::getGLExtensionFuncPtr("glGetFramebufferAttachmentParameteriv"));
    GLint value = 0;
    describe(GL_DRAW_FRAMEBUFFER_EXT, attachment, property, &value);
    return value;
}

bool isAttached(GLenum attachment) {
    return attachment != GL_NONE &&
           describeAttachment(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE_EXT) != GL_NONE;
}

GLenum findDepthFormat(GLenum attachment) {
    if (!isAttached(attachment)) return 0;
    const GLint bits = describeAttachment(attachment, gl::attachmentDepthBits);
    const bool isFloat = describeAttachment(attachment, gl::attachmentComponentType) == GL_FLOAT;
    if (describeAttachment(attachment, gl::attachmentStencilBits) > 0)
        return isFloat ? gl::floatDepthWithStencil : GL_DEPTH24_STENCIL8_EXT;
    if (isFloat) return gl::floatDepth;
    return bits <= 16 ? GL_DEPTH_COMPONENT16 : bits <= 24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32;
}

/// The sized internal format that has the attachment's channels.
GLenum findColorFormat(GLenum attachment, const DrawTarget& target) {
    constexpr GLenum packedFloats = 0x8C3A;
    constexpr GLenum srgbWithoutAlpha = 0x8C41;
    const GLint bits = describeAttachment(attachment, gl::attachmentRedBits);
    const bool hasAlpha = describeAttachment(attachment, gl::attachmentAlphaBits) > 0;
    if (target.hasFloatColor && bits > 16) return hasAlpha ? GL_RGBA32F_ARB : GL_RGB32F_ARB;
    if (target.hasFloatColor) return bits < 16 ? packedFloats : hasAlpha ? GL_RGBA16F_ARB : GL_RGB16F_ARB;
    if (target.hasSrgbColor) return hasAlpha ? gl::srgbWithAlpha : srgbWithoutAlpha;
    if (bits > 10) return hasAlpha ? GL_RGBA16 : GL_RGB16;
    if (bits > 8) return hasAlpha ? GL_RGB10_A2 : GL_RGB10;
    return hasAlpha ? GL_RGBA8 : GL_RGB8;
}

/// Some drivers call a window's buffer linear, and encode all the same. So this clears one pixel to grey, reads it, and
/// puts it back. It waits for the GPU. GL_FRAMEBUFFER_SRGB must be on.
bool encodesWhatIsDrawn(const osg::State& state, const DrawTarget& target) {
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    const osg::Viewport* const viewport = state.getCurrentViewport();
    const osg::Vec2i pixel(viewport ? static_cast<int>(viewport->x() + viewport->width() / 2.0) : 0,
                           viewport ? static_cast<int>(viewport->y() + viewport->height() / 2.0) : 0);
    const gl::ScopedScissor scissor({pixel.x(), pixel.y(), 1, 1});
    api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, target.frameBuffer);
    const GLint readBuffer = gl::integer(GL_READ_BUFFER);
    const GLint packBuffer = gl::integer(GL_PIXEL_PACK_BUFFER_BINDING_ARB);
    glReadBuffer(gl::integer(GL_DRAW_BUFFER));
    api.glBindBuffer(GL_PIXEL_PACK_BUFFER_ARB, 0);

    const auto readStored = [&] {
        osg::Vec4ub color;
        glDisable(gl::encodesSrgb);
        glReadPixels(pixel.x(), pixel.y(), 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, color.ptr());
        return osg::Vec4f(color.r(), color.g(), color.b(), color.a()) / 255.0F;
    };
    const osg::Vec4f before = readStored();
    glEnable(gl::encodesSrgb);
    gl::clearColor({0.5F, 0.5F, 0.5F, 1.0F});
    constexpr float encodedHalf = 0.7354F;
    const bool encodes = std::abs(readStored().g() - encodedHalf) < 0.01F;
    gl::clearColor(before);

    glEnable(gl::encodesSrgb);
    api.glBindBuffer(GL_PIXEL_PACK_BUFFER_ARB, packBuffer);
    glReadBuffer(readBuffer);
    api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, target.readFrameBuffer);
    return encodes;
}

DrawTarget askDriver(const osg::State& state) {
    DrawTarget target;
    target.frameBuffer = gl::integer(GL_DRAW_FRAMEBUFFER_BINDING_EXT);
    target.readFrameBuffer = gl::integer(GL_READ_FRAMEBUFFER_BINDING_EXT);
    target.isMultisampled = gl::integer(gl::sampleBuffers) > 0;
    const bool isWindow = target.frameBuffer == 0;
    target.depthFormat = findDepthFormat(isWindow ? GL_DEPTH : GL_DEPTH_ATTACHMENT_EXT);

    // A window's colour buffers all have one format.
    const GLenum color = !isWindow                  ? gl::integer(GL_DRAW_BUFFER)
                         : isAttached(GL_BACK_LEFT) ? GL_BACK_LEFT
                                                    : GL_FRONT_LEFT;
    if (!isAttached(color)) return target;
    target.hasFloatColor = describeAttachment(color, gl::attachmentComponentType) == GL_FLOAT;
    target.hasSrgbColor = describeAttachment(color, gl::attachmentColorEncoding) == gl::srgbEncoding;
    target.resolveFormat = findColorFormat(color, target);
    const bool isEncoding = glIsEnabled(gl::encodesSrgb) != 0;
    if (isEncoding && !target.hasSrgbColor && !target.hasFloatColor && (isWindow || !target.isMultisampled))
        target.hasSrgbColor = encodesWhatIsDrawn(state, target);
    const bool isWide = describeAttachment(color, gl::attachmentRedBits) > 16;
    target.colorFormat = target.hasFloatColor                ? (isWide ? GL_RGBA32F_ARB : GL_RGBA16F_ARB)
                         : target.hasSrgbColor && isEncoding ? gl::srgbWithAlpha
                                                             : GL_RGBA8;
    return target;
}

/// The targets that have been described for one osg::State.
struct KnownTargets : osg::Referenced {
    explicit KnownTargets(unsigned int /*contextID*/) {}

    using Setup = std::tuple<unsigned int, GLuint, double, double>;
    struct Entry {
        osg::observer_ptr<const osg::Camera> camera;
        Setup setup;
        bool isEncoding; ///< Whether GL_FRAMEBUFFER_SRGB was on.
        DrawTarget target;
    };
    std::vector<Entry> entries;
};

} // namespace

DrawTarget DrawTarget::of(osg::RenderInfo& renderInfo) {
    osg::State& state = *renderInfo.getState();
    const osg::Camera* const camera = renderInfo.getCurrentCamera();
    const osg::Viewport* const viewport = state.getCurrentViewport();
    if (!camera || !viewport) return askDriver(state);
    const osg::GraphicsContext* const context = state.getGraphicsContext();
    const KnownTargets::Setup setup{camera->getAttachmentMapModifiedCount(), context ? context->getDefaultFboId() : 0,
                                    viewport->width(), viewport->height()};
    const bool isEncoding = state.getLastAppliedMode(gl::encodesSrgb);
    std::vector<KnownTargets::Entry>& known = state.get<KnownTargets>()->entries;
    for (const KnownTargets::Entry& each : known)
        if (each.camera == camera && each.setup == setup && each.isEncoding == isEncoding) return each.target;

    const auto isStale = [&](const KnownTargets::Entry& each) {
        return !each.camera.valid() || (each.camera == camera && each.setup != setup);
    };
    known.erase(std::remove_if(known.begin(), known.end(), isStale), known.end());
    return known.emplace_back(KnownTargets::Entry{camera, setup, isEncoding, askDriver(state)}).target;
}

bool keepsOnlyDepth(const osg::Camera& camera) {
    const osg::Camera::BufferAttachmentMap& attached = camera.getBufferAttachmentMap();
    return !attached.empty() && attached.rbegin()->first < osg::Camera::COLOR_BUFFER &&
           camera.getRenderTargetImplementation() == osg::Camera::FRAME_BUFFER_OBJECT;
}

bool drawsCubeMapFace(const osg::Camera& camera) {
    const osg::Camera::BufferAttachmentMap& attached = camera.getBufferAttachmentMap();
    return std::any_of(attached.begin(), attached.end(), [](const auto& each) {
        return each.second._texture && each.second._texture->getTextureTarget() == GL_TEXTURE_CUBE_MAP;
    });
}

} // namespace osgParticleLesson
