#include "host/BufferCopy.h"

#include "gl/Gl.h"

#include <osg/FrameBufferObject>
#include <osg/Notify>

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

void allocateCopy(GLenum format, bool isColor, const osg::Vec2i& size) {
    const bool hasStencil = format == GL_DEPTH24_STENCIL8_EXT || format == gl::floatDepthWithStencil;
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x(), size.y(), 0,
                 isColor      ? GL_RGBA
                 : hasStencil ? GL_DEPTH_STENCIL_EXT
                              : GL_DEPTH_COMPONENT,
                 hasStencil ? GL_UNSIGNED_INT_24_8_EXT : GL_UNSIGNED_INT, nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, isColor ? GL_LINEAR : GL_NEAREST);
}

} // namespace

std::optional<osg::Vec2i> BufferCopy::bind(osg::RenderInfo& renderInfo) {
    const osg::State& state = *renderInfo.getState();
    const osg::Viewport* const viewport = state.getCurrentViewport();
    if (!viewport || !state.getFrameStamp()) return std::nullopt;
    const DrawTarget target = DrawTarget::of(renderInfo);
    const GLenum format = _isColor ? target.colorFormat : target.depthFormat;
    if (format == 0) return refuse("the camera's frame buffer has none");
    const auto [trial, isFirst] = _trials.try_emplace({target.frameBuffer, format}, true);
    if (isFirst) state.checkGLErrors("before osgParticleLesson copies a buffer");
    if (!trial->second) return std::nullopt;
    Copy& copy = _copies[format];
    if (copy.texture == 0) glGenTextures(1, &copy.texture);
    glBindTexture(GL_TEXTURE_2D, copy.texture);
    const decltype(_view) view{state.getFrameStamp()->getFrameNumber(), renderInfo.getCurrentCamera(),
                               &state.getInitialViewMatrix(), state.getProjectionMatrix(),
                               osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())};
    if (std::exchange(_view, view) != view) take(*state.get<osg::GLExtensions>(), target, *viewport, copy);
    if (!isFirst || glGetError() == GL_NO_ERROR) return copy.size;
    trial->second = false;
    return refuse("the driver refuses its format");
}

std::nullopt_t BufferCopy::refuse(const char* cause) {
    if (!std::exchange(_hasWarned, true))
        OSG_WARN << "osgParticleLesson: warning: cannot copy the " << (_isColor ? "colour" : "depth")
                 << " buffer, because " << cause
                 << (_isColor ? ", so heat haze is not drawn" : ", so particles have no soft edges, and marks are flat")
                 << std::endl;
    return std::nullopt;
}

void BufferCopy::take(const osg::GLExtensions& api, const DrawTarget& target, const osg::Viewport& viewport,
                      Copy& copy) {
    const auto whole = [](double pixels) { return std::max(static_cast<GLint>(pixels), 0); };
    const osg::Vec2i low(whole(viewport.x()), whole(viewport.y()));
    const osg::Vec2i high(whole(viewport.x() + viewport.width()), whole(viewport.y() + viewport.height()));
    const auto grow = [&](Copy& bound, GLenum format) {
        if (high.x() <= bound.size.x() && high.y() <= bound.size.y()) return;
        bound.size.set(std::max(high.x(), bound.size.x()), std::max(high.y(), bound.size.y()));
        allocateCopy(format, _isColor, bound.size);
    };
    grow(copy, _isColor ? target.colorFormat : target.depthFormat);

    // A host may have recreated its frame buffer since the target was described, so GL is asked for the name to rebind.
    const bool resolves = target.isMultisampled && target.frameBuffer != 0;
    const bool rebinds = resolves || target.frameBuffer != target.readFrameBuffer;
    const GLuint drawn = rebinds ? gl::integer(GL_DRAW_FRAMEBUFFER_BINDING_EXT) : 0;
    const GLuint read = rebinds ? gl::integer(GL_READ_FRAMEBUFFER_BINDING_EXT) : 0;
    if (rebinds) api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, drawn);
    // Before OpenGL 4.4, a resolve cannot change the format.
    const bool converts = resolves && _isColor && target.resolveFormat != target.colorFormat;
    if (resolves) {
        if (_frameBuffer == 0) api.glGenFramebuffers(1, &_frameBuffer);
        GLuint resolved = copy.texture;
        if (converts) {
            Copy& between = _copies[target.resolveFormat];
            if (between.texture == 0) glGenTextures(1, &between.texture);
            glBindTexture(GL_TEXTURE_2D, resolved = between.texture);
            grow(between, target.resolveFormat);
            glBindTexture(GL_TEXTURE_2D, copy.texture);
        }
        api.glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, _frameBuffer);
        api.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER_EXT,
                                   _isColor ? GL_COLOR_ATTACHMENT0_EXT : GL_DEPTH_ATTACHMENT_EXT, GL_TEXTURE_2D,
                                   resolved, 0);
        glDrawBuffer(_isColor ? GL_COLOR_ATTACHMENT0_EXT : GL_NONE);
        api.glBlitFramebuffer(low.x(), low.y(), high.x(), high.y(), low.x(), low.y(), high.x(), high.y(),
                              _isColor ? GL_COLOR_BUFFER_BIT : GL_DEPTH_BUFFER_BIT, GL_NEAREST);
        api.glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, drawn);
    }
    if (converts) api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, _frameBuffer);
    if (converts || !resolves)
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, low.x(), low.y(), low.x(), low.y(), high.x() - low.x(),
                            high.y() - low.y());
    if (rebinds) api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, read);
}

void BufferCopy::destroy(const osg::GLExtensions& api, bool isOwnContext) {
    for (const auto& [format, copy] : _copies) glDeleteTextures(1, &copy.texture);
    if (isOwnContext && _frameBuffer != 0) api.glDeleteFramebuffers(1, &_frameBuffer);
}

} // namespace osgParticleLesson
