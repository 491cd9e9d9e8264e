#include "host/DrawTarget.h"

#include "gl/Gl.h"

#include <osg/FrameBufferObject>
#include <osg/GraphicsContext>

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

DrawTarget askDriver() {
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
    const bool isWide = describeAttachment(color, gl::attachmentRedBits) > 16;
    target.colorFormat = target.hasFloatColor ? (isWide ? GL_RGBA32F_ARB : GL_RGBA16F_ARB)
                         : target.hasSrgbColor && glIsEnabled(gl::encodesSrgb) != 0 ? gl::srgbWithAlpha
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
        DrawTarget target;
    };
    std::vector<Entry> entries;
};

} // namespace

DrawTarget DrawTarget::of(osg::RenderInfo& renderInfo) {
    osg::State& state = *renderInfo.getState();
    const osg::Camera* const camera = renderInfo.getCurrentCamera();
    const osg::Viewport* const viewport = state.getCurrentViewport();
    if (!camera || !viewport) return askDriver();
    const osg::GraphicsContext* const context = state.getGraphicsContext();
    const KnownTargets::Setup setup{camera->getAttachmentMapModifiedCount(), context ? context->getDefaultFboId() : 0,
                                    viewport->width(), viewport->height()};
    std::vector<KnownTargets::Entry>& known = state.get<KnownTargets>()->entries;
    for (const KnownTargets::Entry& each : known)
        if (each.camera == camera && each.setup == setup) return each.target;

    const auto isStale = [&](const KnownTargets::Entry& each) { return !each.camera.valid() || each.camera == camera; };
    known.erase(std::remove_if(known.begin(), known.end(), isStale), known.end());
    return known.emplace_back(KnownTargets::Entry{camera, setup, askDriver()}).target;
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
