#include "render/DepthCopy.h"

#include <osg/FrameBufferObject>
#include <osg/GraphicsContext>

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

/// While it lives, the frame buffer that is drawn to is bound for reading too.
struct ReadingWhatIsDrawn {
    explicit ReadingWhatIsDrawn(const osg::State& state) : api(*state.get<osg::GLExtensions>()) {
        api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, drawn);
    }
    ReadingWhatIsDrawn(const ReadingWhatIsDrawn&) = delete;
    ReadingWhatIsDrawn& operator=(const ReadingWhatIsDrawn&) = delete;
    ~ReadingWhatIsDrawn() { api.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, read); }

    const osg::GLExtensions& api;
    const GLint drawn = gl::integer(GL_DRAW_FRAMEBUFFER_BINDING_EXT);
    const GLint read = gl::integer(GL_READ_FRAMEBUFFER_BINDING_EXT);
};

} // namespace

bool DepthCopy::bind(osg::RenderInfo& renderInfo) {
    const osg::State& state = *renderInfo.getState();
    const osg::Viewport* const viewport = state.getCurrentViewport();
    if (!viewport || !state.getFrameStamp()) return false;
    const bool isNew = _texture == 0;
    if (isNew) glGenTextures(1, &_texture);
    glBindTexture(GL_TEXTURE_2D, _texture);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        if (isNew) glTexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);

    const decltype(_view) view{state.getFrameStamp()->getFrameNumber(), renderInfo.getCurrentCamera(),
                               state.getProjectionMatrix(),
                               osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())};
    if (std::exchange(_view, view) == view && !isNew) return _isValid;

    const Target& target = targetOf(renderInfo, *viewport);
    _isValid = target.canBeCopied;
    if (!_isValid) return false;
    if (target.isAlsoRead) {
        copy(*viewport);
    } else {
        const ReadingWhatIsDrawn reading(state);
        copy(*viewport);
    }
    return true;
}

const DepthCopy::Target& DepthCopy::targetOf(osg::RenderInfo& renderInfo, const osg::Viewport& viewport) {
    const osg::Camera* const camera = renderInfo.getCurrentCamera();
    const osg::GraphicsContext* const context = renderInfo.getState()->getGraphicsContext();
    const decltype(Target::setup) setup{camera ? camera->getAttachmentMapModifiedCount() : 0,
                                        context ? context->getDefaultFboId() : 0, viewport.width(), viewport.height()};
    const auto isThis = [&](const Target& each) { return each.camera == camera; };
    if (const auto known = std::find_if(_targets.begin(), _targets.end(), isThis);
        camera && known != _targets.end() && known->setup == setup)
        return *known;
    const auto isStale = [&](const Target& each) { return !each.camera.valid() || isThis(each); };
    _targets.erase(std::remove_if(_targets.begin(), _targets.end(), isStale), _targets.end());

    static const auto describe = reinterpret_cast<void(GL_APIENTRY*)(GLenum, GLenum, GLenum, GLint*)>(
        osg::getGLExtensionFuncPtr("glGetFramebufferAttachmentParameteriv"));
    const ReadingWhatIsDrawn reading(*renderInfo.getState());
    GLint kind = GL_NONE;
    describe(GL_READ_FRAMEBUFFER_EXT, reading.drawn == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT_EXT,
             GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE_EXT, &kind);

    // Only a window's own samples can be copied.
    const bool canBeCopied = kind != GL_NONE && (reading.drawn == 0 || gl::integer(GL_SAMPLE_BUFFERS_ARB) == 0);
    return _targets.emplace_back(Target{camera, setup, canBeCopied, reading.drawn == reading.read});
}

void DepthCopy::copy(const osg::Viewport& viewport) {
    const auto [width, height] =
        std::pair(static_cast<GLsizei>(viewport.width()), static_cast<GLsizei>(viewport.height()));
    if (std::exchange(_size, {width, height}) != std::pair(width, height))
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, width, height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                     nullptr);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, static_cast<GLint>(viewport.x()), static_cast<GLint>(viewport.y()),
                        width, height);
}

} // namespace osgParticleLesson
