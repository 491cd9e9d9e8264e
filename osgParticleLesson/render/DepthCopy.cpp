#include "render/DepthCopy.h"

#include <osg/FrameBufferObject>

#include <utility>

namespace osgParticleLesson {

bool DepthCopy::bind(osg::RenderInfo& renderInfo) {
    const osg::State& state = *renderInfo.getState();
    const osg::Viewport* const viewport = state.getCurrentViewport();
    if (!viewport || !state.getFrameStamp()) return false;
    const bool isNew = _texture == 0;
    if (isNew) {
        glGenTextures(1, &_texture);
        followContext(_contextID);
    }
    glBindTexture(GL_TEXTURE_2D, _texture);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        if (isNew) glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);

    const decltype(_view) view{state.getFrameStamp()->getFrameNumber(), renderInfo.getCurrentCamera(),
                               state.getProjectionMatrix(),
                               osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())};
    if (std::exchange(_view, view) == view && !isNew) return _isValid;

    // Only a window's own samples can be copied like this.
    const GLint drawn = gl::integer(GL_DRAW_FRAMEBUFFER_BINDING_EXT);
    const GLint read = gl::integer(GL_READ_FRAMEBUFFER_BINDING_EXT);
    _isValid = drawn == 0 || gl::integer(GL_SAMPLE_BUFFERS_ARB) == 0;
    const osg::GLExtensions& api = *state.get<osg::GLExtensions>();
    api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, drawn);
    _isValid = _isValid && copy(*viewport);
    api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, read);
    return _isValid;
}

bool DepthCopy::copy(const osg::Viewport& viewport) {
    static const auto describe = reinterpret_cast<void(GL_APIENTRY*)(GLenum, GLenum, GLenum, GLint*)>(
        osg::getGLExtensionFuncPtr("glGetFramebufferAttachmentParameteriv"));
    GLint kind = GL_NONE;
    describe(GL_READ_FRAMEBUFFER_EXT,
             gl::integer(GL_READ_FRAMEBUFFER_BINDING_EXT) == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT_EXT,
             GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE_EXT, &kind);
    if (kind == GL_NONE) return false;

    const auto [width, height] =
        std::pair(static_cast<GLsizei>(viewport.width()), static_cast<GLsizei>(viewport.height()));
    if (std::exchange(_size, {width, height}) != std::pair(width, height))
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, width, height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                     nullptr);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLint>(viewport.x()), static_cast<GLint>(viewport.y()),
                        width, height);
    return true;
}

void DepthCopy::release(bool contextIsCurrent) {
    if (contextIsCurrent) glDeleteTextures(1, &_texture);
    _texture = 0;
    _size = {};
}

} // namespace osgParticleLesson
